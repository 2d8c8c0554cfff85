import { existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { criterionKindSchema } from '../../src/domain/criterion.ts'
import { factSchema } from '../../src/domain/fact.ts'
import { sha256 } from '../../src/domain/ids.ts'
import { MIGRATIONS } from '../../src/persistence/migrations/index.ts'
import { TABLES } from '../../src/persistence/schema.ts'
import { storageNotices } from '../../src/service/care/storage-notices.ts'
import { withSql } from './damage.mjs'
import { allRows, openStore, terminal } from './homes.mjs'
import { GRAFTING, PRUNING, unitText, V1_ROWS, v1Unit, writeUnit } from './v1-unit.mjs'

const notices = (home, backend = 'auto') => storageNotices({ store: openStore(home), config: { storage: { backend } } })
const applied = (file) => withSql(file, (database) => database.prepare('SELECT * FROM schema_migrations').all())

test('the fixture has every table and kind', () => {
  const { tables } = v1Unit()
  expect(Object.keys(tables)).toEqual(TABLES)
  expect(tables.contracts[PRUNING].criteria.map(({ kind }) => kind)).toEqual(criterionKindSchema.options)
  expect(Object.values(tables.evidence).map(({ fact }) => fact.kind)).toEqual(
    factSchema.def.options.flatMap(({ shape }) => shape.kind.def.values),
  )
})

test('json → sqlite → json gives back the same bytes, and every reading verb the same answer', async () => {
  const { home, json } = terminal()
  const file = writeUnit(home)
  async function answers() {
    const verbs = [
      ['list', '--all'],
      ['export', '--all'],
      ['exports'],
      ['report'],
      ['export-contract', PRUNING],
      ...[PRUNING, GRAFTING].flatMap((id) => [
        ['status', id],
        ['show', id],
      ]),
    ]
    const all = await Promise.all(verbs.map((words) => json(...words)))
    expect(all.filter(({ error }) => error)).toEqual([])
    return all
  }
  const before = await answers()
  expect(before[0]).toMatchObject([
    { contractId: GRAFTING, status: 'not-run' },
    { contractId: PRUNING, status: 'failed', disposition: 'accepted', cost: { totalTokens: 95 } },
  ])

  const there = await json('migrate', '--to', 'sqlite')
  expect(there).toMatchObject({ from: 'json', to: 'sqlite', rows: V1_ROWS })
  expect([existsSync(file), readFileSync(there.backup, 'utf8')]).toEqual([false, unitText(v1Unit())])
  expect(await answers()).toEqual(before)
  expect(await json('migrate', '--to', 'sqlite')).toEqual({ from: 'sqlite', to: 'sqlite', rows: 0 })

  const back = await json('migrate', '--to', 'json')
  for (const written of [file, back.backup]) expect(readFileSync(written, 'utf8')).toBe(unitText(v1Unit()))
  expect(await answers()).toEqual(before)
})

test('a running process follows a move', async () => {
  const { home, json } = terminal()
  writeUnit(home)
  const store = openStore(home)
  for (const [lastSeq, to] of ['sqlite', 'json', 'sqlite'].entries()) {
    await store.write(({ sidecar }) => sidecar.tables.put('session_cursors', `s${lastSeq}`, { lastSeq, updatedAt: 1 }))
    await json('migrate', '--to', to)
    expect(await store.read(({ route, sidecar }) => [route, sidecar.tables.count('session_cursors')])).toEqual([
      to,
      lastSeq + 2,
    ])
  }
})

test('a setting that disagrees with the home names the way to move', async () => {
  const { home } = terminal()
  writeUnit(home)
  expect([await notices(home), await notices(home, 'json')]).toEqual([[], []])
  expect(await notices(home, 'sqlite')).toEqual([expect.stringContaining('outcome migrate --to sqlite')])
})

test.each(['sqlite', 'json'])(
  'a file that appears beside the sqlite route is named, and --to %s only adds its rows',
  async (to) => {
    const { home, json } = terminal()
    writeUnit(home)
    await json('migrate', '--to', 'sqlite')
    await json('delete', GRAFTING, '--yes')
    await json('reject', PRUNING)
    const later = v1Unit()
    later.tables.contracts['olc-c3'] = { ...later.tables.contracts[GRAFTING], id: 'olc-c3', createdAt: 1 }
    writeUnit(home, later)
    expect(await notices(home)).toEqual([expect.stringMatching(/outcome_loop.json is not read.*migrate --to sqlite/)])

    await json('migrate', '--to', to)
    expect(await json('list', '--all')).toMatchObject([
      { contractId: PRUNING, disposition: 'rejected' },
      { contractId: 'olc-c3' },
    ])
    expect(await notices(home)).toEqual([])
  },
)

test.each([
  [
    'table "labels"',
    (unit) => {
      unit.tables.labels = { a: 1 }
    },
  ],
  [
    'field "global"',
    (unit) => {
      unit.global = { a: 1 }
    },
  ],
])("another writer's %s survives our writes, and stops a move that would lose it", async (part, add) => {
  const { home, json } = terminal()
  const unit = v1Unit()
  add(unit)
  const file = writeUnit(home, unit)
  await json('reject', PRUNING)
  expect((await json('migrate', '--to', 'sqlite')).error).toMatchObject({
    code: 'schema-version-unsupported',
    message: expect.stringContaining(part),
  })
  const { global, tables } = JSON.parse(readFileSync(file, 'utf8'))
  expect([global, tables.labels, tables.dispositions[PRUNING].status]).toEqual([
    unit.global,
    unit.tables.labels,
    'rejected',
  ])
})

test('migrations are recorded with their checksums, and an older database gets only the missing ones', async () => {
  const { home, files, json } = terminal()
  writeUnit(home)
  await json('migrate', '--to', 'sqlite')
  const [first, rows] = [applied(files.database), await allRows(home)]
  expect(first).toMatchObject(MIGRATIONS.map((script, index) => ({ version: index + 1, checksum: sha256(script) })))

  const later = MIGRATIONS.slice(1).flatMap((script) =>
    [...script.matchAll(/CREATE (?:VIRTUAL )?TABLE (\w+)/g)].map(([, name]) => `DROP TABLE ${name};`),
  )
  withSql(files.database, `${later.reverse().join('')} DELETE FROM schema_migrations WHERE version > 1`)
  expect(await json('findings', 'add', 'Pears ripen late', '--kind', 'observation')).toMatchObject({
    statement: 'Pears ripen late',
  })
  expect(applied(files.database)).toMatchObject([
    first[0],
    ...first.slice(1).map(({ version, checksum }) => ({ version, checksum })),
  ])
  expect(await allRows(home)).toEqual(rows)
})

test('a process that is already running stops at a schema that another has upgraded', async () => {
  const { home, files } = terminal()
  const store = openStore(home)
  await store.write(() => {})
  withSql(files.database, "INSERT INTO schema_migrations VALUES (99, 'x', 'later')")
  for (const use of ['read', 'write', 'maintain'])
    await expect(store[use](() => {})).rejects.toMatchObject({ code: 'schema-version-unsupported' })
})
