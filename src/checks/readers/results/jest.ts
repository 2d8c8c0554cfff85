import { linesBefore, sectionsOf } from '../reader.ts'
import { byTitle, errorCause, fileInStack, inFile, Outline, unloadedFile } from './javascript.ts'
import { isFailed, type PrintedResult, type Status, withDetails } from './result.ts'

const FILE = /^ ?(?:PASS|FAIL) +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/
const FAILURE = /^ {2}● (?!Console$| |Validation|Deprecation)(.+)/
const LISTED = /^( +)(?:([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?)?(\S.*?)(?: \(\d[\d.]* ?m?s\))?$/
const STATUS: Record<string, Status> = { '✓': 'passed', '√': 'passed', '✕': 'failed', '×': 'failed' }
const REPEATED = 'Summary of all failing tests'

/** What `--verbose` lists under a file. */
function listedIn(file: string, body: readonly string[]): PrintedResult[] {
  const outline = new Outline()
  return linesBefore(body, /^$|^ {2}● /).flatMap((line) => {
    const [, indent, mark, title = ''] = LISTED.exec(line) ?? []
    if (indent === undefined) return []
    if (mark) return inFile(file, [...outline.around(indent.length), title].join(' '), STATUS[mark] ?? 'skipped')
    outline.open(indent.length, title)
    return []
  })
}

function failuresIn(heading: string | undefined, lines: readonly string[]): PrintedResult[] {
  const sections = sectionsOf(lines, FAILURE, /^\S/)
  return sections.flatMap(({ heading: [, name = ''], body }): PrintedResult[] => {
    const file = heading ?? fileInStack(body)
    const cause = errorCause(body)
    if (name === 'Test suite failed to run') return heading ? [unloadedFile(heading, cause)] : []
    // The full name as Jest's reports and `-t` have it.
    const title = name.replaceAll(' › ', ' ')
    return [{ ...(file ? inFile(file, title, 'failed') : byTitle(title, 'failed')), name, cause, printed: body }]
  })
}

function resultsOfRun(lines: readonly string[]): PrintedResult[] {
  const files = sectionsOf(lines, FILE)
  // `tail` may have cut the line that names the first file.
  const headless = failuresIn(undefined, linesBefore(lines, FILE))
  const named = files.flatMap(({ heading: [line, file = ''], body }) =>
    withDetails(listedIn(file, body), line.includes('FAIL ') ? failuresIn(file, body) : []),
  )
  return [...headless, ...named]
}

export function jestResults(lines: readonly string[]): PrintedResult[] {
  // After many files it prints every failure again.
  const at = lines.indexOf(REPEATED)
  if (at < 0) return resultsOfRun(lines)
  const [first, again] = [resultsOfRun(lines.slice(0, at)), resultsOfRun(lines.slice(at))]
  return withDetails(first, again.filter(isFailed)).concat(again.filter((result) => !isFailed(result)))
}
