import { isKnown, UNKNOWN } from '../scope.ts'
import { quote } from '../words.ts'
import { withSlashes } from './place.ts'

const TOKEN = /&&|\|\||[&|]|2>&1|[12]?>>?|(?:"[^"]*"|(?![12]>)[^\s&|>"])(?:"[^"]*"|[^\s&|>"])*/g
const SEPARATOR = /^(?:&&?|\|\|?)$/
/** Variables, escapes, brackets, input and cmd's own control flow are not read. */
const NOT_READ = /[%^()<!\n]|(?:^|[&|])\s*@?(?:if|for|goto|start|exit|setlocal)\b/i
const LIKE_UNIX: Record<string, string> = { type: 'cat', dir: 'ls', cls: ':', chcp: ':', rem: ':', chdir: 'cd' }

function wordInBash(token: string): string {
  if (/^[12]?>/.test(token)) return token
  return /^nul$/i.test(token) ? '/dev/null' : quote(withSlashes(token.replaceAll('"', '')))
}

function commandInBash(tokens: string[]): string {
  const [first = '', ...rest] = /^call$/i.test(tokens[0] ?? '') ? tokens.slice(1) : tokens
  const name = first.toLowerCase()
  if (name === 'set') return ['export', ...rest.map(wordInBash)].join(' ')
  if (name === 'findstr')
    return ['grep', '-e', quote(UNKNOWN), ...rest.filter((token) => /^2>&1$/.test(token))].join(' ')
  const args = name === 'cd' || name === 'chdir' ? rest.filter((token) => !/^\/d$/i.test(token)) : rest
  return [Object.hasOwn(LIKE_UNIX, name) ? LIKE_UNIX[name] : wordInBash(first), ...args.map(wordInBash)].join(' ')
}

/** The bash for `cmd /c ...`, given cmd's arguments. Undefined where it is not read. */
export function cmdInBash(args: readonly string[]): string | undefined {
  const start = args.findIndex((arg) => !/^\/[dsq]$/i.test(arg))
  if (!/^\/c$/i.test(args[start] ?? '')) return undefined
  const words = args.slice(start + 1)
  const line = words.length === 1 ? words[0]! : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(' ')
  if (!isKnown(line) || NOT_READ.test(line) || line.split('"').length % 2 === 0) return undefined

  const pieces: string[] = []
  let command: string[] = []
  for (const token of line.match(TOKEN) ?? []) {
    if (!SEPARATOR.test(token)) command.push(token)
    else {
      pieces.push(commandInBash(command), token === '&' ? ';' : token)
      command = []
    }
  }
  // Some of cmd's builtins leave the status as it was, so after `a & b` it may be either's.
  const ending = pieces.includes(';') ? '; exit "$errorlevel"' : ''
  return [...pieces, commandInBash(command)].join(' ') + ending
}
