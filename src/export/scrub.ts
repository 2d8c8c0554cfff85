import { redact, REDACTED, wasRedacted, type RedactionClass } from '../domain/redaction.ts'
import { oneLine } from '../domain/wording.ts'

export interface Scrubbed {
  text: string
  hits: { rule: string; class: RedactionClass | 'code' }[]
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"?|'[^']*'?`

/** What the ledger may hold for its owner, but an export may not. The first group stays. */
const RULES = [
  { rule: 'code block', class: 'code', pattern: /()```[^]*?(?:```|$)/g },
  { rule: 'here-document', class: 'code', pattern: /(<<-?) ?["']?[A-Za-z_][^]*/g },
  {
    rule: 'inline script',
    class: 'code',
    pattern: new RegExp(
      String.raw`(\b(?:node|bun|deno|tsx|python[\d.]*|ruby|perl|php|Rscript)(?: --?[\w=-]+){0,8}? (?:-[a-z]?[ecpr]|--eval|--print|eval)[ =])(?:${QUOTED})`,
      'g',
    ),
  },
  { rule: 'further lines', class: 'code', pattern: /(\S[ \t]*)[\r\n]\s*\S[^]*/g },
  // The common rule ends a path at its first space.
  {
    rule: 'absolute path',
    class: 'path',
    pattern: /((?<!\w)["'“`])(?:~?\/|[A-Za-z]:[\\/])[^\s"'”`]+(?: [^\s"'”`/\\]+){1,4}[/\\][^"'”`]*/g,
  },
  { rule: 'absolute path', class: 'path', pattern: /((?<!\S)-[A-Za-z]|:-)\/[^\s"'`,;)]+/g },
] as const

/** Paths inside the workspace keep their meaning without naming the machine. */
export function withoutRoot(text: string, root: string): string {
  if (root.length < 2 || !text.includes(root)) return text
  const whole = new RegExp(
    String.raw`(?<![\w./]{2})${root.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\w-]|\.\w)`,
    'g',
  )
  return text.replace(whole, '.')
}

/** Makes one line of text fit to leave the ledger: no credential, personal data, absolute path, code or output. */
export function scrub(input: string, root: string): Scrubbed {
  const { text: safe, hits: found } = redact(input, ['secret', 'personal-data'])
  const hits: Scrubbed['hits'] = found
  if (wasRedacted(input)) hits.push({ rule: 'secret removed when it was stored', class: 'secret' })
  let text = withoutRoot(safe, root)
  if (text !== safe) hits.push({ rule: 'workspace path', class: 'path' })
  for (const { pattern, ...hit } of RULES) {
    text = text.replace(pattern, (_match, keep: string) => {
      hits.push(hit)
      return keep + REDACTED
    })
  }
  const rest = redact(text, ['path'])
  return { text: oneLine(rest.text).toWellFormed(), hits: [...hits, ...rest.hits] }
}
