import type { Reason } from '../../domain/reasons/reason.ts'
import type { Counts } from '../readers/reader.ts'
import { type Step, stepsOf } from '../shell/flow.ts'
import { errorRecordsIn, failedToChangeFolder, withoutStderrRecords } from '../shell/powershell/output.ts'
import type { RunOutput } from '../types.ts'
import { type Attempt, peersOf } from './attempt.ts'
import { closingDiff } from './bystanders.ts'
import { complaintsIn, type Ending, type Standing, standingOf } from './exit-status.ts'
import { type Failure, type Trust, visibleFailure } from './failure.ts'
import { succeededByLastWords } from './last-words.ts'
import { ownOutput } from './own-output.ts'
import { replayIn } from './replay.ts'
import { countsOf, isFailing, type Lines, type Report, reportsOf } from './report.ts'
import { linesOf } from './text.ts'
import { type Neighbours, neighboursOf, type Visibility, visibilityOf } from './visibility.ts'

/** What the exit status and the output show of an attempt, before any verdict. */
export interface Observed {
  /** Without those of the line's other runs of the same tool, where they can be told apart. */
  lines: string[]
  reports: Report[]
  visibilities: (Visibility & { report: Report })[]
  neighbours: Neighbours
  /** By the exit status: the check, and the test runners within it. */
  own: Standing
  runners: Standing
  /** The check succeeded, and does not hide a runner's status as `jest | tee log` would. */
  vouched: boolean
  failure: Failure | undefined
  /** Empty where they may be another command's. */
  counts: Counts
  /** The line echoes a summary. */
  forged: boolean
  folderFailed: boolean
  inPowershell: boolean
  /** The line runs the same tool again, and their output cannot be told apart. */
  shared: boolean
  replayed: Reason | undefined
}

export const isWhole = ({ hidden, filters }: Visibility): boolean => !hidden && filters.length === 0

/** A runner that sums up part by part has no count of the whole, once some parts may be cut off. */
export const showsEveryPart = ({ visibilities }: Observed): boolean =>
  visibilities.filter(({ report: { reader } }) => reader.piecewise && reader.kind === 'tests').every(isWhole)

export const streamsOf = ({ stdout, stderr, outputUnseen }: RunOutput): Lines => ({
  stdout: withoutStderrRecords(linesOf(outputUnseen ? '' : stdout)),
  stderr: withoutStderrRecords(linesOf(outputUnseen ? '' : stderr)),
})

const joined = ({ stdout, stderr }: Lines): string[] => stderr.concat(stdout)

/** The attempt's part of the output, and the steps whose part was taken out. */
function separate(attempt: Attempt, all: Lines, output: RunOutput): { streams: Lines; apart: Step[]; shared: boolean } {
  const { reader, peers } = peersOf(attempt)
  if (!reader || peers.length === 0) return { streams: all, apart: [], shared: false }
  const streams = ownOutput(attempt, reader, peers, all, Boolean(output.textOnly))
  return streams ? { streams, apart: peers, shared: false } : { streams: all, apart: [], shared: true }
}

function endingOf(
  output: RunOutput,
  lines: string[],
  { imitations, printer, hasBystander }: Neighbours,
  inPowershell: boolean,
): Ending {
  const mayBeEchoed = output.textOnly && imitations.some((text) => /exit/i.test(text))
  return {
    exitCode: mayBeEchoed ? null : output.exitCode,
    lines: output.outputUnseen || output.truncated ? undefined : lines,
    forgeable: printer !== undefined || hasBystander,
    complaints: output.outputUnseen ? undefined : complaintsIn(lines),
    records: inPowershell ? errorRecordsIn(output, lines) : undefined,
  }
}

type Standings = Pick<Observed, 'own' | 'runners' | 'vouched'> & { trust: Trust }

const PRINTED_PASS: Standing = { result: 'passed', printed: true }
const SAID_SUCCESS: Standings = { own: PRINTED_PASS, runners: PRINTED_PASS, vouched: true, trust: 'open' }

function standingsOf({ line, targets, workers }: Attempt, ending: Ending): Standings {
  const own = standingOf(line, targets, ending)
  const testRunners = workers.filter((step) => step.reader?.kind === 'tests')
  const runners = testRunners.length > 0 && own.result === 'passed' ? standingOf(line, testRunners, ending) : own
  const vouched = own.result === 'passed' && (runners.result === 'passed' || runners.noneFailed === true)
  if (own.result === 'failed') return { own, runners, vouched, trust: 'failed' }
  return { own, runners, vouched, trust: vouched && testRunners.length > 0 ? 'passed' : 'open' }
}

/** By the exit status it never ran, yet its red summary is there. The shell had an option that we did not see set. */
function isBelied(
  { line, targets }: Attempt,
  ending: Ending,
  reports: readonly Report[],
  { printer }: Neighbours,
): boolean {
  const isRed = reports.some(({ summaries, workers }) => workers[0]?.reader && summaries.some(isFailing))
  return isRed && !printer && standingOf(line, targets, ending).result === 'not-run'
}

/** Another command may have printed one of the summaries that would be counted. */
function countsMayMix(visibilities: Observed['visibilities'], { printer, rival }: Neighbours): boolean {
  const surplus = visibilities.some(
    ({ hidden, report }) => hidden || report.reader.piecewise || report.summaries.length > (report.expected ?? 1),
  )
  const allInPieces = visibilities.every(({ report }) => report.reader.piecewise)
  return printer !== undefined && surplus && (rival !== undefined || !allInPieces)
}

export function observe(attempt: Attempt, output: RunOutput): Observed {
  const all = streamsOf(output)
  const diff = closingDiff(attempt, all.stdout, output)
  const { streams, apart, shared } = separate(attempt, { ...all, stdout: all.stdout.slice(0, diff?.at) }, output)
  const reports = reportsOf(attempt, streams, (worker, reader) =>
    visibilityOf(attempt, worker, reader, output).filters.some(({ kind }) => kind !== 'head'),
  )
  const visibilities = reports.flatMap((report) =>
    report.workers.map((worker) => ({ report, ...visibilityOf(attempt, worker, report.reader, output) })),
  )
  const readers = reports.map(({ reader }) => reader)
  const neighbours = neighboursOf(attempt, readers, diff ? [...apart, diff.step] : apart)
  const echoed = reportsOf(attempt, { stdout: neighbours.imitations.flatMap(linesOf), stderr: [] }, () => true)
  const forged = echoed.some(({ summaries }) => summaries.length > 0)
  const inPowershell = stepsOf(attempt.line).some((step) => step.powershell)
  const ending = endingOf(output, joined(all), neighbours, inPowershell)
  const byStatus = standingsOf(
    attempt,
    isBelied(attempt, ending, reports, neighbours) ? { ...ending, exitCode: null } : ending,
  )
  const isOpen = byStatus.own.result === 'masked' && !byStatus.own.nonePassed && !shared
  const saysSuccess = isOpen && succeededByLastWords(attempt, { reports, neighbours, lines: joined(all) }, output)
  const { trust, ...standings } = saysSuccess ? SAID_SUCCESS : byStatus
  const contested = neighbours.rival !== undefined || visibleFailure(echoed, 'open', true) !== undefined
  const endIsShown = (step: Step): boolean => {
    const { hidden, filters } = visibilityOf(attempt, step, undefined, output)
    return !hidden && filters.every(({ kind }) => kind === 'tail')
  }
  return {
    ...standings,
    lines: joined(streams),
    reports,
    visibilities,
    neighbours,
    forged,
    shared,
    failure:
      contested && trust !== 'failed' ? undefined : visibleFailure(reports, trust, neighbours.imitations.length > 0),
    counts: forged || countsMayMix(visibilities, neighbours) ? {} : countsOf(reports),
    inPowershell,
    folderFailed:
      ['cd', 'pushd'].some((name) => ending.complaints?.has(name)) ||
      (inPowershell && failedToChangeFolder(joined(all))),
    replayed: replayIn(attempt.workers, reports, joined(streams), endIsShown),
  }
}
