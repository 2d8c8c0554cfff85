import { CHECK_LIMITS } from '../../../domain/limits.ts'
import { pathFrom } from '../context.ts'
import { type Flow, listOf, programOf, type Sink, type Step, stepsOf } from '../flow.ts'
import { commandFlow, hasParameter, inPlace, type Setting } from './command.ts'
import { blocksIn, evaluation, onlyRunsCmdlets } from './nested.ts'
import { asPath, bookkeeping, isSilenced, type Place, stepLike } from './place.ts'
import { type Cut, UNSETTLED } from './role.ts'
import { literalOf, type Pipeline, type Redirect, type Stage, type Value } from './syntax.ts'
import { lastLinesOf, outputHeldBy, textOf, textsOf, untidied } from './values.ts'

function redirected(redirects: readonly Redirect[], place: Place): { place: Place; opens: Step['opens'] } {
  const opens: Step['opens'] = []
  const sinks = new Map<string, Sink>()
  for (const { stream, append, target } of redirects) {
    if (!target) continue
    const text = textOf(target, place)
    const isLost = text === '' || text === '/dev/null'
    const path = isLost ? undefined : pathFrom(place.scope.cwd, asPath(text, place))
    if (!isLost) opens.push(path)
    sinks.set(stream, isLost ? { kind: 'lost' } : { kind: 'file', path, append })
  }
  // Unlike in bash, the order of redirects does not matter.
  const out = sinks.get('1') ?? sinks.get('*') ?? place.out
  const sinkOf = (stream: string, unchanged: Sink): Sink => {
    const isMerged = redirects.some((each) => !each.target && (each.stream === stream || each.stream === '*'))
    return isMerged ? out : (sinks.get(stream) ?? sinks.get('*') ?? unchanged)
  }
  return { place: { ...place, out, err: sinkOf('2', place.err), console: sinkOf('6', place.console) }, opens }
}

/** It stops the commands before it once it has enough. */
function cutsShort(stage: Stage): boolean {
  if (stage.type !== 'command') return false
  return /^select(?:-object)?$/i.test(literalOf(stage.name) ?? '') && hasParameter(stage, /^-(?:f|ind)/i)
}

const isNamed = (stage: Stage | undefined, names: RegExp): boolean =>
  stage?.type === 'command' && names.test(literalOf(stage.name) ?? '')

/** It lets no blank line through, though PowerShell puts some around its matches. */
function keepsOnlyText(stage: Stage | undefined): boolean {
  if (stage?.type !== 'command' || !isNamed(stage, /^(?:select-string|sls)$/i)) return false
  const words = stage.args.map(literalOf).filter((word) => !/^-pattern$/i.test(word ?? ''))
  const eachNeedsLetter = /^(?:\^?[\p{L}× ]*[\p{L}×][^|?*{(]*(?:\||$))+$/u
  return words.length === 1 && eachNeedsLetter.test(words[0] ?? '') && !words[0]!.endsWith('|')
}

/** When these stages can have stopped what feeds them. With 0 lines where the output does not tell. */
function cutBy(later: readonly Stage[], { out }: Place): Cut | undefined {
  const at = later.findIndex(cutsShort)
  const cutter = later[at]
  if (cutter?.type !== 'command') return undefined
  const rest = later.slice(at)
  const handsAllOn = rest.slice(1).every((stage) => isNamed(stage, /^out-(?:string|host)$/i))
  const isShown = handsAllOn && rest.every(({ redirects }) => redirects.length === 0) && out.kind === 'shown'
  const count = /^-first (\d+)$/i.exec(cutter.args.map(literalOf).join(' '))?.[1]
  return { lines: isShown ? Number(count ?? 0) : 0, onlyText: keepsOnlyText(later[at - 1]) }
}

const discards = (stage: Stage | undefined): boolean => isNamed(stage, /^out-null$/i)

function valueFlow(value: Value, place: Place): Flow {
  const held = outputHeldBy(value, place)
  const last = lastLinesOf(value)
  const cutFrom = last && outputHeldBy(last.of, place)
  let argv = held ? ['cat', held] : ['echo', textsOf(value, place).join('\n')]
  if (cutFrom) argv = ['tail', '-n', last.count, cutFrom]
  return stepLike(argv, { kind: 'cmdlet', silent: isSilenced(place) }, place)
}

/** The commands in brackets that are all of a stage, as in `(npm test) | Out-String`. */
function bracketedCommands(stage: Stage): Extract<Value, { type: 'group' }> | undefined {
  const inner = stage.type === 'value' ? untidied(stage.value) : undefined
  return inner?.type === 'group' ? inner : undefined
}

function valuesOf(stage: Stage): Value[] {
  const targets = stage.redirects.flatMap(({ target }) => target ?? [])
  if (stage.type === 'command') return [stage.name, ...stage.args, ...targets]
  return bracketedCommands(stage) ? targets : [untidied(stage.value), ...targets]
}

function stageFlow(stage: Stage, surroundings: Omit<Setting, 'redirectsStderr'>, outer: Place): Flow {
  const { place, opens } = redirected(stage.redirects, outer)
  const setting = { ...surroundings, redirectsStderr: place.err !== outer.err }
  const group = bracketedCommands(stage)
  let flow: Flow
  if (stage.type === 'command') flow = commandFlow(stage, setting, place)
  else flow = group ? inPlace(group.body, setting, place) : valueFlow(stage.value, place)
  const opener = flow.type === 'step' ? [flow] : stepsOf(flow)
  for (const step of opener) step.opens.push(...opens)
  return flow
}

const isCmdletLike = (flow: Flow | undefined, programs: RegExp): boolean =>
  flow?.type === 'step' && flow.powershell?.kind === 'cmdlet' && programs.test(programOf(flow))

const isNestedShell = (step: Step): boolean => step.body !== undefined && /^(?:pwsh|powershell)$/.test(programOf(step))

export function pipelineFlow({ stages }: Pipeline, outer: Place): Flow {
  if (stages.length > CHECK_LIMITS.commands) throw new RangeError('too many commands')
  const before = evaluation(stages.flatMap(valuesOf), outer)
  const place = stages.length > 1 ? { ...outer, pipeline: outer.pipeline ?? {} } : outer
  const parts: Flow[] = []
  const blocks: Flow[] = []
  let feed: Extract<Sink, { kind: 'pipe' }> | undefined
  for (const [at, stage] of stages.entries()) {
    const next = at < stages.length - 1 ? { kind: 'pipe' as const } : undefined
    const listed = isCmdletLike(parts.at(-1), /^ls$/)
    const setting = { piped: at > 0, listed, cutAt: cutBy(stages.slice(at + 1), outer), silenced: isSilenced(outer) }
    const flow = stageFlow(stage, setting, {
      ...place,
      out: discards(stages[at + 1]) ? { kind: 'lost' } : (next ?? place.out),
    })
    // A block has been followed already, or only hands lines on.
    const isUnderstood = flow.type !== 'step' || isNestedShell(flow) || isCmdletLike(flow, /^(?:cat|grep)$/)
    if (stage.type === 'command' && !isUnderstood) blocks.push(...blocksIn(stage.args, place))
    if (feed) feed.into = flow
    feed = next
    parts.push(flow)
  }
  const whole: Flow = parts.length > 1 ? { type: 'pipe', parts, pipefail: true, errexit: false } : parts[0]!
  // A program or an `exit` in a block has the last word on the status, and so has one in an argument.
  const unsettled = before.every(onlyRunsCmdlets) ? [] : [bookkeeping(UNSETTLED, place)]
  const isLoop = (flow: Flow): boolean => flow.type === 'loop'
  return listOf([...before, ...blocks.filter((block) => !isLoop(block)), whole, ...blocks.filter(isLoop), ...unsettled])
}
