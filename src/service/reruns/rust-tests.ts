// Rust keeps unit tests in the source file, so putting the source back would take the new tests away too.

const TEST_MODULE = /^[ \t]*#\[cfg\((?:all\()?test\b[^\n]*\]\s*(?:#\[[^\n]*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+\s*\{/gm
/** A brace, or something in which braces mean nothing. */
const BRACE_OR_TEXT =
  /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\[^\n][^'\n]{0,8}|[^'\\\n])'|[{}]/gu

function endOfBlock(text: string, inside: number): number {
  let depth = 1
  for (const { 0: token, index } of text.slice(inside).matchAll(BRACE_OR_TEXT)) {
    if (token === '{') depth++
    if (token === '}' && --depth === 0) return inside + index + 1
  }
  return text.length
}

/** A file's `#[cfg(test)]` modules, and the rest of it with each line in its place. */
export function splitTests(text: string): { source: string; tests: string } {
  let [source, tests, at] = ['', '', 0]
  for (const { 0: opening, index } of text.matchAll(TEST_MODULE)) {
    if (index < at) continue
    source += text.slice(at, index)
    at = endOfBlock(text, index + opening.length)
    const module = text.slice(index, at)
    tests += `\n${module}\n`
    source += module.replaceAll(/[^\n]/g, '')
  }
  return { source: `${(source + text.slice(at)).trimEnd()}\n`, tests }
}

/** The examples in a file's documentation. */
export function doctestsIn(text: string): string {
  const documentation = text.match(/^[ \t]*\/\/[/!].*|\/\*[*!][^]*?\*\//gm)?.join('\n') ?? ''
  return documentation.match(/```[^]*?```/g)?.join('\n') ?? ''
}
