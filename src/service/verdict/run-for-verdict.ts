// Chooses what the ledger itself runs: a whole check where that fits the time limit, else the related tests.
import type { CriterionResult } from '../../domain/criterion-result.ts'
import { isAllowed } from '../../domain/contract.ts'
import { isDetected, needsRun, type Criterion } from '../../domain/criterion.ts'
import { sha256 } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { inventoryOf } from '../../workspace/snapshot-files.ts'
import { commandsOf, runCommands, type RunRequest } from '../calls/run-checks.ts'
import type { Ledger, Place } from '../ledger.ts'
import { storedSnapshot } from '../snapshots.ts'
import { judgeTask, type Judgement } from './judge.ts'
import { fitsTimeLimit } from './suite.ts'
import { loadTask, type Task } from './task.ts'

type Request = Omit<RunRequest, 'startedBy'>

async function isTooSlow(ledger: Ledger, { contract, evidence }: Task, criterion: Criterion): Promise<boolean> {
  if (!isDetected(criterion)) return false
  const fits = await fitsTimeLimit({ ledger, contract, evidence }, criterion)
  if (fits !== undefined) return !fits
  const start = await storedSnapshot(ledger, contract.id, contract.baseline?.fingerprint)
  return start !== undefined && inventoryOf(start).testFiles.length > RUN_LIMITS.triedWholeFiles
}

async function commandFor(
  ledger: Ledger,
  task: Task,
  criterion: Criterion,
  result: CriterionResult | undefined,
): Promise<string[]> {
  const related = result?.missing
  const mayNarrow = related !== undefined && !wasRedacted(related) && isAllowed(task.contract, criterion)
  return mayNarrow && (await isTooSlow(ledger, task, criterion)) ? [related] : commandsOf(task.contract, [criterion])
}

/** The gate has run this very command on this very content, and it gave no result. */
function wasTried({ evidence, epoch }: Task, command: string, fingerprint: string): boolean {
  const commandDigest = sha256(command.trim())
  const last = evidence.findLast(({ checkRun }) => checkRun?.commandDigest === commandDigest)
  if (last?.checkRun?.startedBy !== 'gate' || last.checkRun.outcome !== 'unknown') return false
  return last.workspaceState.fingerprint === fingerprint && last.workspaceState.epoch >= epoch
}

/** Running again settles neither a conflict nor a failure that was there before. */
const lacksRun = (result: CriterionResult | undefined): boolean =>
  result?.status === 'unknown' && !result.conflict && !result.onlyOldFailures

async function lackingCommands(ledger: Ledger, task: Task, { verdict, fingerprint }: Judgement): Promise<string[]> {
  if (verdict.status === 'not-run' || fingerprint === undefined) return []
  const commands: string[] = []
  for (const [index, criterion] of task.contract.criteria.entries()) {
    const result = verdict.results[index]
    if (needsRun(criterion) && lacksRun(result)) commands.push(...(await commandFor(ledger, task, criterion, result)))
  }
  return commands.filter((command) => !wasTried(task, command, fingerprint))
}

/** Runs what is lacking. A second round runs the related tests of a check that has just outlasted the time limit. */
async function fillGaps(
  ledger: Ledger,
  place: Place,
  first: Task,
  request: RunRequest,
  done: readonly string[],
): Promise<Judgement> {
  const ran = new Set(done)
  let task = first
  for (let round = 0; ; round++) {
    const judgement = await judgeTask(ledger, task, place)
    const commands = round < 2 ? (await lackingCommands(ledger, task, judgement)).filter((each) => !ran.has(each)) : []
    if (commands.length === 0) return judgement
    for (const command of commands) ran.add(command)
    await runCommands(ledger, place, task, commands, request)
    task = await loadTask(ledger, task.contract.id, place)
  }
}

/** For the gate: runs the checks that lack fresh evidence. */
export const runLackingChecks = (ledger: Ledger, place: Place, task: Task, request: Request): Promise<Judgement> =>
  fillGaps(ledger, place, task, { ...request, startedBy: 'gate' }, [])

/** For a person: runs every check, whatever is known of it. */
export async function runAllChecks(ledger: Ledger, place: Place, task: Task, request: Request): Promise<Judgement> {
  // Without the agent's runs, every related test is missing.
  const { verdict } = await judgeTask(
    ledger,
    { ...task, evidence: task.evidence.filter((row) => !row.testRun && !row.checkRun?.narrowed) },
    place,
  )
  const commands: string[] = []
  for (const [index, criterion] of task.contract.criteria.entries())
    if (needsRun(criterion)) commands.push(...(await commandFor(ledger, task, criterion, verdict.results[index])))
  const byPerson = { ...request, startedBy: 'person' } as const
  await runCommands(ledger, place, task, commands, byPerson)
  return fillGaps(ledger, place, await loadTask(ledger, task.contract.id, place), byPerson, commands)
}
