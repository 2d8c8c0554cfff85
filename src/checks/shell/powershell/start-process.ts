import { pathFrom } from '../context.ts'
import type { Flow, Sink } from '../flow.ts'
import { copyScope, isKnown, UNKNOWN } from '../scope.ts'
import { bind, type Signature } from './parameters.ts'
import { asPath, isSilenced, type Place } from './place.ts'
import { programNamed, programStep } from './programs.ts'
import { type Command, literalOf } from './syntax.ts'
import { processValue, textOf, textsOf } from './values.ts'

const START_PROCESS: Signature = {
  positional: 'filepath argumentlist',
  named: 'workingdirectory redirectstandardoutput redirectstandarderror windowstyle',
  switches: 'wait nonewwindow passthru',
}

/** `Start-Process -Wait`, and the value that it gives. Undefined for any other command. */
export function startedProcess(
  { name, args, redirects }: Command,
  place: Place,
): { flow: Flow; text: string } | undefined {
  const typed = literalOf(name)?.toLowerCase() ?? ''
  const isCmdlet = /^(?:start-process|saps|start)$/.test(typed) && !place.scope.functions.has(typed)
  const given = isCmdlet && redirects.length === 0 ? bind(args, START_PROCESS) : undefined
  if (!given?.has('filepath') || given.get('wait') === undefined || literalOf(given.get('wait')) !== '')
    return undefined
  // The arguments are joined, and the program splits them again.
  const words = given.has('argumentlist') ? textsOf(given.get('argumentlist')!, place).join(' ') : ''
  if (/["']/.test(words) || ![...given.values()].flatMap((value) => textsOf(value, place)).every(isKnown))
    return undefined

  const pathOf = (parameter: string): string | undefined =>
    given.has(parameter) ? pathFrom(place.scope.cwd, asPath(textOf(given.get(parameter)!, place), place)) : undefined
  // The program prints past any pipe, and in a window of its own unless that is turned off.
  const isShown = given.has('nonewwindow') && place.console.kind === 'shown' && place.err.kind === 'shown'
  const sinkOf = (parameter: string, stream: 'stdout' | 'stderr'): Sink => {
    if (given.has(parameter)) return { kind: 'file', path: pathOf(parameter), append: false }
    return isShown ? { kind: 'shown', stream } : { kind: 'lost' }
  }
  const [out, err] = [sinkOf('redirectstandardoutput', 'stdout'), sinkOf('redirectstandarderror', 'stderr')]
  const scope = {
    ...copyScope(place.scope),
    cwd: given.has('workingdirectory') ? pathOf('workingdirectory') : place.scope.cwd,
  }
  const keptAs = `code${place.tally.steps}`
  const role = {
    kind: 'program',
    slot: place.slot,
    silent: isSilenced(place),
    cutAt: undefined,
    stderrRecords: 'none',
    keptAs,
  } as const
  const program = programNamed(textOf(given.get('filepath')!, place))
  const flow = programStep(program, words.split(' ').filter(Boolean), role, { ...place, scope, out, err })
  flow.opens.push(...[out, err].flatMap((sink) => (sink.kind === 'file' ? [sink.path] : [])))
  return { flow, text: literalOf(given.get('passthru')) === '' ? processValue(keptAs) : UNKNOWN }
}
