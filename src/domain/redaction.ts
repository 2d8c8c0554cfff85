export type RedactionClass = 'secret' | 'personal-data' | 'path'

interface Rule {
  name: string
  class: RedactionClass
  /** A group named `keep` stays; the rest of the match goes. */
  pattern: RegExp
  applies?: (removed: string) => boolean
}

export const REDACTED = '[redacted]'

// `\b` would do for English. This also holds after `_`, and states that a Chinese character is a boundary.
const START = '(?<![A-Za-z0-9])'
const SECRET_NAME =
  '(?:api[_ -]?key|access[_-]?key|private[_-]?key|[_-]key|secret|token|passw(?:or)?d|passphrase|[_-]pwd|[_-]pass|credentials?|密码|密钥|口令|令牌)'
const VALUE = `(?:"[^"\\n]{1,4096}"|'[^'\\n]{1,4096}'|[^\\s"'\`,;&)}，。；、]+)`

/** A variable, a placeholder or a plain word of prose ("token: the unit of cost") hides nothing. */
const isLiteral = (value: string): boolean =>
  !/^["']?(?:\$[{(A-Za-z_]|<|\{\{|\[redacted|process\.env|(?:true|false|null|none|the|a|an|is|not|string)["']?$)/i.test(
    value,
  )
const looksRandom = (value: string): boolean =>
  isLiteral(value) && value.length >= 6 && /\d/.test(value) && /[A-Za-z]/.test(value)

const secret = (name: string, source: string, flags = '', applies?: Rule['applies']): Rule => ({
  name,
  class: 'secret',
  pattern: new RegExp(source, `g${flags}`),
  applies,
})

const RULES: readonly Rule[] = [
  secret(
    'private key',
    '-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\\s\\S]*?(?:-----END [A-Z ]{1,50}-----|$)',
  ),
  secret(
    'authorization header',
    `(?<keep>authorization["']?[ \\t]{0,8}[:=：][ \\t]{0,8}["']?(?:(?:bearer|basic|token|digest) )?)[^\\s"']+`,
    'i',
    (value) => isLiteral(value) && !/^(?:bearer|basic|token|digest)$/i.test(value),
  ),
  secret('bearer token', `(?<keep>${START}bearer )[\\w.~+/=-]{12,}`, 'i', looksRandom),
  secret('URL credential', '(?<keep>://)(?:[^\\s/:@]{0,256}:[^\\s/]{1,256}|[\\w-]{20,256})(?=@)'),
  secret(
    'sk- key',
    `${START}(?:sk-[\\w-]{8,}|[sr]k_(?:live|test)_\\w{8,})`,
    '',
    (value) => value.length >= 19 || /\d/.test(value),
  ),
  secret('GitHub token', `${START}(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\\w{16,})`),
  secret(
    'service token',
    `${START}(?:glpat-[\\w-]{16,}|xox[abeprs]-[\\w-]{10,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|AIza[\\w-]{30,}|pypi-[\\w-]{40,})`,
  ),
  secret('cloud access key', `${START}(?:(?:AKIA|ASIA)[0-9A-Z]{16}|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{13,})`),
  secret('JSON web token', '(?<![\\w-])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]{4,}'),
  secret(
    'secret assignment',
    `(?<keep>(?:${SECRET_NAME}["']?[ \\t]{0,8}[:=：]|${START}key=)[ \\t]{0,8})(?![:=])${VALUE}`,
    'i',
    isLiteral,
  ),
  secret(
    'secret option',
    `(?<keep>--[a-z-]{0,20}(?:token|password|secret|api-key)[ \\t]{1,8})(?!-)${VALUE}`,
    'i',
    (value) =>
      isLiteral(value) &&
      !/^(?:flag|option|argument|value|and|or|to|in|on|for|from|with|was|does|must|when|instead)[.:]?$/.test(value),
  ),
  secret('password option', `(?<keep>\\s(?:-u|--user)[ =][\\w.@-]{1,64}:)${VALUE}`, '', isLiteral),
  secret('secret in prose', `(?<keep>${SECRET_NAME}(?: is | was | ?[是为] ?| ))[\\x21-\\x7e]+`, 'i', looksRandom),
  {
    name: 'email address',
    class: 'personal-data',
    pattern: /(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,8}\.[A-Za-z]{2,}/g,
  },
  {
    name: 'identity number',
    class: 'personal-data',
    pattern: /(?<![0-9A-Za-z])[1-9]\d{5}(?:19|20)\d{2}[01]\d[0-3]\d{4}[\dXx](?![0-9A-Za-z])/g,
  },
  {
    name: 'mobile number',
    class: 'personal-data',
    pattern: /(?<![0-9A-Za-z-])(?:\+?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?![0-9A-Za-z])/g,
  },
  {
    name: 'absolute path',
    class: 'path',
    pattern:
      /(?:file:\/\/|(?<![A-Za-z0-9])[A-Za-z]:[\\/](?!\/)|\\\\(?=\w)|(?<![\w./*~\]-])~?\/(?!\w+>)(?=[^\s/*]))[^\s"'`,;)，。；、]*/g,
  },
]

export interface Redaction {
  text: string
  /** The rule behind each removal. */
  hits: { rule: string; class: RedactionClass }[]
}

export function redact(input: string, classes: readonly RedactionClass[]): Redaction {
  const hits: Redaction['hits'] = []
  let text = input
  for (const rule of RULES) {
    if (!classes.includes(rule.class)) continue
    text = text.replace(rule.pattern, (match, ...rest: unknown[]) => {
      const keep = (rest.at(-1) as { keep?: string }).keep ?? ''
      if (rule.applies && !rule.applies(match.slice(keep.length))) return match
      hits.push({ rule: rule.name, class: rule.class })
      return keep + REDACTED
    })
  }
  return { text, hits }
}

export const redactSecrets = (text: string): string => redact(text, ['secret']).text

/** Redacts every string inside a JSON value, and the whole value of a key that is named like a secret. */
export function redactSecretsIn<Value>(value: Value): Value {
  const secretKey = new RegExp(`${SECRET_NAME}$`, 'i')
  return value === undefined
    ? value
    : (JSON.parse(
        JSON.stringify(value, (key, item: unknown) => {
          if (typeof item !== 'string') return item
          return secretKey.test(key) && isLiteral(item) ? REDACTED : redactSecrets(item)
        }),
      ) as Value)
}
