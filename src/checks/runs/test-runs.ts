// The test runs that one command of a line turns out to be, now that the line has ended.
import { stripVTControlCharacters } from 'node:util'
import { CHECK_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { argumentsOf } from '../arguments.ts'
import { type Attempt, attemptOf, peersOf } from '../judge/attempt.ts'
import { verdictOn } from '../judge/judge.ts'
import { whyNotOwnReport } from '../judge/masked.ts'
import { observe } from '../judge/observe.ts'
import { type Report, resultsOf } from '../judge/report.ts'
import { effectsAround } from '../match/effects.ts'
import { READERS } from '../readers/index.ts'
import type { Reader } from '../readers/reader.ts'
import { isFailed } from '../readers/results/result.ts'
import { isInside, pathFrom } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { readable } from '../shell/scope.ts'
import type { RunOutput } from '../types.ts'
import { describeCounts } from '../wording.ts'
import { conclude, type Judged } from './conclude.ts'
import { type Execution, suggestsTests } from './plan.ts'
import { fileRunBy, hasInlineCode } from './program.ts'
import { valuesOf } from './selection/choice.ts'
import { onlyInPart, requestOf, select } from './selection/index.ts'
import { sessionSettingsOf } from './selection/sessions.ts'
import { selectByOutput } from './selection/wrapper.ts'
import { influencesOn, preparationsFor } from './trust.ts'

/** Options whose value is the project to be tested. */
const NAMES_PROJECT = /^(?:-[Cf]|--(?:test-dir|manifest-path|project-dir|file|root(?:Dir)?))$/

export function attemptAt(execution: Execution, more: Partial<Attempt> = {}): Attempt {
  const { line, step, project, lookAlikes } = execution
  const attempt = attemptOf(line, [step], { doubt: step.doubt }, project)
  return { ...attempt, lookAlikes, preparations: preparationsFor(execution), ...more }
}

/** Undefined if it never ran, or printed no report of this reader's. */
function judgeReport(attempt: Attempt, reader: Reader, output: RunOutput): Judged | undefined {
  const observed = observe(attempt, output)
  const report = observed.reports.find((each) => each.reader === reader)
  const assessment = verdictOn(attempt, observed, output)
  // The run before it failed, and printed all that there is.
  const isLeftOut =
    observed.own.result === 'masked' && observed.lines.length === 0 && output.stdout + output.stderr !== ''
  return report && assessment.executed && !isLeftOut ? { attempt, output, observed, report, assessment } : undefined
}

/** Runs of one tool on the same code whose output cannot be told apart, judged as one. The last bears a failure. */
function judgeTogether(alone: Judged, { line, step, project }: Execution): Judged | undefined {
  const runs = [step, ...peersOf(alone.attempt).peers].sort((a, b) => a.index - b.index)
  if (runs.length > CHECK_LIMITS.runsApart && runs.at(-1) !== step) return undefined
  const effects = runs.map((run) => effectsAround(line, [run], runs, project))
  const differ = (key: 'writesBefore' | 'writesAfter'): boolean => new Set(effects.map((each) => each[key])).size > 1
  if (differ('writesBefore') || differ('writesAfter') || (effects[0]!.writesBefore && effects[0]!.writesAfter))
    return undefined
  const attempt = attemptOf(line, runs, { doubt: runs.find(({ doubt }) => doubt)?.doubt }, project)
  const together = judgeReport(attempt, alone.report.reader, alone.output)
  if (together?.assessment.outcome === 'fail') return runs.at(-1) === step ? together : undefined
  if (together?.assessment.outcome !== 'pass') return undefined
  return { ...alone, assessment: { ...alone.assessment, outcome: 'pass', reason: reason('run-passed') } }
}

/** It tested no file of the workspace. A copy's tests have the same names, so its results do not tell. */
function asScratch(run: TestRun, { step, project }: Execution): TestRun {
  if (run.selection.files.length + run.selection.partOf.length > 0) return run
  const isAway = (path: string): boolean => !isInside(project.root, path) && !isInside(path, project.root)
  const { operands = [], options = [] } = step.reader ? argumentsOf(step.argv, step.reader) : {}
  const named = [...operands, ...valuesOf(options, NAMES_PROJECT).values].flatMap(
    (word) => pathFrom(step.cwd, word) ?? [],
  )
  const script = step.script ?? fileRunBy(step, project)
  const isElsewhere = [step.cwd, ...named, ...(script === undefined ? [] : [script])].some(isAway)
  const isProbe = hasInlineCode(step) && run.results.every(({ file }) => file === undefined)
  return isElsewhere || isProbe ? { ...run, scratch: true } : run
}

/** A coverage threshold is set for the whole suite, so a part of it that misses only that has passed. */
function withoutThreshold(judged: Judged): Judged {
  const { assessment, observed, attempt, report, output } = judged
  const missedOnlyThat = assessment.outcome === 'fail' && assessment.reason.code === 'coverage-missed'
  if (!missedOnlyThat || !assessment.passed || assessment.failed !== 0 || report.unfinished) return judged
  if (observed.forged || whyNotOwnReport(attempt, [report], observed.neighbours.printer, output)) return judged
  return {
    ...judged,
    assessment: { ...assessment, outcome: 'pass', strength: 'medium', reason: describeCounts(assessment, []) },
  }
}

/** A session of tox or nox may only lint, or build the manual. */
const showsNoTest = ({ assessment, report }: Judged, step: Step): boolean =>
  sessionSettingsOf(step).length > 0 &&
  assessment.passed === undefined &&
  report.results.length === 0 &&
  !assessment.errorCode

export function runOfKnownRunner(execution: Execution, reader: Reader, output: RunOutput): TestRun[] {
  const selected = select(requestOf(execution.step, reader, execution.project))
  const { whole } = selected.selection
  const alone = judgeReport(attemptAt(execution, whole ? {} : { thresholds: new Set() }), reader, output)
  if (!alone || showsNoTest(alone, execution.step)) return []
  const isUndecided = alone.observed.shared && alone.assessment.outcome === 'unknown'
  const judged = (isUndecided ? judgeTogether(alone, execution) : undefined) ?? alone
  const run = conclude(
    whole ? judged : withoutThreshold(judged),
    execution,
    selected,
    influencesOn(execution, selected.unknown),
  )
  // In a failure of several runs, it is not known whose other tests passed.
  const isShared = isUndecided && run.outcome === 'fail'
  const unshared = {
    selection: onlyInPart(run.selection),
    results: run.results.filter(isFailed),
    trustworthy: false,
    failuresComplete: false,
  }
  return [asScratch(isShared ? { ...run, ...unshared } : run, execution)]
}

const holdsResult = ({ summaries, reader }: Report): boolean => reader.kind === 'tests' && summaries.length > 0

/** A program's own failure, beside a green report, is no failure of the tests. */
function withoutOwnFailure(judged: Judged, step: Step): Judged {
  if (judged.assessment.outcome !== 'fail' || judged.observed.failure) return judged
  const why = reason('run-failed-but', { why: reason('wrapper-opaque', { name: readable(programOf(step)) }) })
  return { ...judged, assessment: { ...judged.assessment, outcome: 'unknown', reason: why } }
}

/** The reports of known runners in the output of a program that is not followed. */
export function reportsIn(execution: Execution, output: RunOutput): Judged[] {
  const text = stripVTControlCharacters(`${output.stdout}\n${output.stderr}`)
  if (output.outputUnseen || !READERS.some(({ kind, clue }) => kind === 'tests' && clue?.test(text))) return []
  const found = observe(attemptAt(execution), output).reports.filter(holdsResult)
  return found.flatMap(({ reader }) => {
    const attempt = attemptAt(execution, { only: reader })
    const judged = judgeReport(attempt, reader, output)
    if (!judged || !holdsResult(judged.report)) return []
    // A known runner of the same kind accounts for the report, unless each is seen to have printed its own.
    const hasKnownPeer = peersOf(attempt).peers.some((peer) => peer.reader)
    const isOwn = !hasKnownPeer || (!judged.observed.shared && suggestsTests(execution, execution.project))
    return isOwn ? withoutOwnFailure(judged, execution.step) : []
  })
}

export function runsOfOpaqueProgram(execution: Execution, output: RunOutput): TestRun[] {
  const { step, project } = execution
  return reportsIn(execution, output).map((judged) => {
    const selected = selectByOutput(step, judged.report, resultsOf(judged.report, project), project)
    const { bent, drivers } = influencesOn(execution, selected.unknown)
    const file = fileRunBy(step, project) ?? step.script
    // Inline code, or a program such as docker, has no file by which to tell who wrote the report.
    const influences = {
      bent: bent ?? (file === undefined ? reason('wrapper-opaque', { name: readable(programOf(step)) }) : undefined),
      drivers: file === undefined ? drivers : [file, ...drivers],
    }
    return asScratch(conclude(judged, execution, selected, influences), execution)
  })
}
