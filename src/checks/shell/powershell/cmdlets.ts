// Each cmdlet that is understood, as the Unix command that does the same to text and files.
import { pathFrom } from '../context.ts'
import type { Sink } from '../flow.ts'
import { assign, isKnown, UNKNOWN } from '../scope.ts'
import { bind, type Bound, type Signature } from './parameters.ts'
import { asPath, type Place } from './place.ts'
import { literalOf, onlyStage, unbracketed, type Value } from './syntax.ts'
import { outputHeldBy, outputVariable, textOf, textsOf, untidied, variableKey } from './values.ts'

export interface Equivalent {
  argv: string[]
  out?: Sink
}

interface Call {
  args: Bound
  /** A pipe leads into it. */
  piped: boolean
  place: Place
}

interface Cmdlet extends Signature {
  /** Its name, then its aliases. */
  names: string
  like(call: Call): Equivalent | string[] | undefined
  /** What it is like where its arguments are not understood. Without this, it may do anything. */
  otherwise?: string[]
}

/** It writes nothing, and may print anything. */
const PRINTER = ['tr']
/** It writes nothing, and prints only names and numbers. */
export const REPORTER = ['ls']
const PASSES_ON = ['cat']

const always = (argv: string[]): Pick<Cmdlet, 'like' | 'otherwise'> => ({ like: () => argv, otherwise: argv })

function pathsIn({ args, place }: Call, name = 'path'): string[] {
  const value = args.get(name)
  return value ? textsOf(value, place).map((text) => asPath(text, place)) : []
}

const countIn = ({ args, place }: Call, name: string): string => textOf(args.get(name)!, place)

function changesFolder(builtin: string): Omit<Cmdlet, 'names'> {
  return {
    positional: 'path',
    like: (call) => [builtin, pathsIn(call)[0] ?? (builtin === 'pushd' && !call.piped ? '.' : UNKNOWN)],
    otherwise: [builtin, UNKNOWN],
  }
}

function writesFile(call: Call, append: boolean, name = 'path'): Equivalent {
  const [path = UNKNOWN, ...more] = pathsIn(call, name)
  const file = more.length > 0 || /[*?]/.test(path) ? undefined : pathFrom(call.place.scope.cwd, path)
  const held = call.args.has('value') ? outputHeldBy(call.args.get('value')!, call.place) : undefined
  const passesOn = call.piped && !call.args.has('value')
  const argv = passesOn ? PASSES_ON : PRINTER
  return { argv: held ? ['cat', held] : argv, out: { kind: 'file', path: file, append } }
}

function printing({ args, piped, place }: Call, between: string): string[] {
  const value = args.get('object')
  if (!value) return piped ? PASSES_ON : ['echo']
  const held = outputHeldBy(value, place)
  return held ? ['cat', held] : ['echo', textsOf(value, place).join(between)]
}

function selecting(call: Call): string[] | undefined {
  const given = [...call.args.keys()].join()
  if (given === 'last') return ['tail', '-n', countIn(call, 'last')]
  if (given === 'skip') return ['tail', '-n', `+${countIn(call, 'skip')}`]
  if (given === 'first') return ['head', '-n', countIn(call, 'first')]
  return given === 'expandproperty' && /^line$/i.test(countIn(call, given)) ? PASSES_ON : undefined
}

function teeing(call: Call): string[] {
  const { args, place } = call
  if (!args.has('variable'))
    return ['tee', ...(args.has('append') ? ['-a'] : []), ...pathsIn(call, 'filepath'), ...pathsIn(call)]
  const { path, value } = outputVariable(place)
  assign(place.scope, variableKey(countIn(call, 'variable')), value)
  return ['tee', path]
}

function reading(call: Call): string[] {
  const cut = ['tail', 'last', 'totalcount', 'head', 'first'].find((name) => call.args.has(name))
  const paths = call.args.has('path') ? pathsIn(call) : [UNKNOWN]
  if (!cut) return ['cat', ...paths]
  return [cut === 'tail' || cut === 'last' ? 'tail' : 'head', '-n', countIn(call, cut), ...paths]
}

function searching(call: Call): string[] | undefined {
  const { args, place } = call
  const patterns = args.get('pattern')
  if (!patterns || call.piped === args.has('path')) return undefined
  const letters = [
    args.has('simplematch') ? 'F' : 'E',
    args.has('casesensitive') ? '' : 'i',
    args.has('notmatch') ? 'v' : '',
    // A match in a file is printed behind the file's name.
    call.piped ? '' : 'H',
  ]
  return [
    'grep',
    `-${letters.join('')}`,
    ...textsOf(patterns, place).flatMap((pattern) => ['-e', pattern]),
    ...pathsIn(call),
  ]
}

function blockValue(block: Value | undefined): Value | undefined {
  const stage = block?.type === 'block' ? onlyStage(block.body) : undefined
  if (stage?.type !== 'command') return stage && unbracketed(stage.value)
  const prints = /^(?:write-(?:output|host)|echo)$/i.test(literalOf(stage.name) ?? '') && stage.args.length === 1
  return prints ? stage.args[0] : undefined
}

/** `$_`, `"$_"`, `$_.ToString()` and `$_.Line` are each the line that came in. */
function isEachLine(value: Value | undefined): boolean {
  const inner = value && untidied(value)
  if (inner?.type === 'member') return /^line$/i.test(inner.name) && isEachLine(inner.of)
  if (inner?.type !== 'text') return inner?.type === 'variable' && /^(?:_|psitem)$/i.test(inner.name)
  return inner.parts.length === 1 && typeof inner.parts[0] !== 'string' && isEachLine(inner.parts[0])
}

function filtering({ args, place }: Call): string[] | undefined {
  const test = blockValue(args.get('filterscript'))
  if (test?.type !== 'operation' || !isEachLine(test.operands[0])) return undefined
  const letters = { '-match': '-Ei', '-notmatch': '-Eiv' }[test.operators.join()]
  return letters ? ['grep', letters, '-e', textOf(test.operands[1]!, place)] : undefined
}

function removing(call: Call): string[] | undefined {
  const names = pathsIn(call).map((path) => /^\uE000(env:)\/?(\w+)$/i.exec(path)?.slice(1).join(''))
  if (names.length > 0 && names.every((name) => name !== undefined)) return ['unset', ...names.map(variableKey)]
  return call.piped ? undefined : ['rm', '-rf', ...pathsIn(call)]
}

function creating(call: Call): string[] | undefined {
  const kind = ['itemtype', 'type'].find((name) => call.args.has(name))
  return kind && /^d/i.test(countIn(call, kind)) && pathsIn(call).every(isKnown)
    ? ['mkdir', ...pathsIn(call)]
    : undefined
}

function transfers(program: string): Omit<Cmdlet, 'names'> {
  const like = (call: Call): string[] | undefined =>
    call.args.has('destination') && !call.piped
      ? [program, ...pathsIn(call), ...pathsIn(call, 'destination')]
      : undefined
  return { positional: 'path destination', switches: 'force recurse', like }
}

const WRITING: Signature = { named: 'encoding width', switches: 'append force nonewline' }

const CMDLETS: Cmdlet[] = [
  { names: 'set-location cd chdir sl', ...changesFolder('cd') },
  { names: 'push-location pushd', ...changesFolder('pushd') },
  { names: 'pop-location popd', like: () => ['popd'], otherwise: ['cd', UNKNOWN] },
  {
    names: 'write-output echo write',
    gathers: true,
    positional: 'object',
    like: (call) => printing(call, '\n'),
    otherwise: PRINTER,
  },
  {
    names: 'write-host out-host out-default oh',
    positional: 'object',
    gathers: true,
    named: 'foregroundcolor backgroundcolor',
    like: (call) => ({ argv: printing(call, ' '), out: call.place.console }),
    otherwise: PRINTER,
  },
  {
    names: 'out-string',
    named: 'width',
    switches: 'stream',
    like: ({ piped }) => (piped ? PASSES_ON : undefined),
    otherwise: PRINTER,
  },
  { names: 'out-null', like: () => ({ argv: PASSES_ON, out: { kind: 'lost' } }) },
  { names: 'select-object select', named: 'first last skip expandproperty', like: selecting, otherwise: PRINTER },
  {
    names: 'select-string sls',
    positional: 'pattern path',
    named: 'encoding',
    switches: 'simplematch casesensitive notmatch allmatches noemphasis raw',
    like: searching,
    otherwise: PRINTER,
  },
  { names: 'where-object where ?', positional: 'filterscript', like: filtering, otherwise: PRINTER },
  {
    names: 'foreach-object foreach %',
    positional: 'process',
    like({ args }) {
      const process = args.get('process')
      if (isEachLine(blockValue(process)) || /^(?:line|tostring)$/i.test(literalOf(process) ?? '')) return PASSES_ON
      // Anything but a block is the name of a member, which may be a method such as Delete.
      return process?.type === 'block' ? PRINTER : undefined
    },
  },
  {
    names: 'tee-object tee',
    positional: 'filepath',
    named: 'path variable encoding',
    switches: 'append',
    like: teeing,
  },
  {
    names: 'out-file',
    ...WRITING,
    positional: 'filepath',
    like: (call) => writesFile(call, call.args.has('append'), 'filepath'),
  },
  { names: 'set-content', ...WRITING, positional: 'path value', like: (call) => writesFile(call, false) },
  { names: 'add-content ac', ...WRITING, positional: 'path value', like: (call) => writesFile(call, true) },
  {
    names: 'get-content gc cat type',
    positional: 'path',
    named: 'tail last totalcount head first encoding',
    switches: 'raw force',
    like: reading,
    otherwise: PRINTER,
  },
  { names: 'remove-item rm del erase rd rmdir ri', positional: 'path', switches: 'force recurse', like: removing },
  { names: 'new-item ni', positional: 'path', named: 'itemtype type', switches: 'force', like: creating },
  { names: 'mkdir md', positional: 'path', switches: 'force', like: (call) => ['mkdir', ...pathsIn(call)] },
  { names: 'copy-item copy cp cpi', ...transfers('cp') },
  { names: 'move-item move mv mi', ...transfers('mv') },
  { names: 'stop-process spps', ...always(['kill']) },
  { names: 'start-sleep sleep set-executionpolicy set-strictmode clear-host cls write-progress', ...always([':']) },
  {
    names:
      'get-childitem gci dir ls get-item gi get-location gl pwd test-path resolve-path get-command gcm get-date ' +
      'get-process gps get-filehash get-executionpolicy measure-object measure new-temporaryfile',
    ...always(REPORTER),
  },
  {
    names:
      'sort-object sort group-object format-table ft format-list fl format-hex convertto-json convertfrom-json ' +
      'compare-object get-member get-unique import-csv join-path split-path write-warning write-verbose write-error',
    ...always(PRINTER),
  },
]

const BY_NAME = new Map(CMDLETS.flatMap((cmdlet) => cmdlet.names.split(' ').map((name) => [name, cmdlet] as const)))

/** Off Windows, these are no aliases but the system's programs. */
const UNIX_PROGRAMS = /^(?:cat|cp|ls|mkdir|mv|rm|rmdir|sleep|sort|tee|write)$/

export const isCmdlet = (name: string, onWindows: boolean): boolean =>
  BY_NAME.has(name) && (onWindows || !UNIX_PROGRAMS.test(name))

/** Undefined where it may do anything. */
export function equivalentOf(name: string, given: Value[], piped: boolean, place: Place): Equivalent | undefined {
  const cmdlet = BY_NAME.get(name)!
  const args = bind(given, cmdlet)
  const found = (args && cmdlet.like({ args, piped, place })) ?? cmdlet.otherwise
  return Array.isArray(found) ? { argv: found } : found
}
