import { ExplainedError } from '../domain/reasons/explained-error.ts'
import { reason, type Reason } from '../domain/reasons/reason.ts'
import { nearestName } from '../domain/wording.ts'
import type { Token } from './tokens.ts'
import type { Arguments, OptionKind, Verb } from './verb.ts'

const COMMON_OPTIONS: Record<string, OptionKind> = { json: 'flag', help: 'flag' }
const OPTION = /^--([a-zA-Z][\w-]*)(?:=(.*))?$/s

const invalid = (why: Reason): ExplainedError => new ExplainedError('invalid-input', why)

type Kinds = ReadonlyMap<string, OptionKind>

function kindOf(verb: Verb, kinds: Kinds, name: string): OptionKind {
  const kind = kinds.get(name)
  if (kind) return kind
  const known = [...kinds.keys()].map((each) => `--${each}`)
  throw invalid(reason('no-such-option', { verb: verb.name, option: name, nearest: nearestName(`--${name}`, known) }))
}

/** The word after an option, unless it is an option itself. */
function valueAfter(name: string, next: Token | undefined, kinds: Kinds): string {
  if (next === undefined || kinds.has(OPTION.exec(next.value)?.[1] ?? ''))
    throw invalid(reason('option-needs-value', { option: name }))
  return next.value
}

function sortTokens(verb: Verb, tokens: readonly Token[]): { words: Token[]; given: Map<string, string[]> } {
  const kinds = new Map(Object.entries({ ...COMMON_OPTIONS, ...verb.options }))
  const given = new Map<string, string[]>()
  const words: Token[] = []
  const rest = tokens.toReversed()
  let literal = false
  let inCommand = false

  function takeOption(name: string, inline: string | undefined): void {
    const kind = kindOf(verb, kinds, name)
    if (kind === 'flag' && inline !== undefined) throw invalid(reason('option-takes-no-value', { option: name }))
    if (kind === 'value' && given.has(name)) throw invalid(reason('option-given-twice', { option: name }))
    const value = kind === 'flag' ? '' : (inline ?? valueAfter(name, rest.pop(), kinds))
    given.set(name, [...(given.get(name) ?? []), value])
  }

  function isOurs(name: string): boolean {
    if (!inCommand) return true
    return name === 'json' ? rest.length === 0 : (verb.trailingOptions?.includes(name) ?? false)
  }

  for (let token = rest.pop(); token; token = rest.pop()) {
    const [, name, inline] = OPTION.exec(token.value) ?? []
    if (token.value === '--' && !literal && !inCommand) literal = true
    else if (name !== undefined && !literal && isOurs(name)) takeOption(name, inline)
    else {
      words.push(token)
      inCommand ||= verb.takesCommand?.(words.map(({ value }) => value)) ?? false
    }
  }
  return { words, given }
}

export function parseArguments(verb: Verb, tokens: readonly Token[]): Arguments {
  const { words, given } = sortTokens(verb, tokens)
  const value = (name: string): string | undefined => given.get(name)?.[0]
  return {
    words: words.map((word) => word.value),
    flag: (name) => given.has(name),
    value,
    values: (name) => given.get(name) ?? [],
    count(name) {
      const text = value(name)
      if (text !== undefined && !/^\d{1,15}$/.test(text))
        throw invalid(reason('option-needs-number', { option: name, text }))
      return text === undefined ? undefined : Number(text)
    },
    commandLine(start) {
      const [first, ...rest] = words.slice(start)
      return (rest.length === 0 ? (first?.value ?? '') : [first, ...rest].map((word) => word?.source).join('')).trim()
    },
  }
}
