// What a secret looks like: by its own shape, or by the name, option or tag in front of it.

export interface Rule {
  name: string
  /** A group named `keep` stays; the rest of the match goes. */
  pattern: RegExp
  /** A small pattern that is found in every text that `pattern` matches. */
  clue?: RegExp
  applies?: (removed: string, groups: Record<string, string | undefined>) => boolean
}

type SecretRule = Rule & { clue: RegExp }

const rule = (name: string, clue: RegExp, source: string, flags = '', applies?: Rule['applies']): SecretRule => ({
  name,
  clue,
  pattern: new RegExp(source, `g${flags}`),
  applies,
})
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`

// `\b` would do for English. This also holds after `_`, and states that a Chinese character is a boundary.
const START = '(?<![A-Za-z0-9])'
const GAP = '[ \\t]{0,40}'
const QUOTE = `(?:\\\\?["'])`
const QUOTED = anyOf(String.raw`
  """[^"]{1,4096}""" '''[^']{1,4096}''' "(?:[^"\\\n]|\\.){1,4096}" '[^'\n]{1,4096}' \\"[^"\n]{1,4096}"
  \x60[^\x60\s]{1,4096}\x60 “[^”\n]{1,4096}”
`)
/** A closing bracket at its end belongs to what surrounds it, as in a test's parameters. */
const BARE = `[^\\s"'\`,;&)}，。；、]*[^\\s"'\`,;&)}，。；、\\]]`
/** A quote that never closes is that of a line that was cut. */
const VALUE = `(?:[bruf@]?${QUOTED}|["']?${BARE})`

const SECRET_WORD = anyOf(String.raw`
  (?:api|access|private)[_\x20-]?key (?:secret|signing|encryption|master|account|auth|license|app|client)key [_-]key
  secret token passw(?:or)?d passphrase passcode [_-]pwd? [_-]pass(?!w) [_-]auth
  credentials? 密码 密钥 秘钥 口令 令牌
`)
const HAS_SECRET_WORD = new RegExp(SECRET_WORD, 'i')
export const SECRET_NAME = new RegExp(`${SECRET_WORD}$`, 'i')
/** As in `DB_PASSWORD_PROD` and `apiKey2`. */
const SUFFIX = '(?<suffix>[A-Za-z0-9_-]{0,40})'
/** These names are about a secret, and hold none. */
const ABOUT_A_SECRET = new RegExp(
  `${anyOf(`
    files? paths? dir ur[il] endpoint names? ids? types? kind count limit len length size min max ttl age timeout
    expiry expires expiration fields? label headers? prefix pattern regex policy mode method provider budget usage
    enabled required reset error index format algorithm env var input prompt
  `)}$`,
  'i',
)

/** As in `primary_key_column` and `token_stream`. */
const HAS_OTHER_MEANINGS = /^(?:token|[_-](?:key|pass|auth|pw))$/i
const VARIANT = /^[_-]?(?:\d+|prod(?:uction)?|live|dev|test|stag(?:e|ing)|old|new|value|base)$/i

const PLACEHOLDER = /^(?:[bruf@]?\\?["'`])?(?:\$[{(A-Za-z_]|%[\w(]+[%)]|<|\{\{|\{\w*\}?["']?$|\[redacted|\*{3}|\.{3}|…)/
const PLAIN_WORD = new RegExp(
  `^["']?${anyOf(`
    true false null nil none undefined the a an is not str string bytes int number bool boolean any await new
    empty missing invalid valid expired required optional
  `)}["'.:]?$`,
  'i',
)
/** A test's next parameter follows a dash. */
const EMPTY_PARAMETER = /^(?:None|True|False)-/
const EXPRESSION =
  /^(?:(?:process|os|self|this|config|settings|env|req|request|args|options)\.[A-Za-z_]|[A-Za-z_.]+[([]|[[{(]$)/
/** Nothing honest is this long without a space. */
const LONGEST_HONEST_VALUE = 256

/** A variable, a placeholder or a plain word of prose ("token: the unit of cost") hides nothing. */
export const isLiteral = (value: string): boolean =>
  value.length > LONGEST_HONEST_VALUE ||
  ![PLACEHOLDER, PLAIN_WORD, EMPTY_PARAMETER].some((pattern) => pattern.test(value))

function looksRandom(value: string): boolean {
  const rest = value.replaceAll(/\[redacted[#\w]*\]?/g, '')
  const isMeasure = /^\(?[\d.]+[A-Za-z]{1,2}\W{0,2}$/.test(rest)
  return isLiteral(value) && !isMeasure && rest.length >= 6 && /\d/.test(rest) && /[A-Za-z]/.test(rest)
}

/** `tokenizer` and `secretary` are other words; `TOKEN_PROD`, `tokenProd` and `TOKEN2` are the same one. */
function namesSecret(word: string, suffix: string): boolean {
  if (SECRET_NAME.test(word + suffix)) return true
  const startsAnotherWord = /^[_\d-]/.test(suffix) || (/^[A-Z]/.test(suffix) && /[a-z]$/.test(word))
  return startsAnotherWord && !ABOUT_A_SECRET.test(suffix)
}

const isAssignedSecret: Rule['applies'] = (value, { word = '', suffix = '', sign = '' }) => {
  if (!namesSecret(word, suffix) || !isLiteral(value)) return false
  // `hash_of(seed2` is code, and `Spring(2024` is a password.
  const mayBeCode = sign !== '=' && /^[A-Za-z]*[_.]/.test(value)
  if (EXPRESSION.test(value) && (mayBeCode || !looksRandom(value))) return value.length > LONGEST_HONEST_VALUE
  if (SECRET_NAME.test(word + suffix) || !HAS_OTHER_MEANINGS.test(word) || VARIANT.test(suffix)) return true
  const isVariable = !/[a-z]/.test(word + suffix)
  return looksRandom(value) || (isVariable && !/^[\d.]{1,5}$/.test(value))
}

const isNamedSecret: Rule['applies'] = (value, { word = '', suffix = '' }) =>
  namesSecret(word, suffix) && isLiteral(value)

const isOptionValue = (value: string): boolean =>
  isLiteral(value) &&
  !/^(?:flag|option|argument|value|and|or|to|in|on|for|from|with|was|does|must|when|instead)[.:]?$/.test(value)

/** `sk-learn-2024-notes` is words; a key has a long run of letters and digits. */
const isKeyAfterPrefix = (value: string): boolean =>
  !/^sk(?:-(?:[a-z]{1,12}|\d{1,4})){2,}$/.test(value) && (value.length >= 19 || /\d/.test(value))

const SERVICE_TOKEN = anyOf(String.raw`
  gl(?:pat|rt|dt|ptt)-[\w-]{16,} xox[abeprs]-[\w-]{10,} xapp-\d-[\w-]{10,} npm_[A-Za-z0-9]{30,} hf_[A-Za-z0-9]{30,}
  AIza[\w-]{30,} ya29\.[\w-]{20,} GOCSPX-[\w-]{20,} pypi-[\w-]{40,} SG\.[\w-]{16,}\.[\w-]{16,} whsec_[A-Za-z0-9]{16,}
  do[opr]_v1_[0-9a-f]{32,} shp(?:at|ss|ca)_[0-9a-f]{24,} dckr_pat_[\w-]{20,} hv[sb]\.[\w-]{24,} gsk_[A-Za-z0-9]{30,}
  xai-[A-Za-z0-9]{30,} lin_api_[A-Za-z0-9]{30,} ntn_[A-Za-z0-9]{30,} sntry[su]_[\w+/=]{30,} dapi[0-9a-f]{32}
  ATATT[\w=-]{30,} AGE-SECRET-KEY-1[A-Z0-9]{40,} \d{8,10}:AA[\w-]{33}
`)
const WEBHOOK = anyOf(String.raw`
  hooks\.slack\.com/(?:services|workflows|triggers)/ discord(?:app)?\.com/api/webhooks/
  webhook\.office\.com/webhook\w{0,2}/ /open-apis/bot/v2/hook/
`)

/** A short option means a password only after its own program, within one command. */
const optionOf = (programs: string, option: string): string =>
  `(?<keep>${START}${anyOf(programs)}(?:[ \\t][^\\n;|&]{0,300}?)?[ \\t]${option})(?!-)${VALUE}`

const NAME = `(?<word>${SECRET_WORD})${SUFFIX}`
/** As in `PASSWORD: str = "x"`, `password string = "x"` and `char password[] = "x"`. */
const TYPE = `(?::[ \\t]?&?[A-Za-z][\\w.<>[\\]|?' ]{0,40}?(?= =|=["'])| string|\\[\\d{0,4}\\])?`
const SIGN = `(?<sign>${GAP}(?::=|(?:=>|={2,3})(?=${GAP}["'])|\\?=|<-(?= )|[:=：](?![:=>]))${GAP})`
/** `cache[cache_key] = value` names no secret, and `config[:password] = "x"` does. */
const NAME_END = `(?:${QUOTE}\\]?|\\](?= ?= ?["']))?`
/** A test's own name is no variable: `test_password_reset: FAILED`. */
const NOT_A_TEST = '(?<!(?<![A-Za-z0-9])test\\w{0,60}(?=\\w{1,60}: ))'

const SK_KEY = '(?:sk-[\\w-]{8,}|[sr]k_(?:live|test)_\\w{8,})'
const GITHUB_TOKEN = '(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\\w{16,})'
const CLOUD_KEY = '(?:(?:AKIA|ASIA)[0-9A-Z]{16}|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{13,})'

/** A quick test for a file's name: every other rule needs a space, a sign or a Chinese word. */
export const MAY_HOLD_SECRET = `[ =:<(\\x80-\\xff]|eyJ|${START}(?:${SK_KEY}|${GITHUB_TOKEN}|${CLOUD_KEY}|${SERVICE_TOKEN})`

const ISSUED_KEY = new RegExp(
  `${START}(?:${GITHUB_TOKEN}|${CLOUD_KEY}|${SERVICE_TOKEN}|sk-[\\w-]{0,60}?[A-Za-z0-9]{20})`,
)

/** For a file that can only be kept whole or not at all: whether it holds a key that is known by its shape. */
export const holdsKey = (text: string): boolean => ISSUED_KEY.test(text)

const SECRET_OPTION =
  '(?:--[a-z-]{0,20}(?:token|password|passwd|passphrase|secret|(?:api|access|secret)-?key)|\\s--?(?:store|key)?pass(?:word)?)'
const HAS_PASSWORD_OPTION = /\s(?:-[upa]|--user)|password|requirepass|identified/i

export const SECRET_RULES: readonly SecretRule[] = [
  rule(
    'private key',
    /private key/i,
    '-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\\s\\S]*?(?:-----END [A-Z ]{1,50}-----|$)',
  ),
  rule(
    'authorization header',
    /authorization/i,
    `(?<keep>authorization${QUOTE}?\\]?${GAP}(?:=>|[:=：])${GAP}${QUOTE}?(?:(?:bearer|basic|token|digest) )?)[^\\s"']+`,
    'i',
    (value) => isLiteral(value) && !/^(?:bearer|basic|token|digest|>)$/i.test(value),
  ),
  rule('cookie', /cookie:/i, `(?<keep>${START}cookie: ?)[\\w.-]{1,64}=[^\\n"']+`, 'i'),
  rule('bearer token', /bearer /i, `(?<keep>${START}bearer )[\\w.~+/=-]{12,}`, 'i', looksRandom),
  rule('URL credential', /:\/\//, '(?<keep>://)(?:[^\\s/:@]{0,256}:[^\\s/]{1,256}|[\\w-]{20,256})(?=@)'),
  rule('webhook', /hook/i, `(?<keep>${WEBHOOK})[\\w@-][\\w/@-]*`),
  rule(
    'signed URL',
    /(?:sig|sign|auth|pwd|pass|signature)=/i,
    `(?<keep>[?&;](?:amp;)?(?:sig|sign|auth|pwd|pass|[\\w-]{0,12}signature)=)${BARE}`,
    'i',
    isLiteral,
  ),
  rule('sk- key', new RegExp(SK_KEY), START + SK_KEY, '', isKeyAfterPrefix),
  rule('GitHub token', new RegExp(GITHUB_TOKEN), START + GITHUB_TOKEN),
  rule('service token', new RegExp(SERVICE_TOKEN), START + SERVICE_TOKEN),
  rule('cloud access key', new RegExp(CLOUD_KEY), START + CLOUD_KEY),
  rule('JSON web token', /eyJ/, '(?<![\\w-])eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]{4,}'),
  rule(
    'secret element',
    HAS_SECRET_WORD,
    `(?<keep><(?<tag>[\\w:.-]{0,40}?${NAME})(?: [^<>]{0,200})?>\\s{0,40})(?:<!\\[CDATA\\[[^\\]]{1,4096}\\]\\]>|[^<\\s][^<]{0,4096})(?=</\\k<tag>)`,
    'i',
    (value, groups) => isNamedSecret(value.replace('<![CDATA[', ''), groups),
  ),
  rule(
    'secret setting',
    HAS_SECRET_WORD,
    `(?<keep>${NAME}["']?,?\\s{1,40}["']?value["']?[ \\t]?[:=][ \\t]?)${VALUE}`,
    'i',
    isNamedSecret,
  ),
  rule(
    'secret argument',
    HAS_SECRET_WORD,
    `(?<keep>(?:(?:set|put|define)\\w{0,12}\\(["'][\\w.-]{0,40}?(?=[\\w-]{1,60}["'], ?["'])|(?:set|with)(?=\\w{1,60}\\())${NAME}(?:["'], ?|\\())${QUOTED}`,
    'i',
    isNamedSecret,
  ),
  // A line of a .env file, where any punctuation is part of the value.
  rule(
    'secret assignment',
    HAS_SECRET_WORD,
    `(?<keep>^(?:export )?\\w{0,60}?${NAME}(?<sign>=))[^\\s"'\`]\\S*[^\\s,;)\\]}]$`,
    'im',
    isAssignedSecret,
  ),
  rule(
    'secret assignment',
    HAS_SECRET_WORD,
    `(?<keep>(?=${SECRET_WORD})${NOT_A_TEST}${NAME}${NAME_END}${TYPE}${SIGN})${VALUE}`,
    'i',
    isAssignedSecret,
  ),
  rule(
    'secret assignment',
    /key=|pwd=|"auth"/i,
    `(?<keep>${START}(?:key=|pwd=(?![/~])|"auth": ?(?=")))(?![:=])${VALUE}`,
    'i',
    isLiteral,
  ),
  rule(
    'secret option',
    new RegExp(SECRET_OPTION, 'i'),
    `(?<keep>${SECRET_OPTION}[ \\t]{1,8})(?!-)${VALUE}`,
    'i',
    isOptionValue,
  ),
  ...[
    `(?<keep>\\s(?:-u|--user)[ =]?["']?[\\w.@-]{1,64}:)(?!:)${VALUE}`,
    optionOf('mysql\\w{0,10} mariadb[\\w-]{0,10} 7za? unrar', '-p'),
    `(?<keep>${START}sshpass[ \\t]{1,8}-p[ \\t]{0,8})${VALUE}`,
    optionOf('(?:docker|podman|az|oc|registry)\\x20login mongo(?:sh|dump|restore)?', '-p[ \\t]{1,8}'),
    optionOf('redis-cli', '-a[ \\t]{1,8}'),
    optionOf('sqlcmd zip unzip', '-P[ \\t]{1,8}'),
    `(?<keep>\\s-pass(?:in|out)? pass:)${VALUE}`,
    `(?<keep>${START}(?:login \\S{1,64}\\s{1,8}password|requirepass) )${VALUE}`,
    `(?<keep>(?:IDENTIFIED BY|identified by|PASSWORD|with password) )'[^'\\n]{1,256}'`,
  ].map((source) => rule('password option', HAS_PASSWORD_OPTION, source, '', isOptionValue)),
  rule(
    'secret in prose',
    HAS_SECRET_WORD,
    `(?<keep>${SECRET_WORD}(?: is | was | ?[是为] ?| ))[\\x21-\\x7e]+`,
    'i',
    looksRandom,
  ),
]

const CLUES = new Set(SECRET_RULES.map(({ clue }) => clue.source))
/** Most texts have no rule's clue, and then none of the far larger patterns is even compiled. */
export const HAS_ANY_CLUE = new RegExp([...CLUES].join('|'), 'i')
