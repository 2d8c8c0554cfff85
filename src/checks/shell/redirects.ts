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

type FileRedirect = Extract<Redirection, { type: 'Redirect' }>

const copiesDescriptor = ({ operator }: FileRedirect, target: string): boolean =>
  operator === '>&' && /^(?:\d+|-)$/.test(target)

/** The descriptors that a redirect changes. */
function descriptorsOf(each: FileRedirect, target: string): string[] {
  const { operator, descriptor } = each
  if (operator.startsWith('&') || (operator === '>&' && !descriptor && !copiesDescriptor(each, target)))
    return ['1', '2']
  if (!descriptor) return [operator === '<>' ? '0' : '1']
  return [descriptor.type === 'FileDescriptor' ? String(descriptor.value) : descriptor.name]
}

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

  function sinkOf(each: FileRedirect, target: string): Sink {
    const copied = copiesDescriptor(each, target) ? target : DEVICES.get(target)
    if (copied) return sinks.get(copied) ?? { kind: 'lost' }
    const path = pathFrom(scope.cwd, target)
    opens.push(path)
    return { kind: 'file', path, append: /<>|>>/.test(each.operator) }
  }

  for (const each of redirects) {
    if (each.type !== 'Redirect' || each.operator === '<&') {
      const { pos, end } = each.type === 'HereDoc' ? each.body : each
      input = UNKNOWN + source.slice(pos, end)
    } else if (each.target) {
      const target = expandText(each.target, scope, project)
      const sink = each.operator === '<' ? undefined : sinkOf(each, target)
      if (sink) for (const number of descriptorsOf(each, target)) sinks.set(number, sink)
      else input = pathFrom(scope.cwd, target) ?? UNKNOWN + target
    }
  }
  return { out: sinks.get('1')!, err: sinks.get('2')!, opens, input }
}
