// What callers may rely on, whichever route a home has.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { attach, hasAttachment } from '../../src/persistence/attachments.ts'
import { runProgram } from '../support/home.mjs'
import { scratch } from '../support/scratch.mjs'
import { allRows, openStore, ROUTES } from './homes.mjs'
import { PRUNING, v1Unit } from './v1-unit.mjs'

const { tables: v1 } = v1Unit()
const contract = v1.contracts[PRUNING]
const [evidence] = Object.values(v1.evidence)
const [run] = Object.values(v1.verification_runs)
const disposition = { ...v1.dispositions[PRUNING], revision: 1 }
const note = { name: 'note', parts: [{ key: 'k', bytes: new Uint8Array([1]) }] }

describe.each(ROUTES)('the %s route', (route) => {
  const fresh = (home = scratch()) => ({ home, store: openStore(home, route) })

  test('reading an empty home creates nothing', async () => {
    const { home, store } = fresh()
    expect(await store.read(({ sidecar }) => sidecar.contracts())).toEqual([])
    expect(readdirSync(home)).toEqual([])
  })

  test('every kind of row comes back as it went in, from private files', async () => {
    const { home, store } = fresh()
    await store.write(({ sidecar }) =>
      Object.entries(v1).forEach(([table, rows]) =>
        Object.entries(rows).forEach(([key, row]) => sidecar.tables.put(table, key, row)),
      ),
    )
    expect(JSON.stringify(await allRows(home))).toBe(
      JSON.stringify(Object.fromEntries(Object.entries(v1).map(([table, rows]) => [table, Object.entries(rows)]))),
    )
    expect(existsSync(store.files.json)).toBe(route === 'json')
    for (const entry of readdirSync(home, { recursive: true, withFileTypes: true }))
      expect(statSync(`${entry.parentPath}/${entry.name}`).mode & 0o077).toBe(0)
  })

  test('a write that throws leaves nothing, in either file or in memory', async () => {
    const { home, store } = fresh()
    await expect(
      store.write(({ sql, sidecar }) => {
        sidecar.putContract(contract, 0)
        attach(sql, PRUNING, note)
        sidecar.addEvidence({ ...evidence, strength: 'heroic' })
      }),
    ).rejects.toMatchObject({
      code: 'storage-error',
      message: expect.stringContaining(`table evidence, key ${evidence.id}: strength`),
    })
    await store.write(({ sidecar }) => sidecar.addRun(run))
    expect(await store.read(({ sql }) => hasAttachment(sql, PRUNING, 'note'))).toBe(false)
    expect(await allRows(home)).toMatchObject({ contracts: [], evidence: [], verification_runs: [[run.id, run]] })
  })

  test('what a read puts is not kept', async () => {
    const { home, store } = fresh()
    await store.write(({ sidecar }) => sidecar.addRun(run))
    await store.read(({ sidecar }) => sidecar.putContract(contract, 0))
    await store.write(({ sidecar }) => sidecar.addEvidence(evidence))
    expect((await allRows(home)).contracts).toEqual([])
  })

  test('evidence and runs are never updated', async () => {
    const { home, store } = fresh()
    expect(await store.write(({ sidecar }) => [sidecar.addEvidence(evidence), sidecar.addRun(run)])).toEqual([
      true,
      true,
    ])
    expect(
      await openStore(home).write(({ sidecar }) => [
        sidecar.addEvidence({ ...evidence, strength: 'weak' }),
        sidecar.addRun({ ...run, status: 'passed' }),
      ]),
    ).toEqual([false, false])
    expect(await store.read(({ sidecar }) => [sidecar.evidence(PRUNING), sidecar.runs(PRUNING)])).toEqual([
      [evidence],
      [run],
    ])
  })

  test('a stale revision is refused', async () => {
    const { home, store } = fresh()
    await store.write(({ sidecar }) => [sidecar.putContract(contract, 0), sidecar.putDisposition(disposition, 0)])
    await openStore(home).write(({ sidecar }) => [
      sidecar.putContract({ ...contract, revision: 2 }, 1),
      sidecar.putDisposition({ ...disposition, revision: 2 }, 1),
    ])
    for (const stale of [0, 1]) {
      await expect(
        store.write(({ sidecar }) => sidecar.putContract({ ...contract, revision: 2 }, stale)),
      ).rejects.toMatchObject({ code: 'contract-revision-conflict' })
      await expect(
        store.write(({ sidecar }) => sidecar.putDisposition({ ...disposition, revision: 2 }, stale)),
      ).rejects.toMatchObject({ code: 'contract-revision-conflict' })
    }
  })

  test('of processes that revise one task at once, exactly one wins each revision', async () => {
    const { home, store } = fresh()
    await store.write(({ sidecar }) => sidecar.putContract({ ...contract, constraints: [] }, 0))
    const names = ['a', 'b', 'c']
    const runs = await Promise.all(
      names.map((name) =>
        runProgram(process.execPath, [
          fileURLToPath(new URL('reviser.mjs', import.meta.url)),
          home,
          PRUNING,
          name,
          '15',
        ]),
      ),
    )
    expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([])
    const [revised, decided] = await store.read(({ sidecar }) => [
      sidecar.contract(PRUNING),
      sidecar.disposition(PRUNING),
    ])
    expect([revised.revision, decided.revision]).toEqual([46, 45])
    expect(revised.constraints.map(({ id }) => id).sort()).toEqual(
      names.flatMap((name) => Array.from({ length: 15 }, (_, n) => `${name}${n}`)).sort(),
    )
  })

  test("the home's route outlasts a setting that disagrees", async () => {
    const { home, store } = fresh()
    await store.write(({ sidecar }) => sidecar.putContract(contract, 0))
    const other = openStore(
      home,
      ROUTES.find((each) => each !== route),
    )
    expect(await other.write(({ route: used, sidecar }) => [used, sidecar.contracts().length])).toEqual([route, 1])
  })

  test.skipIf(process.platform === 'win32').each(['the folder', 'the database'])(
    'after %s is deleted under it, a process writes to the new one',
    async (what) => {
      const { home, store } = fresh()
      await store.write(({ sql }) => attach(sql, PRUNING, note))
      rmSync(what === 'the folder' ? store.files.folder : store.files.database, { recursive: true })
      await store.write(({ sql, sidecar }) => [sidecar.addRun(run), attach(sql, PRUNING, { ...note, name: 'later' })])
      expect(
        await openStore(home).read(({ sql, sidecar }) => [
          sidecar.runs(PRUNING),
          hasAttachment(sql, PRUNING, 'note'),
          hasAttachment(sql, PRUNING, 'later'),
        ]),
      ).toEqual([[run], false, true])
    },
  )

  test('the evidence of runs leaves out every other row', async () => {
    const { store } = fresh()
    const { checkRun: _, testRun: __, ...other } = evidence
    const checkRun = {
      outcome: 'pass',
      reason: 'It passed',
      commandLabel: 'npm test',
      commandDigest: '',
      startedBy: 'agent',
    }
    await store.write(({ sidecar }) => {
      sidecar.addEvidence({ ...other, id: 'other', nested: { checkRun } })
      sidecar.addEvidence({ ...other, id: 'run', checkRun })
    })
    expect(await store.read(({ sidecar }) => sidecar.evidenceOfRuns(evidence.contractId))).toMatchObject([
      { id: 'run' },
    ])
  })

  test('selections agree with a plain list, after any puts and deletes', async () => {
    const { store } = fresh()
    const key = fc.constantFrom('a', 'ab', 'abc', 'b', '%', '_', '__proto__', '树')
    const change = fc.record({ key, at: fc.nat(3), owner: fc.constantFrom('x', 'y'), deletes: fc.boolean() })
    const selection = fc.record(
      {
        where: fc.constant(['contract_id', 'x']),
        since: fc.nat(3),
        newestFirst: fc.boolean(),
        limit: fc.constantFrom(0, 2, Infinity),
        offset: fc.nat(2),
      },
      { requiredKeys: [] },
    )
    const model = new Map()
    await fc.assert(
      fc.asyncProperty(fc.array(change), selection, key, async (changes, asked, prefix) => {
        await store.write(({ sidecar: { tables } }) =>
          changes.forEach(({ key: id, at, owner, deletes }) => {
            if (deletes) expect(tables.delete('evidence', id)).toBe(model.delete(id))
            else
              tables.put('evidence', id, model.set(id, { ...evidence, id, observedAt: at, contractId: owner }).get(id))
            expect(tables.count('evidence', ['contract_id', 'x'])).toBe(
              [...model.values()].filter(({ contractId }) => contractId === 'x').length,
            )
          }),
        )
        const { where, since = 0, newestFirst, limit = Infinity, offset = 0 } = asked
        const rows = [...model]
          .filter(([, row]) => (!where || row.contractId === 'x') && row.observedAt >= since)
          .sort(([, a], [, b]) => a.observedAt - b.observedAt)
        expect(
          await store.read(({ sidecar: { tables } }) => [
            tables.select('evidence', asked),
            [...tables.entries('evidence')],
            tables.keysFrom('evidence', prefix, 2),
          ]),
        ).toEqual([
          (newestFirst ? rows.reverse() : rows).slice(offset, offset + limit),
          [...model],
          [...model.keys()]
            .filter((id) => id.startsWith(prefix))
            .sort()
            .slice(0, 2),
        ])
      }),
      { seed: 1, numRuns: 60 },
    )
  })
})

test('a json file that cannot be written undoes the write in SQLite too', async () => {
  const store = openStore(scratch(), 'json')
  mkdirSync(`${store.files.json}.draft`, { recursive: true })
  await expect(
    store.write(({ sql, sidecar }) => [attach(sql, PRUNING, note), sidecar.putContract(contract, 0)]),
  ).rejects.toMatchObject({ code: 'storage-error' })
  expect(await store.read(({ sql, sidecar }) => [hasAttachment(sql, PRUNING, 'note'), sidecar.contracts()])).toEqual([
    false,
    [],
  ])
})
