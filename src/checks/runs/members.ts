// A script that runs in several packages of a monorepo.
import type { TestRun } from '../../domain/test-run.ts'
import { observe, streamsOf } from '../judge/observe.ts'
import { replayIn } from '../judge/replay.ts'
import { closingSummaries } from '../judge/report.ts'
import { visibilityOf } from '../judge/visibility.ts'
import { relativePath } from '../shell/context.ts'
import type { Member, Step } from '../shell/flow.ts'
import type { RunOutput } from '../types.ts'
import { conclude, type Judged } from './conclude.ts'
import { launcherIn } from './launcher.ts'
import { type Execution, isTestRunner, reachedIn } from './plan.ts'
import { onlyInPart, requestOf, select, selectionFrom } from './selection/index.ts'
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

function executionsOf({ flow }: Member, { step, callers, ...rest }: Execution): Execution[] {
  return reachedIn(flow, [...callers, step])
    .filter((reached) => isTestRunner(reached.step))
    .map((reached) => ({ ...rest, ...reached, line: flow, lookAlikes: [] }))
}

/** Each package's part of the output, judged as if the script had run there alone. */
function runsByMember(execution: Execution, output: RunOutput, sections: Map<Member, string[]>): TestRun[] {
  const attempt = attemptAt(execution)
  const { vouched, neighbours } = observe(attempt, output)
  const { filters } = visibilityOf(attempt, execution.step, undefined, output)
  const mayBeForged = !vouched && (neighbours.printer !== undefined || filters.some(({ kind }) => kind !== 'tail'))
  const all = streamsOf(output)
  const mayBeReplayed = filters.length > 0 && replayIn([execution.step], [], [...all.stdout, ...all.stderr], () => true)
  return [...sections].flatMap(([member, lines]) => {
    const stdout = `${lines.join('\n')}\n`
    const own = {
      ...output,
      stdout,
      stderr: '',
      exitCode: vouched ? 0 : null,
      textOnly: !vouched,
      truncated: filters.length > 0,
    }
    const replayed = mayBeReplayed || replayIn([execution.step], [], lines, () => true)
    const runs = executionsOf(member, execution).flatMap((each) => runOfKnownRunner(each, each.step.reader!, own))
    return runs.map((run): TestRun => {
      const launched = { ...run, launcher: run.launcher && launcherIn(member, execution.step, execution.project) }
      if (run.outcome !== 'pass') return launched
      if (replayed)
        return { ...launched, outcome: 'unknown', reason: replayed, replayed, results: [], trustworthy: false }
      return mayBeForged
        ? { ...launched, selection: onlyInPart(run.selection), results: [], trustworthy: false }
        : launched
    })
  })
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
  const sections = linesByMember(streamsOf(output).stdout, execution.step)
  const apart = execution.lookAlikes.length === 0 ? runsByMember(execution, output, sections) : []
  // Summaries on the other stream, or in a package whose runner is not known, are in no section.
  const summaries = reports.flatMap(({ report }) => closingSummaries(report)).length
  const failedApart = apart.some(({ outcome }) => outcome === 'fail')
  const losesFailure = !failedApart && reports.some(({ assessment }) => assessment.outcome === 'fail')
  if (apart.length > 0 && !losesFailure && apart.filter(({ passed }) => passed !== undefined).length >= summaries)
    return apart
  return reports.map((judged) => runOfAllMembers(judged, execution))
}
