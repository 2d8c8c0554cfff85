import { LedgerError, toLedgerError } from '../domain/errors.ts'
import { redactSecrets } from '../domain/redaction.ts'
import { didYouMean, oneLine, printable } from '../domain/wording.ts'
import { parseArguments } from './arguments.ts'
import type { Token } from './tokens.ts'
import { commandName, type Call, type Reply, type Verb, type VerbGroup } from './verb.ts'

const ERROR_EXIT_CODE = 3

export interface Answer {
  output: string
  exitCode: number
  isError: boolean
  isJson: boolean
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
  return {
    text: lines.join('\n'),
    json: (verb ? [verb] : group.verbs).map((each) => ({ name: each.name, usage: usage(each), summary: each.summary })),
  }
}

function verbNamed(group: VerbGroup, name: string, prefix: string): Verb {
  const verb = group.verbs.find((each) => each.name === name)
  if (verb) return verb
  const hint = didYouMean(name, ['help', ...group.verbs.map((each) => each.name)])
  throw new LedgerError(
    'invalid-input',
    `there is no verb "${oneLine(name, 60)}".${hint} \`${prefix} help\` lists them.`,
  )
}

/** Runs one command and renders its reply or its error. Never throws. */
export async function dispatch(group: VerbGroup, tokens: readonly Token[], call: Call): Promise<Answer> {
  const prefix = commandName(group.name, call.surface)
  let isJson = tokens.some(({ value }) => value === '--json')

  async function run(): Promise<Reply> {
    const start = tokens[0]?.value === '--json' ? 1 : 0
    const name = tokens[start]?.value ?? group.defaultVerb
    const rest = [...tokens.slice(0, start), ...tokens.slice(start + 1)]
    if (['help', '--help', '-h'].includes(name)) {
      const topic = rest.find(({ value }) => value !== '--json')?.value
      return help(group, prefix, topic === undefined ? undefined : verbNamed(group, topic, prefix))
    }
    const verb = verbNamed(group, name, prefix)
    const args = parseArguments(verb, rest)
    isJson = args.flag('json')
    if (args.flag('help')) return help(group, prefix, verb)
    const [least, most] = verb.words ?? [0, 0]
    if (args.words.length < least || args.words.length > most) {
      const cause =
        args.words.length < least
          ? `${verb.name} needs more`
          : `"${oneLine(args.words[most] ?? '', 60)}" is not expected here`
      throw new LedgerError('invalid-input', `${cause}. Usage: ${prefix} ${verb.name} ${verb.usage}`.trim())
    }
    if (verb.personOnly) call.requirePerson(verb.name)
    return verb.run(args, call)
  }

  try {
    const { text, json, exitCode = 0 } = await run()
    return { output: isJson ? JSON.stringify(json, null, 2) : printable(text), exitCode, isError: false, isJson }
  } catch (caught) {
    const { code, message: raw } = toLedgerError(caught)
    const message = printable(redactSecrets(raw))
    return {
      output: isJson ? JSON.stringify({ error: { code, message } }, null, 2) : `${code}: ${message}`,
      exitCode: ERROR_EXIT_CODE,
      isError: true,
      isJson,
    }
  }
}
