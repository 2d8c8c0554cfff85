// A script that runs in several packages of a monorepo.
import { join } from 'node:path'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { TestRun } from '../../domain/test-run.ts'
import { observe, streamsOf } from '../judge/observe.ts'
import { replayIn } from '../judge/replay.ts'
import { closingSummaries } from '../judge/report.ts'
import { interruption } from '../judge/trouble.ts'
import { visibilityOf } from '../judge/visibility.ts'
import { relativePath } from '../shell/context.ts'
import type { Member, Step } from '../shell/flow.ts'
import type { RunOutput } from '../types.ts'
import { conclude, type Judged } from './conclude.ts'
import { type Execution, executionsInMember, isTestRunner } from './plan.ts'
import { onlyInPart, requestOf, select, selectionFrom } from './selection/index.ts'
import { launcherOfMember } from './suite.ts'
import { attemptAt, reportsIn, runOfKnownRunner } from './test-runs.ts'
import { influencesOn } from './trust.ts'

/** pnpm's `packages/a test: `, turbo's `a:test: `, lerna's `a: `, yarn's `[a]: ` and bun's `a test: `. */
const PREFIX = /^\[?(?:\.\.\.)?([\w@./-]+?)\]?(?:[ :][\w:-]+)?:(?: |$)/
/** npm's `> a@1.0.0 test`, and nx's `> nx run a:test`. */
const HEADING = /^> (?:(\S+)@\S* \S+|nx run (\S+?):)/

/** The lines that each package printed. */
function linesByMember(lines: readonly string[], step: Step): Map<Member, string[]> {
  const byLabel = new Map(
    step.members?.flatMap((member) =>
      [member.name, relativePath(step.cwd, member.folder)].map((label) => [label, member]),
    ),
  )
  const found = new Map<Member, string[]>()
  const add = (member: Member, line: string): unknown => found.get(member)?.push(line) ?? found.set(member, [line])
  const headings = lines.map((line) => HEADING.exec(line)?.slice(1).find(Boolean))
  const hasHeadings = headings.some((label) => label !== undefined && byLabel.has(label))
  let current: Member | undefined
  lines.forEach((line, at) => {
    const [prefix = '', label = ''] = PREFIX.exec(line) ?? []
    if (headings[at] !== undefined) current = byLabel.get(headings[at])
    const member = hasHeadings ? current : byLabel.get(label)
    if (member) add(member, hasHeadings ? line : line.slice(prefix.length))
  })
  return found
}

const executionsOf = (member: Member, spread: Execution): Execution[] =>
  executionsInMember(member, spread).filter(({ step }) => isTestRunner(step))

/** What the line as a whole shows, which holds for the run in each package. */
interface Frame {
  /** The exit status says that every package's script succeeded. */
  vouched: boolean
  isCut: boolean
  mayBeForged: boolean
  /** A replay that cannot be put down to one package. */
  replayed: Reason | undefined
}

function frameOf(execution: Execution, output: RunOutput, sections: Map<Member, string[]>): Frame {
  const { step } = execution
  const attempt = attemptAt(execution)
  const observed = observe(attempt, output)
  const { filters } = visibilityOf(attempt, step, undefined, output)
  const vouched = observed.vouched && !step.doubt && !observed.folderFailed && !interruption(output)
  const isAllShown =
    filters.length === 0 &&
    step.members?.every((member) => !member.surelyChosen || sections.has(member)) &&
    sections.size > 0
  return {
    vouched,
    isCut: filters.length > 0,
    mayBeForged: !vouched && (observed.neighbours.printer !== undefined || filters.some(({ kind }) => kind !== 'tail')),
    replayed: isAllShown ? undefined : observed.replayed,
  }
}

/** One package's part of the output, judged as if the script had run there alone. Without `lines`, only the status tells. */
function runsOfMember(
  member: Member,
  lines: string[] | undefined,
  spread: Execution,
  output: RunOutput,
  frame: Frame,
): TestRun[] {
  const { vouched, isCut, mayBeForged } = frame
  const stdout = lines ? `${lines.join('\n')}\n` : ''
  const own = {
    ...output,
    stdout,
    stderr: '',
    exitCode: vouched ? 0 : null,
    textOnly: !vouched,
    truncated: isCut,
    outputUnseen: !lines,
  }
  const replayed = frame.replayed ?? replayIn([spread.step], [], lines ?? [], () => true)
  return executionsOf(member, spread).flatMap((execution) =>
    runOfKnownRunner(execution, execution.step.reader!, own).map((found): TestRun => {
      const run = { ...found, launcher: found.launcher && launcherOfMember(execution) }
      const unproved = { results: [], trustworthy: false, failuresComplete: false }
      if (run.outcome !== 'pass') return run
      if (replayed) return { ...run, ...unproved, outcome: 'unknown', reason: replayed, replayed }
      return mayBeForged ? { ...run, ...unproved, selection: onlyInPart(run.selection) } : run
    }),
  )
}

function runsByMember(execution: Execution, output: RunOutput): TestRun[] {
  const { step, project } = execution
  const sections = linesByMember(streamsOf(output).stdout, step)
  const frame = frameOf(execution, output, sections)
  // nx shows nothing of a task that passed. Its `project.json` may replace the package's script.
  const surelyRan = ({ surelyChosen, folder }: Member): boolean =>
    frame.vouched && surelyChosen && project.files.read(join(folder, 'project.json')) === undefined
  return (step.members ?? [])
    .filter((member) => sections.has(member) || surelyRan(member))
    .flatMap((member) => runsOfMember(member, sections.get(member), execution, output, frame))
}

/** One run for all the packages that share a runner, where their output is not marked. */
function runOfAllMembers(judged: Judged, execution: Execution): TestRun {
  const { step, project } = execution
  const { reader } = judged.report
  const members = step.members ?? []
  const runs = members
    .flatMap((member) => executionsOf(member, execution))
    .filter((each) => each.step.reader === reader)
  const each = runs.map((run) => select(requestOf(run.step, reader, project)))
  const influences = runs.map((run, at) => influencesOn(run, each[at]!.unknown))
  const asked = selectionFrom(
    false,
    each.flatMap(({ selection }) => selection.files),
    each.flatMap(({ selection }) => selection.partOf),
  )
  const allRan =
    members.every(({ surelyChosen }) => surelyChosen) &&
    (judged.observed.vouched || closingSummaries(judged.report).length === runs.length)
  const selected = {
    selection: allRan ? asked : onlyInPart(asked),
    by: each.flatMap(({ by }) => by),
    unmatched: [],
    unknown: [],
  }
  const bent = influences.find((one) => one.bent)?.bent
  return conclude(judged, execution, selected, { bent, drivers: influences.flatMap(({ drivers }) => drivers) })
}

export function runsInMembers(execution: Execution, output: RunOutput): TestRun[] {
  const reports = reportsIn(execution, output)
  const apart = execution.lookAlikes.length === 0 ? runsByMember(execution, output) : []
  // Summaries on the other stream, or in a package whose runner is not known, are in no section.
  const summaries = reports.flatMap(({ report }) => closingSummaries(report)).length
  const failedApart = apart.some(({ outcome }) => outcome === 'fail')
  const losesFailure = !failedApart && reports.some(({ assessment }) => assessment.outcome === 'fail')
  if (apart.length > 0 && !losesFailure && apart.filter(({ passed }) => passed !== undefined).length >= summaries)
    return apart
  return reports.map((judged) => runOfAllMembers(judged, execution))
}
