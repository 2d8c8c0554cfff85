import { structuredPatch } from 'diff'

export interface Hunk {
  /** In today's file. For lines that were only removed, the line after them. */
  firstLine: number
  lastLine: number
  added: string[]
  removed: string[]
  /** The whole file without this hunk. */
  undone(): string
}

const DIFF_TIMEOUT_MS = 2_000

/** Undefined where the texts are too different to compare quickly. */
export function hunksOf(before: string, after: string): Hunk[] | undefined {
  const options = { context: 0, stripTrailingCr: true, timeout: DIFF_TIMEOUT_MS }
  const [oldLines, newLines] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)]
  return structuredPatch('', '', before, after, undefined, undefined, options)?.hunks.map((hunk) => {
    const removed = oldLines.slice(hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldLines)
    return {
      firstLine: hunk.newStart,
      lastLine: hunk.newStart + Math.max(hunk.newLines - 1, 0),
      added: newLines.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newLines),
      removed,
      undone: () => newLines.toSpliced(hunk.newStart - 1, hunk.newLines, ...removed).join(''),
    }
  })
}

/** Gives, for a line of `before`, its number in `after`. Undefined for one that was removed or rewritten. */
export function lineMover(before: string, after: string): (line: number) => number | undefined {
  const hunks = hunksOf(before, after)
  return (line) => {
    let moved = line
    for (const { firstLine, added, removed } of hunks ?? []) {
      if (moved < firstLine) break
      if (moved < firstLine + removed.length) return undefined
      moved += added.length - removed.length
    }
    return hunks && moved
  }
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`
/** Each keeps strings, in its first group, and drops what never runs. */
const PYTHON_INERT = new RegExp(
  String.raw`(?<=(?:^|:[ \t]*\r?\n)\s*)[ru]?(?:"""[^]*?"""|'''[^]*?''')|("""[^]*?"""|'''[^]*?'''|${STRING})|#.*`,
  'g',
)
const HASH_INERT = new RegExp(`(${STRING})|#.*`, 'g')
const SLASH_INERT = new RegExp(String.raw`(${STRING}|\`[^\`]*\`)|\/\/(?!go:).*|\/\*[^]*?\*\/`, 'g')
const TYPE_DECLARATION =
  /^(?:(?:import|export) type \{[^}]*\}.*|(?:export )?(?:declare )?(?:interface|type) \w.*(?:\r?\n[ \t].*|\r?\n(?=\r?\n[ \t]))*(?:\r?\n\}.*)?)/gm

/** The text less its comments, documentation, type declarations and blank lines. */
export function whatRuns(path: string, text: string): string {
  if (/\.(d\.[cm]?ts|pyi)$/.test(path)) return ''
  let inert = SLASH_INERT
  if (/\.pyx?$/.test(path)) inert = PYTHON_INERT
  else if (/\.(rb|rake)$/.test(path)) inert = HASH_INERT
  const code = text.replaceAll(inert, (_, string?: string) => string ?? '')
  const untyped = /\.[cm]?tsx?$/.test(path) ? code.replaceAll(TYPE_DECLARATION, '') : code
  return untyped
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n')
}

const IMPORT = /^\s*(import\b|from \S+ import\b|(pub )?use \S|#include\b|require\b|"[\w./-]+"\s*$|$)/

/** Such a hunk only serves another one. */
export const isOnlyImports = ({ added, removed }: Hunk): boolean =>
  [...added, ...removed].every((line) => IMPORT.test(line))
