import { captures } from '../readers/reader.ts'
import { type Flow, leavesOf, programOf, type Step } from '../shell/flow.ts'
import type { ErrorRecords } from '../shell/powershell/role.ts'
import { isReliable } from '../shell/programs.ts'
import { isKnown, STATUS_MARK } from '../shell/scope.ts'
import { type Status, type World, worldsOf } from '../shell/status.ts'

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

/** The number that `echo "exit: $?"` printed, if exactly one line can be its. */
function printedBy(step: Step, steps: readonly Step[], lines: readonly string[]): number | undefined {
  const [before = '', , after = '', ...more] = step.argv.slice(1).join(' ').split(STATUS_MARK)
  if (more.length > 0 || !isKnown(before + after) || before.startsWith('-e') || before.startsWith('-n'))
    return undefined
  // A bare number could be anyone's, unless it is the last word.
  const candidates = before + after !== '' ? lines : steps.at(-1) === step ? lines.filter(Boolean).slice(-1) : []
  const numbers = candidates
    .filter((line) => line.startsWith(before) && line.endsWith(after.trimEnd()))
    .map((line) => line.slice(before.length, line.length - after.trimEnd().length))
    .filter((text) => /^\d{1,3}$/.test(text))
  return numbers.length === 1 ? Number(numbers[0]) : undefined
}

/** The status that an `echo` printed, by the mark that stands for it in its text. */
function echoedStatus({ seen }: World, source: string | undefined): Status | undefined {
  if (source === 'last' || source === 'first') return seen?.[source]
  return source && seen?.saved?.by === source ? seen.saved.status : undefined
}

/** Words that are there could be anyone's. Words that are missing, as in `|| echo FAILED`, were not echoed. */
const wasNotEchoed = (text: string, lines: readonly string[]): boolean =>
  isKnown(text) && /^[^-\\*?[\p{Cc}][^\\*?[\p{Cc}]{0,200}$/u.test(text) && lines.every((line) => !line.includes(text))

/** What one `echo` tells of the parts, by the status that it printed or by its absence. */
function toldBy(
  echo: Step,
  steps: readonly Step[],
  needed: number,
  { lines, forgeable }: Ending,
  possible: (watch: Step) => World[],
): Standing | undefined {
  if (!lines) return undefined
  const text = echo.argv.slice(1).join(' ').trim()
  const source = STATUS_MARK.exec(text)?.[1]
  const code = source && !forgeable ? printedBy(echo, steps, lines) : undefined
  const missing = wasNotEchoed(text, lines)
  if (code === undefined && !missing) return undefined
  const agreeing = possible(echo).filter((world) => {
    const status = echoedStatus(world, source)
    return missing ? !world.seen : world.seen && (!status || (status === 'zero') === (code === 0))
  })
  const result = conclude(agreeing, needed)
  if (result === 'passed') return { result, printed: true, code: 0 }
  const isOwn = agreeing.every((world) => echoedStatus(world, source) === 'own')
  return result === 'failed' ? { result, printed: true, code: isOwn ? code : undefined } : undefined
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
