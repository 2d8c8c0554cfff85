import { sha256 } from './ids.ts'
import { HAS_ANY_CLUE, isLiteral, SECRET_NAME, SECRET_RULES, type Rule } from './secret-rules.ts'

export type RedactionClass = 'secret' | 'personal-data' | 'path'

export const REDACTED = '[redacted]'

const PERSONAL_DATA_RULES: readonly Rule[] = [
  {
    name: 'email address',
    pattern: /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}\.[A-Za-z]{2,}/g,
  },
  {
    name: 'identity number',
    pattern: /(?<![0-9A-Za-z])[1-9]\d{5}(?:19|20)\d{2}[01]\d[0-3]\d{4}[\dXx](?![0-9A-Za-z])/g,
  },
  {
    name: 'mobile number',
    pattern: /(?<![0-9A-Za-z-])(?:\+?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?![0-9A-Za-z])/g,
  },
]

const PATH_RULES: readonly Rule[] = [
  {
    name: 'absolute path',
    pattern:
      /(?:file:\/\/|(?<![A-Za-z0-9])[A-Za-z]:[\\/](?!\/)|\\\\(?=\w)|(?<![\w./*~\]-])~?\/(?!\w+>)(?=[^\s/*]))[^\s"'`,;)，。；、]*/g,
  },
]

/** In the order in which they apply. */
const RULES: [RedactionClass, readonly Rule[]][] = [
  ['secret', SECRET_RULES],
  ['personal-data', PERSONAL_DATA_RULES],
  ['path', PATH_RULES],
]

interface Redaction {
  text: string
  /** The rule behind each removal. */
  hits: { rule: string; class: RedactionClass }[]
}

/** The stretches of `text` that stay, with one removal between each two. */
function splitBy({ pattern, applies, clue }: Rule, text: string): string[] {
  if (clue?.test(text) === false) return [text]
  const kept: string[] = []
  let from = 0
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = match.index + (match.groups?.keep?.length ?? 0)
    const removed = text.slice(start, pattern.lastIndex)
    if (!removed.startsWith('[redacted') && (applies?.(removed, match.groups ?? {}) ?? true)) {
      kept.push(text.slice(from, start))
      from = pattern.lastIndex
    } else if (match.groups?.keep) {
      // A harmless value may hold the next name: `token_url=/in?password=x`.
      pattern.lastIndex = match.index + 1
    }
  }
  return [...kept, text.slice(from)]
}

export function redact(input: string, classes: readonly RedactionClass[]): Redaction {
  const hits: Redaction['hits'] = []
  let text = input
  for (const [kind, rules] of RULES.filter(([each]) => classes.includes(each))) {
    for (const rule of rules) {
      const kept = splitBy(rule, text)
      for (let removal = 1; removal < kept.length; removal++) hits.push({ rule: rule.name, class: kind })
      text = kept.join(REDACTED)
    }
  }
  return { text, hits }
}

/** Most of what a row holds: a plain word, a number, a hash or one of our ids. */
const HOLDS_NO_SECRET = /^(?:[A-Za-z]{0,15}|[a-z][A-Za-z]{15,30}|[a-z]{1,15}-[a-z]{1,15}|(?:ol[a-z]{1,2}-)?[0-9a-f-]+)$/

/** A removal can change where a quoted value ends, and so uncover another. Real text settles in one or two. */
const MOST_PASSES = 8

export function redactSecrets(input: string): string {
  if (HOLDS_NO_SECRET.test(input) || !HAS_ANY_CLUE.test(input)) return input
  let text = input
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const next = redact(text, ['secret'])
    if (next.hits.length === 0) break
    text = next.text
  }
  return text
}

/**
 * A name as the store keeps it: a test's id, a path, a branch. Where a secret goes, a short digest of the whole name
 * stays, so that two names never become one. Compare a live name with a stored one through this.
 */
export function storedName(name: string): string {
  const safe = redactSecrets(name)
  return safe === name ? name : safe.replace(REDACTED, `[redacted#${sha256(name).slice(0, 8)}]`)
}

/** Whether redaction has changed this text. */
export const wasRedacted = (text: string): boolean => /\[redacted(?:#[0-9a-f]{8})?\]/.test(text)

/** For JSON of any shape from outside: redacts every string, and the whole value of a key that is named like a secret. */
export function redactSecretsIn<Value>(value: Value): Value {
  return mapStrings(value, (text, field) =>
    SECRET_NAME.test(field) && isLiteral(text) ? REDACTED : redactSecrets(text),
  )
}

/** Fields that are read and never compared. They get no digest, from which a weak password could be guessed. */
const PROSE = new Set(
  `text description prompt summary reason reasons note warnings detail problem criteriaProblem unbound cause message
   command commandLabel sourceLabel toolLabel line statement details excerpt rationale`.split(/\s+/),
)
/** What the ledger must find again by its exact spelling. */
const ADDRESSES = new Set(['workspaceRoot', 'project', 'identityKey', 'rootPathHint', 'docPath', 'sessionId'])

/** A JSON value as the store keeps it. It changes nothing the second time, nor in a value that holds no secret. */
export function asStored<Value>(value: Value): Value {
  return mapStrings(value, (text, field) => {
    if (ADDRESSES.has(field)) return text
    return PROSE.has(field) ? redactSecrets(text) : storedName(text)
  })
}

/** Keys are names too. The items of a list count as its field. */
function mapStrings<Value>(value: Value, change: (text: string, field: string) => string, field = ''): Value {
  if (typeof value === 'string') return change(value, field) as Value
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, field)) as Value
  if ('toJSON' in value && typeof value.toJSON === 'function') return mapStrings(value.toJSON() as Value, change, field)
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [storedName(key), mapStrings(item, change, key)]),
  ) as Value
}
