import { linesBefore, sectionsOf } from '../reader.ts'
import { errorCause, firstParagraph, inFile, unloadedFile } from './javascript.ts'
import { type PrintedResult, type Status, withDetails } from './result.ts'

/** A project's name is `|name|`, or padded where there are colours. It is no part of an id, since reports lack it. */
const PROJECT = '(?:\\|[^|]+\\| +| [^\\s>]+ {2})?'
const FILE = '([^\\s|][^>]*?\\.\\w+)(?::\\d+){0,2}'
const FAILURE = new RegExp(`^ FAIL {2}${PROJECT}${FILE}(?: > (.+)| \\[ .* \\])$`)
const LISTED = new RegExp(`^ ([✓×↓□]) ${PROJECT}${FILE} > (.+?)(?: \\d+m?s)?(?: \\((?:retry|repeat) x\\d+\\))?$`)
const STATUS: Record<string, Status> = { '✓': 'passed', '×': 'failed' }

function listedIn(line: string): PrintedResult[] {
  const [, mark, file = '', title = ''] = LISTED.exec(line) ?? []
  return mark ? [inFile(file, title, STATUS[mark] ?? 'skipped')] : []
}

function failuresIn(lines: readonly string[]): PrintedResult[] {
  let printed: string[] = []
  // Tests that failed in the same way are listed together, above one error.
  const lastFirst = sectionsOf(lines, FAILURE, /^⎯/)
    .toReversed()
    .map(({ heading: [, file = '', title], body }) => {
      if (body.length > 0) printed = body
      const cause = errorCause(firstParagraph(printed))
      return title ? { ...inFile(file, title, 'failed'), cause, printed } : unloadedFile(file, cause)
    })
  return lastFirst.toReversed()
}

const START = /^ RUN {2}v\S+ (.+)/

export function vitestResults(lines: readonly string[]): PrintedResult[] {
  const resultsIn = (own: readonly string[], folder: string | undefined): PrintedResult[] =>
    withDetails(own.flatMap(listedIn), failuresIn(own)).map((result) => ({ ...result, folder }))
  const runs = sectionsOf(lines, START)
  // Failures go to stderr, which may stand apart from the line that names the root.
  if (runs.length < 2) return resultsIn(lines, runs[0]?.heading[1])
  return [
    ...resultsIn(linesBefore(lines, START), undefined),
    ...runs.flatMap(({ heading, body }) => resultsIn(body, heading[1])),
  ]
}
