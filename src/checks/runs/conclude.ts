// Makes a test run of what a command was asked and what its output shows.
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import type { Selection, TestResult, TestRun } from '../../domain/test-run.ts'
import { type Attempt, hasOption } from '../judge/attempt.ts'
import { whyNotOwnReport } from '../judge/masked.ts'
import { isWhole, type Observed } from '../judge/observe.ts'
import { type Report, resultsOf } from '../judge/report.ts'
import { relativePath } from '../shell/context.ts'
import { programOf } from '../shell/flow.ts'
import { readable } from '../shell/scope.ts'
import { quote } from '../shell/words.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import { languageOfRunner } from './language.ts'
import { launcherOf, STOPS_AT_FAILURE } from './launcher.ts'
import type { Execution } from './plan.ts'
import { hasInlineCode, labelOf } from './program.ts'
import { onlyInPart, type Selected, selectionFrom } from './selection/index.ts'
import { driversOfPreparations, type Influences, shownPaths } from './trust.ts'

/** One runner's report within a line's output, and the verdict on it. */
export interface Judged {
  attempt: Attempt
  output: RunOutput
  observed: Observed
  report: Report
  assessment: RunAssessment
}

/** Short options that stop at the first failure. */
const SHORT_STOP: Record<string, RegExp> = { pytest: /^-[vsql]*x/, unittest: /^-[vqb]*f/, mocha: /^-b$/, jest: /^-b$/ }
/** Without this option, the tool builds or runs nothing more once one of its parts has failed. */
const KEEPS_GOING: Record<string, RegExp> = {
  cargo: /^--no-fail-fast$/,
  mvn: /^(?:-fae|-fn|--fail-(?:at-end|never))$/,
  gradle: /^--continue$/,
}
const STASH_FAILED =
  /^(?:error: could not write index|Cannot save the current|You do not have the initial commit|fatal: (?:not a git|Unable to create))|: needs merge$/m
/** How many test files jest, vitest and bun say that they ran. */
const FILES_RUN = /^ *Test (?:Files|Suites:) .*?(?:\((\d+)\)|(\d+) total)$|^Ran \d+ tests? across (\d+) files?/

const isFailed = ({ status }: TestResult): boolean => status === 'failed'

/** The part of a build that a file belongs to: a module, or one of Cargo's test binaries. */
const partOfBuild = (file: string): string =>
  /^(?:.*\/)?tests\/[^/]+(?=\.rs$|\/.*\.rs$)|^.*?(?=(?:^|\/)src\/)/.exec(file)?.[0] ?? ''

function stoppedEarly({ report }: Judged, { step }: Execution, { files, partOf }: Selection): boolean {
  if (report.stoppedEarly || report.unfinished) return true
  if (hasOption(step, STOPS_AT_FAILURE) || hasOption(step, SHORT_STOP[report.reader.name])) return true
  const keepsGoing = KEEPS_GOING[programOf(step)]
  if (!keepsGoing || hasOption(step, keepsGoing)) return false
  return new Set([...files, ...partOf].map(partOfBuild)).size !== 1
}

/** Its configuration may leave out files that the command names. Then only those that the output names are sure. */
function asFarAsCounted(selection: Selection, { lines }: Report, folder: string): Selection {
  const counted = lines.map((line) => FILES_RUN.exec(line)?.slice(1).find(Boolean)).findLast(Boolean)
  if (selection.whole || counted === undefined || Number(counted) >= selection.files.length) return selection
  const text = lines.join('\n')
  const named = selection.files.filter((file) => text.includes(` ${file.slice(folder ? folder.length + 1 : 0)}`))
  return selectionFrom(false, named, [...selection.files, ...selection.partOf])
}

/** The failing tests that are named add up to the runner's count. */
function namesEveryFailure({ assessment, observed, report }: Judged, results: readonly TestResult[]): boolean {
  const failing = results.filter(isFailed)
  if (observed.shared || failing.length === 0) return false
  const parents = new Set(failing.map(({ subtestOf }) => subtestOf))
  const count = failing.filter(({ id }) => !parents.has(id)).length
  const isAllShown = !report.reader.piecewise || observed.visibilities.every(isWhole)
  return isAllShown && assessment.failedOnlyByCounts && count === assessment.failed
}

/** unittest reports a name that it cannot find as a test that failed to load. */
function mistypedOperand({ by, unmatched, selection }: Selected, results: readonly TestResult[]): string | undefined {
  const failing = results.filter(isFailed)
  const isOwnFile = ({ file = '' }: TestResult): boolean => selection.files.includes(file)
  if (failing.length === 0 || !failing.every((result) => result.didNotLoad && !isOwnFile(result))) return undefined
  const lacking = failing.flatMap(({ cause = '' }) => /has no attribute '(\w+)'/.exec(cause)?.[1] ?? [])
  return unmatched[0] ?? by.find((label) => lacking.some((name) => label.split('.').slice(1).includes(name)))
}

/** Why the result says nothing about any code that the ledger knows. */
function whyVoid(
  { output }: Judged,
  { stashed }: Execution,
  selected: Selected,
  results: TestResult[],
): Reason | undefined {
  if (stashed === 'some' || (stashed && STASH_FAILED.test(`${output.stderr}\n${output.stdout}`)))
    return reason('ran-on-other-code')
  const operand = mistypedOperand(selected, results)
  return operand === undefined ? undefined : reason('ran-no-test-file', { words: readable(operand) })
}

function showsOwnReport({ attempt, observed, assessment, output, report }: Judged): boolean {
  if (assessment.outcome !== 'fail') return assessment.outcome === 'pass'
  if (observed.forged || observed.shared || report.unfinished) return false
  // Beside the runner's own exit status, a summary that stands alone is the runner's.
  const standsAlone = observed.own.result === 'failed' && report.summaries.length === 1
  const printer = standsAlone ? undefined : observed.neighbours.printer
  return whyNotOwnReport(attempt, [report], printer, output) === undefined
}

function commandOf({ step, callers }: Execution): string {
  const start = callers[0] ?? step
  const holdsCode =
    hasInlineCode(start) || (!start.reader && !start.task && start.typed.some((word) => /\s/.test(word)))
  return holdsCode ? labelOf(start) : readable(start.typed.map(quote).join(' '))
}

function resultsToKeep(results: TestResult[], outcome: TestRun['outcome'], trustworthy: boolean): TestResult[] {
  // A failure beside a pass was printed by a test.
  if (outcome === 'pass') return trustworthy ? results.filter((result) => !isFailed(result)) : []
  return trustworthy ? results : results.filter(isFailed)
}

function whatRan(
  judged: Judged,
  execution: Execution,
  asked: Selection,
  results: TestResult[],
  inFull: boolean,
): Selection {
  if (!inFull) return onlyInPart(asked)
  const folder = relativePath(execution.project.root, execution.step.cwd)
  const { whole, files, partOf } = asFarAsCounted(asked, judged.report, folder)
  const unloaded = new Set(results.filter((result) => result.didNotLoad && isFailed(result)).map(({ file }) => file))
  return selectionFrom(
    whole,
    files.filter((file) => !unloaded.has(file)),
    [...partOf, ...files],
  )
}

export function conclude(
  judged: Judged,
  execution: Execution,
  selected: Selected,
  { bent, drivers }: Influences,
): TestRun {
  const { assessment, observed, report } = judged
  const { project, step, stashed } = execution
  const { passed, failed, skipped, strength, missingModule, replayed } = assessment
  // Where the output of several runs is mixed, a name may be another run's.
  const named = observed.shared ? [] : resultsOf(report, project)
  const voided = assessment.outcome === 'pass' && !stashed ? undefined : whyVoid(judged, execution, selected, named)
  const outcome = voided ? 'unknown' : assessment.outcome
  const trustworthy = !voided && !bent && showsOwnReport(judged)
  const stopped = outcome === 'fail' && stoppedEarly(judged, execution, selected.selection)
  const results = voided ? [] : resultsToKeep(named, outcome, trustworthy)
  const vouchedFor = observed.vouched ? drivers : [...drivers, ...driversOfPreparations(execution)]
  return {
    runner: report.reader.name,
    language: languageOfRunner(report.reader),
    command: commandOf(execution),
    launcher: bent ? undefined : launcherOf(execution, selected.by),
    folder: relativePath(project.root, step.cwd),
    selection: whatRan(judged, execution, selected.selection, results, !bent && !stopped),
    outcome,
    reason: voided ?? assessment.reason,
    strength,
    passed,
    failed,
    skipped,
    results,
    failuresComplete: outcome === 'fail' ? !stopped && namesEveryFailure(judged, named) : outcome === 'pass',
    trustworthy,
    drivers: shownPaths(vouchedFor, project.root),
    missingModule: voided ? undefined : missingModule,
    stashed: stashed === 'some' || voided ? undefined : stashed,
    replayed,
  }
}
