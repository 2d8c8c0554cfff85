import { reason, type Reason, verbatim } from '../../domain/reasons/reason.ts'
import { pathFrom } from './context.ts'
import { programOf, type Sink, type Step } from './flow.ts'
import { cmdletOf } from './powershell/role.ts'
import { filesWrittenBy, isReadOnly } from './programs.ts'
import { isKnown, readable } from './scope.ts'

export type Filter = { by: Reason } & (
  | { kind: 'head' | 'tail'; lines: number | undefined }
  | { kind: 'select'; keeps(line: string): boolean }
  /** It may print anything. */
  | { kind: 'rewrite' }
)

/** How much of a stream reaches the output of the line. */
export interface View {
  /** Undefined if nothing does. */
  stream?: 'stdout' | 'stderr'
  filters: Filter[]
  /** The steps that carry it. */
  carriers: Step[]
  /** It is read back from a file, which may be an old one unless the step ran. */
  viaFile: boolean
}

function cut(name: 'head' | 'tail', args: string[]): { filter: Filter; files: string[] } {
  const joined = args
    .join('\n')
    .replace(/(^|\n)(-[nc]|--lines|--bytes)\n/g, '$1$2')
    .split('\n')
    .filter(Boolean)
  const options = joined.filter((arg) => arg.startsWith('-'))
  const count = options.length === 0 ? '10' : /^(?:-n?|--lines=?)(\d+)$/.exec(options.join(' '))?.[1]
  // A few bytes may begin in the middle of the summary, after "1 failed,".
  const splits = options.some((option) => /^(?:-c|--bytes)(?!=?\d{4})/.test(option))
  return {
    filter: splits
      ? { by: verbatim(readable(name)), kind: 'rewrite' }
      : { by: verbatim(readable(name)), kind: name, lines: count === undefined ? undefined : Number(count) },
    files: joined.filter((arg) => !arg.startsWith('-')),
  }
}

function grep(name: string, args: string[]): { filter: Filter; files: string[] } {
  const patterns: string[] = []
  const operands: string[] = []
  let letters = name === 'fgrep' ? 'F' : name === 'grep' ? '' : 'E'
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]!
    if (arg === '-e') patterns.push(args[++at] ?? '')
    else if (/^-[ABC]$/.test(arg)) at++
    else if (/^-[ABC]\d+$|^--(?:line-buffered|colou?r=(?:never|auto))?$/.test(arg)) continue
    else if (arg.startsWith('-')) letters += arg.slice(1)
    else operands.push(arg)
  }
  if (patterns.length === 0) patterns.push(operands.shift() ?? '')
  if (/[^EFPiva]/.test(letters)) return { filter: { by: verbatim(readable(name)), kind: 'rewrite' }, files: operands }
  const source = patterns
    .map((pattern) => {
      if (letters.includes('F')) return pattern.replace(/[^\w\s]/g, '\\$&')
      return /[EP]/.test(letters)
        ? pattern
        : pattern.replace(/\\?[|(){}+?]/g, (sign) => (sign.length === 2 ? sign[1]! : `\\${sign}`))
    })
    .join('|')
  const inverted = letters.includes('v')
  // A number would tell one failure from another, and nested repetition could take for ever.
  const plain =
    isKnown(source) && !/\d|\)[*+{]|\[:/.test(source.replaceAll('[0-9]', '')) && source.split(/[*+?]/).length < 6
  const keeps = (line: string): boolean => {
    try {
      return (
        plain &&
        !(inverted && /fail|err/i.test(source)) &&
        new RegExp(source, letters.includes('i') ? 'i' : '').test(line) !== inverted
      )
    } catch {
      return false
    }
  }
  return { filter: { by: verbatim(readable(name)), kind: 'select', keeps }, files: operands }
}

/** What a step does to the text that it reads, and the files that it reads instead of a pipe. */
function asFilter(step: Step): { filter?: Filter; files: string[] } {
  const [name = '', ...args] = step.argv
  if (name === 'tee') return { files: [] }
  if (/^(?:cat|less|more)$/.test(name) && !args.some((arg) => /^-./.test(arg))) return { files: args }
  if (name === 'head' || name === 'tail') return cut(name, args)
  if (/^(?:[ef]?grep|rg)$/.test(name)) return grep(name, args)
  const first = name === 'sed' ? /^-n 1,(\d+)p(?: (\S+))?$/.exec(args.join(' ')) : undefined
  if (first)
    return {
      filter: { by: verbatim(readable(name)), kind: 'head', lines: Number(first[1]) },
      files: first[2] ? [first[2]] : [],
    }
  // No summary is so long that this would shorten it.
  if (name === 'cut' && Number(/^-c ?1?-(\d+)$/.exec(args.join(' '))?.[1]) >= 150) return { files: [] }
  const stripsColour =
    name === 'sed' &&
    /^(?:-[Ere] )?s\/(?:\\x1[bB]|\\033|\\e)\\\[\[0-9;\][*+](?:m|\[[a-zA-Z-]+\])\/\/g$/.test(args.join(' '))
  return stripsColour ? { files: [] } : { filter: { by: verbatim(readable(name)), kind: 'rewrite' }, files: [] }
}

export function filesReadBy(step: Step): (string | undefined)[] {
  const { files } = asFilter(step)
  return files.length > 0 ? files.map((file) => pathFrom(step.cwd, file)) : step.input ? [step.input] : []
}

/** Follows a stream of `from` through pipes, and through a log file that a later one of `steps` prints. */
export function viewOf(from: Step, sink: Sink, steps: readonly Step[]): View {
  const view: View = { filters: [], carriers: [], viaFile: false }
  const readerOf = (path: string | undefined, after: Step): Step | undefined => {
    const later = steps.filter((step) => step.index > after.index)
    const reader =
      path === undefined ? undefined : later.find((step) => !step.background && filesReadBy(step).join() === path)
    const sharesLog = (step: Step): boolean => after.out.kind === 'file' && step.out === after.out
    const altered = later.some(
      (step) =>
        reader &&
        step.index < reader.index &&
        !sharesLog(step) &&
        (!isReadOnly(step) || filesWrittenBy(step).includes(path)),
    )
    return altered ? undefined : reader
  }
  for (let step = from; sink.kind !== 'shown'; sink = step.out) {
    let next: Step | undefined
    if (sink.kind === 'pipe') {
      if (sink.into?.type !== 'step')
        return {
          ...view,
          stream: 'stdout',
          filters: [...view.filters, { by: reason('output-compound-filter'), kind: 'rewrite' }],
        }
      next = filesReadBy(sink.into).length === 0 ? sink.into : undefined
    } else if (sink.kind === 'file' && !sink.append && !step.background) next = readerOf(sink.path, step)
    if (!next && programOf(step) === 'tee' && !step.argv.includes('-a'))
      next = readerOf(filesWrittenBy(step).at(-1), step)
    if (!next || view.carriers.includes(next)) return view
    view.viaFile ||= filesReadBy(next).length > 0
    const { filter } = asFilter(next)
    const cmdlet = cmdletOf(next)
    if (filter) view.filters.push(cmdlet ? { ...filter, by: verbatim(cmdlet) } : filter)
    view.carriers.push((step = next))
  }
  return { ...view, stream: sink.stream }
}

/** It prints only what the pipe before it brings. */
export const onlyPassesOn = (step: Step): boolean =>
  step.pipeline !== undefined && filesReadBy(step).length === 0 && asFilter(step).filter?.kind !== 'rewrite'
