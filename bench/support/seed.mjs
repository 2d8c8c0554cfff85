import { contractIdOf } from '../../src/domain/ids.ts'
import { openLedger } from '../../src/service/ledger.ts'
import { evidenceRow } from '../../src/service/rows.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { judgeTask } from '../../src/service/verdict/judge.ts'
import { loadTask } from '../../src/service/verdict/task.ts'
import { recordRun } from '../../src/service/verdict/record-run.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'

const ROWS_A_TASK = 20
const TASKS_A_WRITE = 2_500

export const usageRow = (contract, key, observedAt = Date.now()) =>
  evidenceRow(contract, {
    source: 'token-meter',
    observedAt,
    fact: {
      kind: 'usage',
      provider: 'p',
      model: 'm',
      inputTokens: 400,
      outputTokens: 50,
      totalTokens: 1050,
      usageKind: 'exact',
      origin: { sessionId: contract.sessionId, key },
    },
  })

/** Fills a home with about `rows` rows of past tasks, all of one project, and gives its open ledger with the newest task. */
export async function seedLedger(home, project, rows, backend = 'sqlite') {
  const ledger = await openLedger({ home, settings: { storage: { backend } } })
  const place = { cwd: project, programs: childPrograms }
  const newest = await newTask(ledger, place, 'The newest task', { awaitingSession: undefined })
  const judgement = await judgeTask(ledger, await loadTask(ledger, newest.id, place), place)
  const tasks = rows / ROWS_A_TASK
  for (let first = 0; first < tasks; first += TASKS_A_WRITE) {
    await ledger.store.write((transaction) => {
      const { sidecar } = transaction
      for (let index = first; index < Math.min(tasks, first + TASKS_A_WRITE); index++) {
        const [sessionId, at] = [`session-${index}`, newest.createdAt - (tasks - index) * 1000]
        const contract = { ...newest, id: contractIdOf(sessionId, 0), sessionId, createdAt: at, closedAt: at }
        sidecar.putContract(contract, 0)
        recordRun(transaction, contract, judgement, { source: 'passive', startedAt: at })
        sidecar.tables.put('session_cursors', sessionId, { lastSeq: 100, updatedAt: at })
        for (let call = 3; call < ROWS_A_TASK; call++) sidecar.addEvidence(usageRow(contract, `m${call}`, at))
      }
    })
  }
  return { ledger, place, newest }
}
