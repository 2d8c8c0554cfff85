// Makes a test run of what a command was asked and what its output shows.
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { countOfFailures } from '../../domain/rules/standing-failures.ts'
import type { Selection, TestResult, TestRun } from '../../domain/test-run.ts'
import { type Attempt, hasOption } from '../judge/attempt.ts'
import { followsSuccessOf } from '../judge/exit-status.ts'
import { whyNotOwnReport } from '../judge/masked.ts'
import { showsEveryPart, type Observed } from '../judge/observe.ts'
import { type Report, resultsOf } from '../judge/report.ts'
import { isFailed } from '../readers/results/result.ts'
import { relativePath } from '../shell/context.ts'
import { leavesOf, type Step } from '../shell/flow.ts'
import { printsNoReport } from '../shell/programs.ts'
import { readable } from '../shell/scope.ts'
import { onlyPassesOn } from '../shell/view.ts'
import { quote } from '../shell/words.ts'
import { mayStartSeveralRuns } from '../tasks/rake.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import { deselectedIn } from './deselected.ts'
import { mayTestOldBuild, withoutHollow } from './hollow.ts'
import { KEEP_GOING } from './keep-going.ts'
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
const STASH_FAILED =
  /^(?:error: could not write index|Cannot save the current|You do not have the initial commit|fatal: (?:not a git|Unable to create))|: needs merge$/m
const NOT_FOUND = /No module named '([\w.]+)'$|has no attribute '(\w+)'(?:\. Did you mean.*)?$/

/** The part of a build that a file belongs to: a module, or one of Cargo's test binaries. */
const partOfBuild = (file: string): string =>
  /^(?:.*\/)?tests\/[^/]+(?=\.rs$|\/.*\.rs$)|^.*?(?=(?:^|\/)src\/)/.exec(file)?.[0] ?? ''

function stoppedEarly({ report }: Judged, { step, project }: Execution, { files, partOf }: Selection): boolean {
  if (report.stoppedEarly || report.unfinished || mayStartSeveralRuns(step, project)) return true
  if (hasOption(step, STOPS_AT_FAILURE) || hasOption(step, SHORT_STOP[report.reader.name])) return true
  const keepsGoing = KEEP_GOING[report.reader.name]?.spellings
  if (!keepsGoing || hasOption(step, keepsGoing)) return false
  return new Set([...files, ...partOf].map(partOfBuild)).size !== 1
}

/** Without `-v`, Go counts nothing. It names each failed test, and ends a package that ran to its end with a bare FAIL. */
function namesEveryGoFailure({ lines }: Report, failing: readonly TestResult[]): boolean {
  const told = lines.filter((line) => !/^(?:exit status \d+|coverage: .*)$/.test(line))
  return told.every((line, at) => {
    const name = /^FAIL\t(\S+)/.exec(line)?.[1]
    return (
      !name ||
      (told[at - 1] === 'FAIL' && failing.some(({ id, didNotLoad }) => !didNotLoad && id.startsWith(`${name}.`)))
    )
  })
}

/** The failing tests that are named add up to the runner's count. */
function namesEveryFailure({ assessment, observed, report }: Judged, results: readonly TestResult[]): boolean {
  const failing = results.filter(isFailed)
  if (observed.shared || failing.length === 0) return false
  const isAllShown = showsEveryPart(observed)
  if (report.reader.name === 'go test' && assessment.failed === undefined)
    return isAllShown && namesEveryGoFailure(report, failing)
  return isAllShown && assessment.failedOnlyByCounts && countOfFailures(failing) === assessment.failed
}

/** unittest reports a name that it cannot find as a test that failed. Gives such a name, if nothing else failed. */
function mistypedOperand(
  { report, assessment }: Judged,
  { by, unmatched, selection }: Selected,
  results: readonly TestResult[],
): string | undefined {
  const isReal = ({ didNotLoad, file = '' }: TestResult): boolean => !didNotLoad || selection.files.includes(file)
  if (!/^(?:module|label)$/.test(report.reader.operands ?? '') || results.filter(isFailed).some(isReal))
    return undefined
  const missing = report.lines.map((line) => NOT_FOUND.exec(line)).filter((match) => match !== null)
  const mistyped = by.filter((label) => {
    const parts = label.split(/[./]/)
    return missing.some(([, module, member = '']) =>
      module === undefined
        ? parts.slice(1).includes(member) && !selection.files.some((file) => file.endsWith(`${parts.join('/')}.py`))
        : unmatched.includes(label) && `${parts.join('.')}.`.startsWith(`${module}.`),
    )
  })
  return (assessment.failed ?? 0) <= mistyped.length ? mistyped[0] : undefined
}

/** Why the result says nothing about any code that the ledger knows. */
function whyVoid(
  judged: Judged,
  { stashed }: Execution,
  selected: Selected,
  results: TestResult[],
  bent: Reason | undefined,
): Reason | undefined {
  const { output, assessment } = judged
  if (stashed === 'some' || (stashed && STASH_FAILED.test(`${output.stderr}\n${output.stdout}`)))
    return reason('ran-on-other-code')
  if (assessment.outcome !== 'fail') return undefined
  const operand = mistypedOperand(judged, selected, results)
  if (operand !== undefined) return reason('ran-no-test-file', { words: readable(operand) })
  // An unusual way to start the runner may be all that was wrong.
  const noTestRan = !assessment.passed && !assessment.failed && results.length === 0
  const isBroken = ['runner-broke', 'run-exited', 'run-failed'].includes(assessment.reason.code)
  return bent && noTestRan && isBroken ? reason('run-failed-but', { why: bent }) : undefined
}

/** What else in the line may have printed a report, beside a runner that failed. A program that only its success would start did not. */
function printerBesideFailure({ attempt: { line, workers }, observed }: Judged): Step | undefined {
  const { printer } = observed.neighbours
  const addsNothing = (step: Step): boolean =>
    onlyPassesOn(step) || printsNoReport(step) || followsSuccessOf(line, step, workers)
  const mayHavePrinted = printer && leavesOf(line).some((step) => step.index >= printer.index && !addsNothing(step))
  return mayHavePrinted ? printer : undefined
}

function showsOwnReport(judged: Judged): boolean {
  const { attempt, observed, assessment, output, report } = judged
  if (assessment.outcome !== 'fail') return assessment.outcome === 'pass'
  if (observed.forged || observed.shared || report.unfinished) return false
  // Beside the runner's own exit status, or where nothing else ran, a summary that stands alone is the runner's.
  const isAlone = observed.own.result === 'failed' || printerBesideFailure(judged) === undefined
  const printer = isAlone && report.summaries.length === 1 ? undefined : observed.neighbours.printer
  return whyNotOwnReport(attempt, [report], printer, output) === undefined
}

/** A failure without its summary, in a line where nothing but the runner can have printed it. */
function lacksOnlySummary(judged: Judged, outcome: TestRun['outcome'], bent: Reason | undefined): true | undefined {
  if (outcome !== 'fail' || bent || showsOwnReport(judged)) return undefined
  const { forged, shared } = judged.observed
  return (!forged && !shared && printerBesideFailure(judged) === undefined) || undefined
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
  const { whole, files, partOf } = withoutHollow(asked, judged.report, execution)
  const unloaded = new Set(results.filter((result) => result.didNotLoad && isFailed(result)).map(({ file }) => file))
  const ran = selectionFrom(
    whole,
    files.filter((file) => !unloaded.has(file)),
    [...partOf, ...files],
  )
  const deselected = deselectedIn(judged.report, execution)
  return deselected ? { ...ran, deselected } : ran
}

/** How much of a failed run its named failures explain. */
function completeness(
  judged: Judged,
  named: readonly TestResult[],
  { stopped, trustworthy }: { stopped: boolean; trustworthy: boolean },
): Pick<TestRun, 'failuresComplete' | 'lacksOnlyNames' | 'stoppedAtFailure'> {
  const namesAll = namesEveryFailure(judged, named)
  const isCounted = trustworthy && judged.assessment.failedOnlyByCounts
  return {
    failuresComplete: namesAll && !stopped,
    lacksOnlyNames: (isCounted && !namesAll && !stopped) || undefined,
    stoppedAtFailure: (namesAll && stopped) || undefined,
  }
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
  const voided = whyVoid(judged, execution, selected, named, bent)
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
    passed: outcome === 'pass' && !showsEveryPart(observed) ? undefined : passed,
    failed,
    skipped,
    results,
    ...(outcome === 'fail'
      ? completeness(judged, named, { stopped, trustworthy })
      : { failuresComplete: outcome === 'pass' }),
    trustworthy,
    lacksOnlySummary: lacksOnlySummary(judged, outcome, bent),
    doubt: bent,
    build: mayTestOldBuild(execution, report) ? 'missing' : undefined,
    drivers: shownPaths(vouchedFor, project.root),
    missingModule: voided ? undefined : missingModule,
    stashed: stashed === 'some' || voided ? undefined : stashed,
    replayed,
  }
}
