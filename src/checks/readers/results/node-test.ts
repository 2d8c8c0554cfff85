import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import { byTitle, errorCause, SCRIPT_FILE, unloadedFile } from './javascript.ts'
import { isFailed, type PrintedResult, type Status } from './result.ts'
import { Subtests } from './subtests.ts'

export const FAILURE_LIST = /^(?:✖ failing tests|Failed tests):$/
const ENDED = /^( *)([✔✖﹣⚠▶]) (.+) \([\d.]+ms\)( # .*)?$/

/** A file that ends badly outside its tests is reported as a test with the file's name. */
export function orUnloadedFile(result: PrintedResult, output: readonly string[] = []): PrintedResult {
  const { id, file = id } = result
  if (!isFailed(result) || !SCRIPT_FILE.test(id) || !file.endsWith(id)) return result
  // The error is only in what the file printed, before its result.
  const error = output.map((line) => /^(?:[#ℹ] )?(\w*Error\b.*)/.exec(line)?.[1]).findLast(Boolean)
  return unloadedFile(id, causeOf(error?.replace(/^Error: /, '')))
}

function statusOf(mark: string, note: string | undefined): Status {
  if (note !== undefined || mark === '﹣' || mark === '⚠') return 'skipped'
  return mark === '✖' ? 'failed' : 'passed'
}

function treeIn(lines: readonly string[]): PrintedResult[] {
  const tests = new Subtests()
  let printedFrom = 0
  for (const [at, line] of lines.entries()) {
    const [, indent, mark = '', name = '', note] = ENDED.exec(line) ?? []
    if (indent === undefined) continue
    const result = { ...byTitle(name, statusOf(mark, note)), name }
    tests.add(indent.length, orUnloadedFile(result, lines.slice(printedFrom, at)))
    printedFrom = at
  }
  return tests.results()
}

/** A failure that is no Error is printed as one string in quotes. Further down, quotes are the compared values' own. */
function withoutQuotes([first = '', ...rest]: readonly string[]): string[] {
  return [first.replace(/^ {2}'(.*)'$/, '$1'), ...rest]
}

function failuresIn(lines: readonly string[]): PrintedResult[] {
  const places = lines.map((line, at) => /^test at (.+):\d+:\d+$/.exec(lines[at - 1] ?? '')?.[1])
  const files = places.filter((_, at) => /^✖ .+ \([\d.]+ms\)$/.test(lines[at]!))
  return sectionsOf(lines, /^✖ (.+) \([\d.]+ms\)$/, /^\S/).map(({ heading: [, name = ''], body }, at) => ({
    ...byTitle(name, 'failed'),
    name,
    file: files[at],
    cause: errorCause(withoutQuotes(body)),
    printed: body,
  }))
}

const MARKED = /^ *[✔✖﹣⚠▶ℹ] /
const TIMED = / \([\d.]+ms\)(?: # .*)?$/
const TITLE_LINES = 50

/** A title with line breaks, on one line as TAP writes it. */
function withTitlesJoined(lines: readonly string[]): string[] {
  const joined: string[] = []
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!
    const rest = /^ *[✔✖﹣] /.test(line) && !TIMED.test(line) ? lines.slice(at + 1, at + TITLE_LINES) : []
    const more = linesBefore(rest, MARKED).findIndex((each) => TIMED.test(each)) + 1
    joined.push([line, ...rest.slice(0, more)].join('\\n'))
    at += more
  }
  return joined
}

/** The `spec` reporter: a tree that has the suites of each test, and then a list with each failure's file and error. */
export function nodeSpecResults(printed: readonly string[]): PrintedResult[] {
  const lines = withTitlesJoined(printed)
  const hasTree = lines.some((line) => FAILURE_LIST.test(line)) || !lines.some((line) => line.startsWith('test at '))
  const treeLines = hasTree ? linesBefore(lines, FAILURE_LIST) : []
  const detailed = failuresIn(lines.slice(treeLines.length))
  const waiting = Map.groupBy(detailed, ({ name }) => name)
  const isListWhole = lines.includes(`ℹ fail ${detailed.length}`) && detailed.length > 0
  // From the end, since `tail` may have cut the start of the tree.
  const inTree = treeIn(treeLines)
    .toReversed()
    .flatMap((result) => {
      const details = isFailed(result) ? waiting.get(result.name ?? result.id)?.pop() : undefined
      // A failure that the list lacks is a suite whose tests were cut off.
      if (isFailed(result) && !details && isListWhole) return []
      return details && !result.didNotLoad
        ? { ...result, file: details.file, cause: details.cause, printed: details.printed }
        : result
    })
  return [...[...waiting.values()].flat().map((result) => orUnloadedFile(result)), ...inTree.toReversed()]
}
