// The options that several verbs share, as requests to the service.
import { LedgerError } from '../../domain/errors.ts'
import { parsePlace } from '../../domain/findings/cited-lines.ts'
import { claimKindSchema, retrievalPolicySchema } from '../../domain/findings/records.ts'
import type { FindingRequest, PointerRequest, ScopeRequest } from '../../domain/findings/requests.ts'
import { TRIGGERS } from '../../domain/findings/scope.ts'
import { didYouMean, oneLine } from '../../domain/wording.ts'
import type { Caller } from '../../service/findings/caller.ts'
import { commandName, type Arguments, type Call, type OptionKind } from '../verb.ts'

type Options = Record<string, OptionKind>

/** What comes through an agent's shell is recorded as the agent's. */
export function callerOf(call: Call): Caller {
  const { ledger, place } = call
  try {
    call.requirePerson('findings')
    return { ledger, place, actor: { type: 'user', sessionId: place.sessionId } }
  } catch {
    return { ledger, place, actor: { type: 'agent', sessionId: place.sessionId } }
  }
}

export const commandOf = (call: Call, rest: string): string => `\`${commandName('findings', call.surface)} ${rest}\``
export const idOf = (args: Arguments): string => args.words[0] ?? ''
export const textFrom = (args: Arguments, start: number): string | undefined =>
  args.words.slice(start).join(' ') || undefined

export function oneOf<Choice extends string>(what: string, typed: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === typed.trim().toLowerCase().replaceAll('-', '_'))
  if (!choice)
    throw new LedgerError(
      'invalid-input',
      `${what} is one of ${choices.join(', ')}, not "${oneLine(typed, 60)}".${didYouMean(typed, choices)}`,
    )
  return choice
}

export function choice<Choice extends string>(
  args: Arguments,
  option: string,
  choices: readonly Choice[],
): Choice | undefined {
  const typed = args.value(option)
  return typed === undefined ? undefined : oneOf(`--${option}`, typed, choices)
}

/** A reason may follow the other words, or be given as `--reason`. */
export function reasonOf(args: Arguments, start: number): string | undefined {
  const [words, option] = [textFrom(args, start), args.value('reason')]
  if (words !== undefined && option !== undefined)
    throw new LedgerError(
      'invalid-input',
      `"${oneLine(words, 60)}" is not expected here. Put a reason of several words in quotes.`,
    )
  return option ?? words
}

export function requiredReason(args: Arguments, start: number): string {
  const reason = reasonOf(args, start)
  if (reason === undefined) throw new LedgerError('invalid-input', 'say why, with --reason TEXT.')
  return reason
}

const POINTERS = {
  file: 'file',
  log: 'log',
  doc: 'document',
  command: 'command',
  commit: 'commit',
  said: 'user',
  url: 'url',
  note: 'other',
  evidence: 'evidence',
} as const
export const EVIDENCE_OPTIONS: Options = Object.fromEntries(Object.keys(POINTERS).map((name) => [name, 'values']))
export const EVIDENCE_HELP = `Evidence, each as often as needed:
  --file, --log, --doc PATH[:LINE[-LINE]]  lines of the project; when they change, the finding needs revalidation
  --command LINE                           a check that the ledger saw run
  --commit REV, --said WORDS               a commit; your own statement
  --evidence ID                            evidence of another finding
  --url URL, --note TEXT                   kept as your word`

export async function evidenceOf(
  args: Arguments,
  call: Call,
  relation?: PointerRequest['relation'],
): Promise<PointerRequest[]> {
  for (const ref of ['file', 'log', 'doc'].flatMap((name) => args.values(name)))
    await call.resolvePath(parsePlace(ref).path)
  return Object.entries(POINTERS).flatMap(([name, kind]) => args.values(name).map((ref) => ({ kind, ref, relation })))
}

export function pairsIn(words: readonly string[], what: string): Record<string, string> | undefined {
  const pairs = new Map<string, string>()
  for (const typed of words) {
    // `node>=20` and `branch!=main` are what people type for `node=>=20` and `branch=!main`.
    const [, key = '', value] = /^\s*([^=<>!]*[^=<>!\s])\s*(?:==?|(?=[<>]|!=))\s*(\S.*)$/s.exec(typed) ?? []
    if (value === undefined)
      throw new LedgerError('invalid-input', `${what} takes KEY=VALUE, not "${oneLine(typed, 60)}".`)
    if (pairs.has(key))
      throw new LedgerError(
        'invalid-input',
        `${what} names ${key} twice. Join alternatives with |, as in os=linux|macos.`,
      )
    pairs.set(key, value.replace(/^!=\s*/, '!'))
  }
  return pairs.size > 0 ? Object.fromEntries(pairs) : undefined
}

export const listOf = (args: Arguments, option: string): string[] =>
  args
    .values(option)
    .flatMap((typed) => typed.split(/[,，]/))
    .map((item) => item.trim())
    .filter(Boolean)

export const SCOPE_OPTIONS: Options = { match: 'values', context: 'values', 'revalidate-on': 'values' }
export const SCOPE_HELP = `Scope (without any, the whole project):
  --match KEY=VALUE      a condition: branch, commit, os, arch, file, dep.NAME, node, python, go, rust, java, ruby or php;
                         or any key whose value is set with the verb given, such as task or runtime.dtype
  --context KEY=VALUE    background, never a condition
  --revalidate-on WHAT   ${TRIGGERS.join(', ')}`

export function scopeOf(args: Arguments): ScopeRequest {
  const triggers = listOf(args, 'revalidate-on').map((typed) => oneOf('--revalidate-on', typed, TRIGGERS))
  return {
    match: pairsIn(args.values('match'), '--match'),
    context: pairsIn(args.values('context'), '--context'),
    revalidate_on: triggers.length > 0 ? triggers : undefined,
  }
}

export const CLAIM_OPTIONS: Options = {
  kind: 'value',
  details: 'value',
  tag: 'values',
  policy: 'value',
  ...SCOPE_OPTIONS,
  ...EVIDENCE_OPTIONS,
}

export async function claimIn(
  args: Arguments,
  call: Call,
  start: number,
): Promise<Partial<FindingRequest> & { statement: string }> {
  const tags = listOf(args, 'tag')
  return {
    statement: textFrom(args, start) ?? '',
    claimKind: choice(args, 'kind', claimKindSchema.options),
    details: args.value('details'),
    tags: tags.length > 0 ? tags : undefined,
    retrievalPolicy: choice(args, 'policy', retrievalPolicySchema.options),
    scope: scopeOf(args),
    evidence: await evidenceOf(args, call),
  }
}
