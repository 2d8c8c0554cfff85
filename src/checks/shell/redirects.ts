import type { Redirection } from 'unbash'
import { type Context, pathFrom } from './context.ts'
import type { Sink, Step } from './flow.ts'
import { UNKNOWN } from './scope.ts'
import { expandText } from './words.ts'

const DEVICES = new Map([
  ['/dev/stdout', '1'],
  ['/dev/stderr', '2'],
  ['/dev/null', '-'],
])

export function redirect(
  redirects: readonly Redirection[],
  { out, err, scope, project, source }: Context,
): Pick<Step, 'out' | 'err' | 'opens' | 'input'> {
  const sinks = new Map<string, Sink>([
    ['1', out],
    ['2', err],
  ])
  const opens: Step['opens'] = []
  let input: string | undefined
  for (const each of redirects) {
    if (each.type !== 'Redirect' || each.operator === '<&') {
      const { pos, end } = each.type === 'HereDoc' ? each.body : each
      input = UNKNOWN + source.slice(pos, end)
      continue
    }
    if (!each.target) continue
    const { operator, descriptor } = each
    const target = expandText(each.target, scope, project)
    if (operator === '<') {
      input = pathFrom(scope.cwd, target) ?? UNKNOWN + target
      continue
    }
    const copied = operator === '>&' && /^(?:\d+|-)$/.test(target) ? target : undefined
    const known = copied ?? DEVICES.get(target)
    const sink: Sink = known
      ? (sinks.get(known) ?? { kind: 'lost' })
      : { kind: 'file', path: pathFrom(scope.cwd, target), append: /<>|>>/.test(operator) }
    if (!known && sink.kind === 'file') opens.push(sink.path)
    const both = operator.startsWith('&') || (operator === '>&' && !copied && !descriptor)
    const from =
      descriptor?.type === 'FileDescriptor'
        ? String(descriptor.value)
        : (descriptor?.name ?? (operator === '<>' ? '0' : '1'))
    for (const number of both ? ['1', '2'] : [from]) sinks.set(number, sink)
  }
  return { out: sinks.get('1')!, err: sinks.get('2')!, opens, input }
}
