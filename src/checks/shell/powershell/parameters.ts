import { literalOf, plainText, type Value } from './syntax.ts'

/** A cmdlet's arguments by the full, lower-case names of its parameters. A switch has an empty text. */
export type Bound = ReadonlyMap<string, Value>

export interface Signature {
  /** In the order in which they take arguments without a name. */
  positional?: string
  named?: string
  switches?: string
  /** Its one positional parameter takes every argument without a name, as a list. */
  gathers?: boolean
}

const COMMON: Signature = { named: 'erroraction warningaction', switches: 'verbose' }
const ALIASES: Record<string, string> = { ea: 'erroraction', wa: 'warningaction', literalpath: 'path', lp: 'path' }

const namesIn = (...lists: (string | undefined)[]): string[] => lists.join(' ').split(' ').filter(Boolean)

/** A name may be cut short wherever that leaves no doubt. */
function fullName(typed: string, names: readonly string[]): string | undefined {
  const name = ALIASES[typed] ?? typed
  const candidates = names.includes(name) ? [name] : names.filter((each) => each.startsWith(name))
  return candidates.length === 1 ? candidates[0] : undefined
}

/** Undefined where an argument does not fit the signature, which holds only what is understood. */
export function bind(args: readonly Value[], signature: Signature): Bound | undefined {
  const switches = namesIn(signature.switches, COMMON.switches)
  const names = [...namesIn(signature.positional, signature.named, COMMON.named), ...switches]
  const bound = new Map<string, Value>()
  const unnamed: Value[] = []
  for (const rest = [...args]; rest.length > 0;) {
    const arg = rest.shift()!
    const word = arg.type === 'text' && arg.bare ? arg.parts.map((part) => (typeof part === 'string' ? part : '$')) : []
    const [, typed, attached] = /^-([a-z]\w*)(?::(.+))?$/i.exec(word.join('')) ?? []
    if (typed === undefined) {
      unnamed.push(arg)
      continue
    }
    const name = fullName(typed.toLowerCase(), names)
    if (name === undefined || (attached && literalOf(arg) === undefined)) return undefined
    const value = switches.includes(name) || attached ? plainText(attached ?? '') : rest.shift()
    if (!value) return undefined
    bound.set(name, value)
  }
  const open = namesIn(signature.positional).filter((name) => !bound.has(name))
  if (signature.gathers && unnamed.length > 1)
    unnamed.push({ type: 'operation', operands: unnamed.splice(0), operators: [','] })
  if (unnamed.length > open.length) return undefined
  unnamed.forEach((value, at) => bound.set(open[at]!, value))
  return bound
}
