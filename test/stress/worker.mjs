// Works on a home through the real use cases, and prints a line for each piece of work that the ledger has acknowledged.
import { writeSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { faultKind } from '../../src/persistence/fault-kind.ts'
import { moveSidecar } from '../../src/persistence/move-sidecar.ts'
import { backUp } from '../../src/service/care/backup.ts'
import { consume, nextSeq } from '../../src/service/sessions/consume.ts'
import { openForMessages } from '../../src/service/sessions/open-for-messages.ts'
import { recordFinding, supersedeFinding } from '../../src/service/findings/index.ts'
import { approveExport, previewExport } from '../../src/service/history/export.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { dice } from './scale.mjs'

const { home, cwd, out, route, name, label, plan, rounds } = JSON.parse(process.argv[2])
const ledger = await openLedger({ home, settings: { storage: { backend: route } } })
const place = { cwd, programs: childPrograms }
const below = dice(label)
const say = (line) => writeSync(1, `${JSON.stringify(line)}\n`)

/** An endless log: a person's message, then one model call after another. */
const eventAt = (seq) => ({
  seq,
  time: 1_000 + seq,
  key: `event ${seq}`,
  ...(seq === 0
    ? { kind: 'person-message' }
    : { kind: 'fact', fact: { kind: 'usage', inputTokens: seq, outputTokens: 1, usageKind: 'exact' } }),
})

const WORK = {
  async consume() {
    const session = { id: name, rootId: name, logVersion: 0 }
    const from = nextSeq(await ledger.store.read(({ sidecar }) => sidecar.tables.get('session_cursors', name)), 0)
    const observations = Array.from({ length: 1 + below(12) }, (_, index) => eventAt(from + index))
    await openForMessages(ledger, place, session, observations)
    await consume(ledger, {
      session,
      observations,
      proofs: [],
      lastSeq: observations.at(-1).seq,
      inTurn: true,
      epoch: 0,
    })
    return { session: name, lastSeq: observations.at(-1).seq }
  },
  async supersede() {
    const caller = { ledger, place, actor: { type: 'user' } }
    const head = await ledger.store.read(({ sql }) =>
      sql.get(
        "SELECT id, statement FROM findings WHERE lifecycle_state = 'current' AND statement GLOB ?",
        `${name} is at *`,
      ),
    )
    const statement = `${name} is at ${Number(head?.statement.split(' ').at(-1) ?? 0) + 1}`
    const { finding } = await (head
      ? supersedeFinding(caller, head.id, { statement, reason: 'it moved' })
      : recordFinding(caller, { statement, claimKind: 'observation' }))
    return { finding: finding.id }
  },
  async export(round) {
    const [task] = await ledger.store.read(({ sidecar }) => sidecar.contracts({ where: ['session_id', name] }))
    if (!task) return WORK.consume()
    const [selection, path] = [{ ids: [task.id] }, join(out, `${label}-${round}.jsonl`)]
    const { digest } = await previewExport(ledger, place, selection)
    return { manifest: (await approveExport(ledger, selection, digest, { path, label: path })).id, path, digest }
  },
  migrate: async () => ({
    moved: (
      await moveSidecar(ledger.store, await ledger.store.read((now) => (now.route === 'json' ? 'sqlite' : 'json')))
    ).rows,
  }),
  backup: async (round) =>
    backUp(ledger, { path: join(out, `${label}-${round}`), label: join(out, `${label}-${round}`) }),
}

// All of a crowd start at once, when their input ends.
say({ ready: true })
await process.stdin.toArray()
try {
  for (let round = 0; round < rounds; round++) {
    say(await WORK[plan[round % plan.length]](round))
    await sleep(below(3))
  }
} catch (error) {
  say({ fault: faultKind(error), code: error.code, message: error.message })
}
ledger.store.close()
