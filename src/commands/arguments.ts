import { LedgerError } from '../domain/errors.ts'
import { didYouMean } from '../domain/wording.ts'
import type { Token } from './tokens.ts'
import type { Arguments, OptionKind, Verb } from './verb.ts'

const COMMON_OPTIONS: Record<string, OptionKind> = { json: 'flag', help: 'flag' }
const OPTION = /^--([a-zA-Z][\w-]*)(?:=(.*))?$/s

const invalid = (message: string): LedgerError => new LedgerError('invalid-input', message)

export function parseArguments(verb: Verb, tokens: readonly Token[]): Arguments {
  const kinds = new Map(Object.entries({ ...COMMON_OPTIONS, ...verb.options }))
  const given = new Map<string, string[]>()
  const words: Token[] = []
  let literal = false
  let inCommand = false

  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token
    const [, name, inline] = OPTION.exec(token.value) ?? []
    const stillOurs = name === 'json' ? index === tokens.length - 1 : verb.trailingOptions?.includes(name ?? '')
    if (token.value === '--' && !literal && !inCommand) literal = true
    else if (name === undefined || literal || (inCommand && !stillOurs)) {
      words.push(token)
      inCommand ||= verb.takesCommand?.(words.map(({ value }) => value)) ?? false
    } else {
      const kind = kinds.get(name)
      if (!kind)
        throw invalid(
          `${verb.name} has no option --${name}.${didYouMean(
            `--${name}`,
            [...kinds.keys()].map((known) => `--${known}`),
          )}`,
        )
      if (kind === 'flag' && inline !== undefined) throw invalid(`--${name} takes no value.`)
      if (kind === 'value' && given.has(name)) throw invalid(`--${name} is given twice.`)
      const value = kind === 'flag' ? '' : (inline ?? tokens[++index]?.value)
      if (value === undefined || (inline === undefined && kinds.has(OPTION.exec(value)?.[1] ?? '')))
        throw invalid(`--${name} needs a value.`)
      given.set(name, [...(given.get(name) ?? []), value])
    }
  }

  const value = (name: string): string | undefined => given.get(name)?.[0]
  return {
    words: words.map((word) => word.value),
    flag: (name) => given.has(name),
    value,
    values: (name) => given.get(name) ?? [],
    count(name) {
      const text = value(name)
      if (text !== undefined && !/^\d{1,15}$/.test(text))
        throw invalid(`--${name} takes a whole number, not "${text}".`)
      return text === undefined ? undefined : Number(text)
    },
    commandLine(start) {
      const [first, ...rest] = words.slice(start)
      return (rest.length === 0 ? (first?.value ?? '') : [first, ...rest].map((word) => word?.source).join('')).trim()
    },
  }
}
