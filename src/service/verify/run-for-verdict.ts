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
import { provenCommand } from '../proven-commands.ts'
import type { RunnableCheck } from '../reruns/suite.ts'
import { commandsToCountPasses, commandsToNameFailures } from '../reruns/unnamed.ts'
import { startSnapshot } from '../snapshots.ts'
import { followTask } from '../verdict/follow-task.ts'
import { judgeTask, type Judgement } from '../verdict/judge.ts'
import { fitsTimeLimit } from '../verdict/suite.ts'
import { loadTask, type Task } from '../verdict/task.ts'

export interface Request extends Omit<RunRequest, 'startedBy'> {
  /** Also undo the change hunk by hunk. */
  deep?: boolean
}

/** With its newest evidence, and in the checkout that holds its work: that is where its checks run. */
const reload = async (ledger: Ledger, place: Place, { contract }: Task): Promise<Task> =>
  followTask(ledger, await loadTask(ledger, contract.id, place), place.programs)

async function isTooSlow(ledger: Ledger, { contract, evidence }: Task, criterion: Criterion): Promise<boolean> {
  if (!isDetected(criterion)) return false
  const fits = await fitsTimeLimit({ ledger, contract, evidence }, criterion)
  if (fits !== undefined) return !fits
  const start = await startSnapshot(ledger, contract)
  return start !== undefined && inventoryOf(start).testFiles.length > RUN_LIMITS.triedWholeFiles
}

function asProven({ contract, evidence }: Task, criterion: Criterion): Criterion {
  const command = provenCommand(criterion, evidence, contract.scope.workspaceRoot)
  const { specification } = criterion
  if (command === undefined || specification.kind !== 'command-exit') return criterion
  return { ...criterion, specification: { ...specification, command } }
}

const wholeCommand = (task: Task, criterion: Criterion): Promise<string[]> =>
  commandsOf(task.contract, [asProven(task, criterion)])

async function commandFor(
  ledger: Ledger,
  task: Task,
  criterion: Criterion,
  result: CriterionResult | undefined,
): Promise<string[]> {
  // Repeating the few tests that failed will name them.
  if (result?.failuresUnnamed && (await isTooSlow(ledger, task, criterion))) return []
  const related = result?.missing
  const mayNarrow = related !== undefined && !wasRedacted(related) && isAllowed(task.contract, criterion)
  // As it is written, the check would stop at the same old failure again.
  const hasOldFailures = result?.failures !== undefined
  const narrows = mayNarrow && (hasOldFailures || (await isTooSlow(ledger, task, criterion)))
  return narrows ? [related] : wholeCommand(task, criterion)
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

/** For failed runs whose output told too little to judge the change by. */
async function clarifyingCommands({ contract }: Task, { verdict, today }: Judgement): Promise<string[]> {
  if (!today || verdict.status === 'passed') return []
  const checks = await commandsOf(contract, contract.criteria)
  if (checks.length === 0) return []
  const failures = verdict.results.flatMap((result) => result.failures ?? [])
  const allAreOld = failures.length > 0 && failures.every(({ since }) => since === 'old')
  return [
    ...commandsToNameFailures(contract.scope.workspaceRoot, today.snapshot, today.runs, checks),
    ...(allAreOld ? commandsToCountPasses(today.runs) : []),
  ]
}

async function lackingCommands(
  ledger: Ledger,
  task: Task,
  judgement: Judgement,
  ran: ReadonlySet<string>,
): Promise<string[]> {
  const { verdict, fingerprint } = judgement
  if (verdict.status === 'not-run' || fingerprint === undefined) return []
  const commands: string[] = []
  for (const [index, criterion] of task.contract.criteria.entries()) {
    const result = verdict.results[index]
    if (needsRun(criterion) && lacksRun(result)) commands.push(...(await commandFor(ledger, task, criterion, result)))
  }
  const isNew = (command: string): boolean => !ran.has(command) && !wasTried(task, command, fingerprint)
  if (!commands.some(isNew) && ledger.config.verification.reruns)
    commands.push(...(await clarifyingCommands(task, judgement)))
  return commands.filter(isNew)
}

/** Runs what is lacking. A second round runs the related tests of a check that has just outlasted the time limit. */
async function fillGaps(
  ledger: Ledger,
  place: Place,
  first: Task,
  request: RunRequest,
  ran: Set<string>,
): Promise<Judgement> {
  let task = first
  for (let round = 0; ; round++) {
    const judgement = await judgeTask(ledger, task, place)
    const commands = round < 2 ? await lackingCommands(ledger, task, judgement, ran) : []
    if (commands.length === 0) return judgement
    for (const command of commands) ran.add(command)
    await runCommands(ledger, place, task, commands, request)
    task = await reload(ledger, place, task)
  }
}

/** Whether there was a rerun to make. */
async function rerun(
  ledger: Ledger,
  place: Place,
  task: Task,
  { verdict, today }: Judgement,
  request: Request & RunRequest,
): Promise<boolean> {
  const { contract } = task
  if (!ledger.config.verification.reruns || !today?.runs.length || !verdict.changes) return false
  const checks: RunnableCheck[] = []
  for (const criterion of contract.criteria) {
    for (const command of await wholeCommand(task, criterion))
      checks.push({ command, isTooSlow: await isTooSlow(ledger, task, criterion) })
  }
  if (checks.length === 0) return false
  const { runReruns } = await import('../reruns/run-reruns.ts')
  return runReruns({
    ...request,
    ledger,
    programs: place.programs,
    contract,
    now: today.snapshot,
    change: verdict.changes,
    runs: today.runs,
    failures: verdict.results.flatMap(({ failures = [] }) => failures),
    checks,
  })
}

/** Once failures are found to be old, further tests may be lacking, and those may fail in their turn. */
async function complete(
  ledger: Ledger,
  place: Place,
  first: Task,
  request: Request & RunRequest,
  done: readonly string[],
): Promise<Judgement> {
  const ran = new Set(done)
  const load = (): Promise<Task> => reload(ledger, place, first)
  const judgement = await fillGaps(ledger, place, first, request, ran)
  if (!(await rerun(ledger, place, await load(), judgement, request))) return judgement
  const commandsRun = ran.size
  const next = await fillGaps(ledger, place, await load(), request, ran)
  const learnedMore = ran.size > commandsRun && (await rerun(ledger, place, await load(), next, request))
  return learnedMore ? judgeTask(ledger, await load(), place) : next
}

/** For the gate: runs the checks that lack fresh evidence. */
export const runLackingChecks = async (
  ledger: Ledger,
  place: Place,
  task: Task,
  request: Request,
): Promise<Judgement> =>
  complete(ledger, place, await followTask(ledger, task, place.programs), { ...request, startedBy: 'gate' }, [])

/** For a person: runs every check, whatever is known of it. */
export async function runAllChecks(ledger: Ledger, place: Place, stored: Task, request: Request): Promise<Judgement> {
  const task = await followTask(ledger, stored, place.programs)
  // Without the agent's runs, every related test is missing.
  const { contract } = task
  const criteria = contract.criteria.map((each) => asProven(task, each))
  const evidence = task.evidence.filter((row) => !row.testRun && !row.checkRun?.narrowed)
  const { verdict } = await judgeTask(ledger, { ...task, contract: { ...contract, criteria }, evidence }, place)
  const commands: string[] = []
  for (const [index, criterion] of task.contract.criteria.entries())
    if (needsRun(criterion)) commands.push(...(await commandFor(ledger, task, criterion, verdict.results[index])))
  const byPerson = { ...request, startedBy: 'person' } as const
  await runCommands(ledger, place, task, commands, byPerson)
  return complete(ledger, place, await reload(ledger, place, task), byPerson, commands)
}
