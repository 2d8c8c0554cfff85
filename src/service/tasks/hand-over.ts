// What a workspace's last task gets, and leaves behind, when the next one opens.
import type { Baseline, Contract } from '../../domain/contract.ts'
import type { Verdict } from '../../domain/verification-run.ts'
import type { Sidecar } from '../../persistence/sidecar.ts'
import { newestOfWorkspace } from '../find-task.ts'
import { followWork } from '../follow-work.ts'
import { weakeningsToCarry } from '../integrity/test-integrity.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, isSnapshot, type Capture } from '../snapshots.ts'
import { judgeTask, type Judgement } from '../verdict/judge.ts'
import { isAllJudged, readTask, type Task } from '../verdict/task.ts'

export interface HandOver extends Pick<Baseline, 'carried'> {
  /** The last verdict of the task that this one supersedes, where its latest run is out of date. */
  farewell?: { contract: Contract; judgement: Judgement }
}

const objectionsIn = (verdict: Verdict | undefined): string[] =>
  verdict?.results.flatMap(({ changes }) => changes ?? []) ?? []

/** What a later verdict adds to that of the agent's last turn is a person's doing, such as a switch to an older branch. */
async function objectionsToAgent(ledger: Ledger, task: Task, latest: Verdict | undefined): Promise<string[]> {
  const objections = objectionsIn(latest)
  if (objections.length === 0) return []
  const runs = await ledger.store.read(({ sidecar }) => sidecar.runs(task.contract.id))
  const ofTurn = runs.findLast(({ turn }) => turn !== undefined)
  const wentOn = task.evidence.some(
    ({ fact, observedAt }) => fact.kind === 'usage' && observedAt > (ofTurn?.finishedAt ?? 0),
  )
  return ofTurn && !wentOn ? objectionsIn(ofTurn) : objections
}

/** Most tasks leave nothing behind, and this tells so without reading all their evidence. */
function endedQuietly(sidecar: Sidecar, contract: Contract): boolean {
  const lastRun = sidecar.latestRun(contract.id)
  if (!lastRun || objectionsIn(lastRun).length > 0) return false
  return isAllJudged({ contract, lastRun, evidence: sidecar.evidence(contract.id, lastRun.startedAt) })
}

/** The workspace's newest task keeps its last run from now on, so that run must cover all its evidence. */
export async function handOver(ledger: Ledger, place: Place, capture: Capture): Promise<HandOver> {
  const previous = await ledger.store.read(({ sidecar }) => {
    const newest = newestOfWorkspace(sidecar, place.cwd)
    return newest?.baseline && !endedQuietly(sidecar, newest) ? readTask(sidecar, newest.id, undefined) : undefined
  })
  if (!previous?.isLive || !isSnapshot(capture)) return {}
  const { contract, lastRun, disposition } = previous
  const judgement = isAllJudged(previous) ? undefined : await judgeTask(ledger, previous, place)
  const named =
    disposition?.status === 'accepted' ? [] : await objectionsToAgent(ledger, previous, judgement?.verdict ?? lastRun)
  // Through that task's own baseline, which keeps files in that git has since been told to ignore.
  const followed = named.length > 0 ? await followWork(ledger, contract, place.programs) : contract
  const now = named.length > 0 ? await captureTask(ledger, followed, place.programs) : capture
  const carried = isSnapshot(now)
    ? await weakeningsToCarry({ ledger, programs: place.programs, now }, followed, previous.evidence, named)
    : undefined
  return { farewell: judgement && { contract, judgement }, carried }
}
