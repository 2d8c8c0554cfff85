import * as z from 'zod'
import { linesBefore, sectionsOf } from '../reader.ts'
import { byTitle, errorCause, fileInStack, linesIn, Outline } from './javascript.ts'
import { jsonIn, type PrintedResult, type Status } from './result.ts'

const SUMMARY = /^ {2}\d+ passing \(\d+\w+\)$/
const LISTED = /^((?: {2})+)(?:([✔✓√-]|\d+\)) )?(\S.*?)(?: \(\d+ms\))?$/

/** What the `spec` reporter lists. Its failures come again below, with their causes. */
function listedIn(lines: readonly string[], withFailures: boolean): PrintedResult[] {
  const outline = new Outline()
  return lines.flatMap((line) => {
    const [, indent, mark, title = ''] = LISTED.exec(line) ?? []
    if (indent === undefined) return []
    const id = [...outline.around(indent.length), title].join(' ')
    if (mark === undefined) outline.open(indent.length, title)
    else if (!mark.endsWith(')')) return byTitle(id, mark === '-' ? 'skipped' : 'passed')
    else if (withFailures) return byTitle(id, 'failed')
    return []
  })
}

/** The last failure runs on into whatever is printed after the tests. */
function toEndOfStack(lines: readonly string[]): string[] {
  const end = lines.findIndex((line, at) => line.trim() === '' && /^\s+at /.test(lines[at - 1] ?? ''))
  return end < 0 ? linesBefore(lines, /^\S/) : lines.slice(0, end)
}

function failuresIn(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, /^ {2}\d+\) (.*)/).flatMap(({ heading: [, first = ''], body }) => {
    // One title a line, each further in, and a colon after the last.
    const section = [first, ...body]
    const end = section.findIndex(
      (line, at) => line.endsWith(':') && !section[at + 1]?.startsWith(' '.repeat(7 + 2 * at)),
    )
    const titles = section.slice(0, end + 1)
    if (end < 0 || titles.includes('')) return []
    const id = titles
      .map((title) => title.trim())
      .join(' ')
      .slice(0, -1)
    const error = section.slice(end + 1)
    return {
      ...byTitle(id, 'failed'),
      cause: errorCause(error),
      file: fileInStack(error),
      printed: toEndOfStack(error),
    }
  })
}

export function mochaResults(lines: readonly string[]): PrintedResult[] {
  const hasSummary = lines.some((line) => SUMMARY.test(line))
  const runs = sectionsOf(lines, SUMMARY)
  const failures = hasSummary ? runs.flatMap(({ body }) => failuresIn(body)) : failuresIn(lines)
  const list = linesBefore(lines, SUMMARY)
  // A list whose start was cut off does not show which suites its first tests are in.
  const whole = list.slice(
    Math.max(
      0,
      list.findIndex((line) => /^ {2}\S/.test(line)),
    ),
  )
  const isList = whole[0]?.startsWith('  ') && /^ {2}\S/.test(whole[0]) && whole.some((line) => /^ +[✔✓√] /.test(line))
  return [...failures, ...(isList ? listedIn(whole, failures.length === 0 && !hasSummary) : [])]
}

const tests = z.array(
  z.object({ fullTitle: z.string(), file: z.string().nullish(), err: z.object({ stack: z.string().optional() }) }),
)
const report = z.object({ passes: tests, pending: tests, failures: tests })

export function mochaJsonResults(lines: readonly string[]): PrintedResult[] {
  const start = lines.findLastIndex((line, at) => line === '{' && lines[at + 1] === '  "stats": {')
  // A long stack has lost its middle, but is still a string.
  const found = jsonIn(lines.slice(start, lines.indexOf('}', start) + 1).join('\n'), report)
  const resultsOf = (listed: z.infer<typeof tests> = [], status: Status): PrintedResult[] =>
    listed.map(({ fullTitle, file, err }) => ({
      ...byTitle(fullTitle, status),
      file: file ?? undefined,
      cause: errorCause(linesIn(err.stack)),
    }))
  return [
    ...resultsOf(found?.failures, 'failed'),
    ...resultsOf(found?.passes, 'passed'),
    ...resultsOf(found?.pending, 'skipped'),
  ]
}
