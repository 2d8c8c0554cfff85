export interface Token {
  value: string
  /** As a shell would need it to get the same word. */
  source: string
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'|“[^“”]*”`
// A quote groups only where it opens a word or a value and closes it, so the apostrophe in it's is a letter.
const WORD = new RegExp(String.raw`(?<lead>[^\s"'“=]+=)?(?<quoted>${QUOTED})(?=\s|$)|\S+`, 'gs')

const unquote = (quoted: string): string =>
  quoted.startsWith('"') ? quoted.slice(1, -1).replaceAll(/\\(["\\])/g, '$1') : quoted.slice(1, -1)

/** The words of a slash command. Each `source` keeps the white space before it, so that a command line survives whole. */
export function tokensOfLine(line: string): Token[] {
  let end = 0
  return [...line.matchAll(WORD)].map((match) => {
    const { lead = '', quoted } = match.groups ?? {}
    const source = line.slice(end, (end = match.index + match[0].length))
    return { value: quoted ? lead + unquote(quoted) : match[0], source }
  })
}

export function tokensOfArgv(argv: readonly string[]): Token[] {
  return argv.map((value) => ({
    value,
    source: /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(value) ? ` ${value}` : ` '${value.replaceAll("'", "'\\''")}'`,
  }))
}
