import type { Contract, Waiver } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { turnsOf, type Turn } from '../../domain/turns.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import { describeFindings } from '../finding-journal/describe.ts'
import type { Ledger, Place } from '../ledger.ts'
import { readTask } from '../verdict/task.ts'
import { storyInFull, type TaskStory, type TaskView } from './views.ts'

type Findings = ReturnType<typeof describeFindings>

/** What `show --json` gives. Evidence and runs are oldest first. */
export interface TaskDetail extends TaskView {
  evidence: Evidence[]
  runs: VerificationRun[]
  waivers: Waiver[]
  oldFailureWaivers: NonNullable<Contract['oldFailureWaivers']>
  removedCriteria: NonNullable<Contract['removedCriteria']>
  turns: Turn[]
  findings: { recalled: Findings; recorded: Findings }
}

export async function taskDetail(
  ledger: Ledger,
  place: Place,
  id: ContractId,
): Promise<{ detail: TaskDetail; story: TaskStory }> {
  const { task, runs, findings } = await ledger.store.read((transaction) => {
    const read = readTask(transaction.sidecar, id, place.sessionId)
    const { recalled = [], recorded = [] } = read.contract.findings ?? {}
    return {
      task: read,
      runs: transaction.sidecar.runs(id),
      findings: {
        recalled: describeFindings(transaction, recalled),
        recorded: describeFindings(transaction, recorded),
      },
    }
  })
  const story = await storyInFull(ledger, place, task)
  const { waivers = [], oldFailureWaivers = [], removedCriteria = [] } = task.contract
  const history = { evidence: task.evidence, runs, turns: turnsOf(runs), waivers, oldFailureWaivers, removedCriteria }
  return { story, detail: { ...story.view, ...history, findings } }
}
