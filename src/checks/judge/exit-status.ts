import { captures } from '../readers/reader.ts'
import { type Flow, leavesOf, programOf, type Step } from '../shell/flow.ts'
import type { ErrorRecords } from '../shell/powershell/role.ts'
import { isReliable } from '../shell/programs.ts'
import { type World, worldsOf } from '../shell/status.ts'
import { type Status, statusNamed } from '../shell/statuses.ts'
import { printedStatuses, wasNotEchoed } from './echoed.ts'

/** What a line's exit status says about some of its parts. */
export interface Standing {
  result: 'passed' | 'failed' | 'not-run' | 'masked'
  /** The parts' own exit code, where the line hands it on unchanged. */
  code?: number | undefined
  /** It was read from a status that the line printed. */
  printed?: boolean
  /** None of the parts failed, though some may not have run. */
  noneFailed?: boolean
  /** The parts failed if they ran at all. */
  nonePassed?: boolean
}

export interface Ending {
  exitCode: number | null
  /** Undefined unless all of the output was seen. */
  lines: readonly string[] | undefined
  /** Something else in the line could print anything. */
  forgeable: boolean
  /** The programs that complained by name. */
  complaints: ReadonlySet<string> | undefined
  /** Only for a PowerShell line. */
  records?: ErrorRecords | undefined
}

const COMPLAINT =
  /^(?:\S*sh: (?:(?:line )?\d+: )?)?(cd|pushd|popd|source|\.|cat|head|tail|tee|wc|mkdir|rm|touch|sleep|export): |^\S*sh: .*: (?:No such file|Permission denied|Is a dir|Read-only)/

/** A redirect that failed is named `>`. */
export const complaintsIn = (lines: readonly string[]): Set<string> =>
  new Set(captures(lines, COMPLAINT).map((name) => name || '>'))

function mayFailGiven({ complaints }: Ending): (step: Step) => boolean {
  return (step) => {
    // Writing to a pipe fails silently once its reader has gone.
    if (!isReliable(step) || step.out.kind === 'pipe' || complaints?.has(programOf(step)) || complaints?.has('>'))
      return true
    const unheard = !complaints || step.err.kind !== 'shown'
    return unheard && /^(?:cat|mkdir|rm|touch|source|\.)$/.test(programOf(step))
  }
}

function conclude(worlds: World[], needed: number): Standing['result'] {
  if (worlds.length === 0) return 'masked'
  if (worlds.every((world) => world.failed)) return 'failed'
  if (worlds.every((world) => !world.failed && world.passed >= needed)) return 'passed'
  return worlds.every((world) => !world.failed && world.passed === 0) ? 'not-run' : 'masked'
}

/** PowerShell's own printing can fail, or be turned off, and a loop may have no turn. */
function mayStaySilent({ powershell, doubt }: Step, { records }: Ending): boolean {
  return powershell?.kind === 'cmdlet' && (powershell.silent || doubt !== undefined || records?.fromShell === true)
}

/** What one `echo` tells of the parts, by the statuses that it printed or by its absence. */
function toldBy(
  echo: Step,
  steps: readonly Step[],
  needed: number,
  ending: Ending,
  possible: (watch: Step) => World[],
): Standing | undefined {
  const { lines, forgeable } = ending
  if (!lines) return undefined
  const isHeard = !mayStaySilent(echo, ending)
  const missing = isHeard && wasNotEchoed(echo, lines)
  const codes = printedStatuses(echo, lines, { isLast: steps.at(-1) === echo, forgeable })
  if (!codes && !missing) return undefined
  const worlds = possible(echo)
  // A line that was surely printed is among the output, so the only one like it is no forgery.
  const isGenuine = !forgeable || (echo.powershell && isHeard && worlds.every(({ seen }) => seen))
  if (!missing && !isGenuine) return undefined

  const echoed = ({ seen }: World, source: string): Status | undefined => seen && statusNamed(source, seen)
  const agrees = (world: World): boolean =>
    [...(codes ?? [])].every(([source, code]) => {
      const status = echoed(world, source)
      return !status || (status === 'zero') === (code === 0)
    })
  const agreeing = worlds.filter((world) => (missing ? !world.seen : world.seen && agrees(world)))
  const result = conclude(agreeing, needed)
  if (result === 'passed') return { result, printed: true, code: 0 }
  const own = [...(codes ?? [])].find(([source]) => agreeing.every((world) => echoed(world, source) === 'own'))
  return result === 'failed' ? { result, printed: true, code: own?.[1] } : undefined
}

export function standingOf(line: Flow, parts: readonly Flow[], ending: Ending): Standing {
  const { exitCode } = ending
  const question = { targets: new Set(parts), mayFail: mayFailGiven(ending), records: ending.records }
  const possible = (watch?: Step): World[] =>
    worldsOf(line, { ...question, watch }).filter(
      ({ status }) => exitCode === null || (status === 'zero') === (exitCode === 0),
    )
  const worlds = possible()
  const result = conclude(worlds, parts.length)
  if (result === 'passed' && exitCode !== null) return { result, code: 0 }
  if (result === 'failed' && exitCode !== null)
    return { result, code: worlds.every(({ status }) => status === 'own') ? exitCode : undefined }
  if (result === 'not-run') return { result }

  const steps = leavesOf(line)
  for (const echo of steps.filter((step) => programOf(step) === 'echo' && step.out.kind === 'shown').slice(-6)) {
    const told = toldBy(echo, steps, parts.length, ending, possible)
    if (told) return told
  }
  const always = (holds: (world: World) => boolean): boolean => worlds.length > 0 && worlds.every(holds)
  return {
    result: 'masked',
    noneFailed: always((world) => !world.failed),
    nonePassed: always((world) => world.failed || world.passed === 0),
  }
}

/** Whether `step` runs only once all of `earlier` have succeeded. */
export function followsSuccessOf(line: Flow, step: Step, earlier: readonly Step[]): boolean {
  return worldsOf(line, { targets: new Set(earlier), watch: step, mayFail: () => true }).every(
    (world) => !world.seen || (!world.failed && world.passed >= earlier.length),
  )
}

/** Whether `later` runs only once `step` has. */
export function runsBefore(line: Flow, step: Step, later: Step): boolean {
  return worldsOf(line, { targets: new Set([step]), watch: later, mayFail: (each) => !isReliable(each) }).every(
    (world) => !world.seen || world.failed || world.passed > 0,
  )
}

/** Whether `step` is left out once the targets have succeeded, as in `check > log || tail log`. */
export function onlyAfterFailure({ line, targets }: { line: Flow; targets: readonly Flow[] }, step: Step): boolean {
  return worldsOf(line, { targets: new Set(targets), watch: step, mayFail: (each) => !isReliable(each) }).every(
    (world) => !world.seen || world.failed || world.passed === 0,
  )
}
