import { toLedgerError, type LedgerError } from '../domain/errors.ts'
import { ExplainedError } from '../domain/reasons/explained-error.ts'
import { reason } from '../domain/reasons/reason.ts'
import { redactSecrets } from '../domain/redaction.ts'
import { nearestName, oneLine, printable } from '../domain/wording.ts'
import { parseArguments } from './arguments.ts'
import type { Token } from './tokens.ts'
import { commandName, type Call, type Reply, type Verb, type VerbGroup } from './verb.ts'

const ERROR_EXIT_CODE = 3

export interface Answer {
  output: string
  exitCode: number
  isError: boolean
  isJson: boolean
  /** What a page shows in place of the output. */
  card?: Reply['card']
  error?: LedgerError
}

function help(group: VerbGroup, prefix: string, verb?: Verb): Reply {
  const usage = ({ name, usage: rest }: Verb): string => `${prefix} ${name} ${rest}`.trim()
  const lines = verb
    ? [usage(verb), verb.summary, ...(verb.details ? ['', verb.details] : [])]
    : [
        group.summary,
        ...group.verbs.map((each) => `  ${each.name.padEnd(16)}${each.summary}`),
        `\`${prefix} help VERB\` explains one. Every verb takes --json, and ids may be shortened.`,
      ]
  const verbs = (verb ? [verb] : group.verbs).map((each) => ({
    name: each.name,
    usage: usage(each),
    summary: each.summary,
  }))
  return {
    text: lines.join('\n'),
    json: verbs,
    card: { kind: 'help', group: group.name, verbs, details: verb?.details },
  }
}

function verbNamed(group: VerbGroup, name: string, prefix: string): Verb {
  const verb = group.verbs.find((each) => each.name === name)
  if (verb) return verb
  const nearest = nearestName(name, ['help', ...group.verbs.map((each) => each.name)])
  throw new ExplainedError(
    'invalid-input',
    reason('no-such-verb', { verb: oneLine(name, 60), nearest, command: prefix }),
  )
}

function requireWordCount(verb: Verb, words: readonly string[], prefix: string): void {
  const [least, most] = verb.words ?? [0, 0]
  const usage = `${prefix} ${verb.name} ${verb.usage}`.trim()
  if (words.length < least)
    throw new ExplainedError('invalid-input', reason('too-few-words', { verb: verb.name, usage }))
  if (words.length > most)
    throw new ExplainedError('invalid-input', reason('too-many-words', { word: oneLine(words[most] ?? '', 60), usage }))
}

const HELP = ['help', '--help', '-h']

function splitVerb(group: VerbGroup, tokens: readonly Token[]): { name: string; rest: Token[] } {
  const start = tokens[0]?.value === '--json' ? 1 : 0
  return { name: tokens[start]?.value ?? group.defaultVerb, rest: tokens.toSpliced(start, 1) }
}

/** Undefined for a word that is no verb: it could be anything, a secret too. */
export function verbIn(group: VerbGroup, tokens: readonly Token[]): string | undefined {
  const { name } = splitVerb(group, tokens)
  return HELP.includes(name) ? 'help' : group.verbs.find((verb) => verb.name === name)?.name
}

/** Runs one command and renders its reply or its error. Never throws. */
export async function dispatch(group: VerbGroup, tokens: readonly Token[], call: Call): Promise<Answer> {
  const prefix = commandName(group.name, call.surface)
  let isJson = tokens.some(({ value }) => value === '--json')

  async function run(): Promise<Reply> {
    const { name, rest } = splitVerb(group, tokens)
    if (HELP.includes(name)) {
      const topic = rest.find(({ value }) => value !== '--json')?.value
      return help(group, prefix, topic === undefined ? undefined : verbNamed(group, topic, prefix))
    }
    const verb = verbNamed(group, name, prefix)
    const args = parseArguments(verb, rest)
    isJson = args.flag('json')
    if (args.flag('help')) return help(group, prefix, verb)
    requireWordCount(verb, args.words, prefix)
    if (verb.personOnly) call.requirePerson(verb.name)
    return verb.run(args, call)
  }

  try {
    const { text, json, card, exitCode = 0 } = await run()
    return { output: isJson ? JSON.stringify(json, null, 2) : printable(text), exitCode, isError: false, isJson, card }
  } catch (caught) {
    const error = toLedgerError(caught)
    const { code } = error
    const message = printable(redactSecrets(error.message))
    return {
      output: isJson ? JSON.stringify({ error: { code, message } }, null, 2) : `${code}: ${message}`,
      exitCode: ERROR_EXIT_CODE,
      isError: true,
      isJson,
      error,
    }
  }
}
