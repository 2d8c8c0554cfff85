import { wasCutShort } from '../../../domain/wording.ts'
import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf, withoutChangingParts } from './cause.ts'
import { exceptionIn } from './python.ts'
import { isFailed, merged, type PrintedResult, type Status } from './result.ts'

const STATUS: Record<string, Status> = {
  PASSED: 'passed',
  XPASS: 'passed',
  FAILED: 'failed',
  ERROR: 'failed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
}
const WORD = Object.keys(STATUS).join('|')
const NODE = /(?:[^\s:[][^:[]*|[A-Z]:[^:[]*)\.\w+::.+|[^\s:]+\.py(?: - .*)?/.source
/** A line of the short summary, or of `-v` under xdist. */
const LISTED = new RegExp(`^(?:\\[gw\\d+\\] (?:\\[ *\\d+%\\] )?)?(${WORD}) (${NODE})$`)
const VERBOSE = new RegExp(`^(\\S+\\.\\w+::.+?)(?: <- \\S+)? (${WORD})(?: \\(.*\\))?(?: +\\[[ \\d/%]+\\])?$`)
const SUBTEST = /^SUBFAIL(?:ED)?([[(].*[\])]) (\S+\.py::.+)$/
const HEADING = /^_+ (?!_ )(?:ERROR (collecting|at \w+ of) )?(.+?) _+$/
const SESSION_START = /^=+ test session starts =+$/
const LATER_SECTION = /^_+ .+ _+$|^-+ Captured |^=+ (?:PASSES|short test summary info|warnings summary) =+$/

/** Drops the sessions that tests ran and printed, as those of a pytest plugin do. */
export function withoutInnerSessions(lines: readonly string[], summary: RegExp): string[] {
  const kept: string[] = []
  const starts: number[] = []
  const closing = lines.findLastIndex((line) => summary.test(line))
  for (const [at, line] of lines.entries()) {
    if (SESSION_START.test(line)) starts.push(kept.length)
    kept.push(line)
    if (at >= closing || !summary.test(line)) continue
    const start = starts.pop()
    const wasCaptured = start !== undefined && /^-+ Captured /.test(kept[start - 1] ?? '')
    // Where its start was cut off, it shows by the outer report going on.
    const isFollowed = LATER_SECTION.test(lines[at + 1] || (lines[at + 2] ?? ''))
    if (wasCaptured || (isFollowed && (start !== undefined || at === kept.length - 1))) kept.length = start ?? 0
  }
  // One that a test did not let end has only its start.
  return kept.filter((line, at) => !SESSION_START.test(line) || !/^-+ Captured /.test(kept[at - 1] ?? ''))
}

/** Splits `id - message`. Parameters may hold ` - ` and brackets too. */
function splitMessage(text: string): [id: string, message?: string] {
  const parts = text.split(' - ')
  const isClosed = (id: string): boolean => !id.includes('[') || id.endsWith(']')
  const isBalanced = (id: string): boolean => id.split('[').length === id.split(']').length
  const ids = parts.slice(0, 20).map((_, at) => parts.slice(0, at + 1).join(' - '))
  const id = ids.find((start) => isClosed(start) && isBalanced(start)) ?? ids.find(isClosed) ?? text
  return id === text ? [id] : [id, text.slice(id.length + 3)]
}

/** pytest drops the exception's name before some `assert`s, and cuts a message to the terminal's width. */
export const pytestCause = (message: string | undefined): string | undefined =>
  causeOf(message?.replace(/^AssertionError: (?=assert )/, '').replace(/[\w-]*\.\.\.$/, '…'))

/** The cause in a failure's traceback, whose last exception is marked with `E`. */
export function causeInTraceback(body: readonly string[]): string | undefined {
  const own = linesBefore(body, /^-+ Captured /)
  const isMarked = (line: string): boolean => /^E(?: |$)/.test(line)
  const end = own.findLastIndex(isMarked) + 1
  const start = own.slice(0, end).findLastIndex((line) => !isMarked(line)) + 1
  const marked = own.slice(start, end).map((line) => line.slice(1).trim())
  // A syntax error starts with its place.
  const message = marked[0]?.startsWith('File "') ? marked.at(-1) : marked[0]
  return pytestCause(message) ?? exceptionIn(own)
}

function resultOf(id: string, status: Status, cause?: string): PrintedResult {
  const [file = id] = id.split('::')
  return status === 'failed' ? { id, file, status, cause, didNotLoad: file === id } : { id, file, status }
}

function listedIn(line: string): PrintedResult[] {
  const [, word, text = ''] = LISTED.exec(line) ?? []
  if (word) {
    const [id, message] = splitMessage(text)
    return [resultOf(id, STATUS[word]!, pytestCause(message))]
  }
  const [, label, parent = ''] = SUBTEST.exec(line) ?? []
  if (label) {
    const [id, message] = splitMessage(parent)
    return [{ ...resultOf(`${id} ${withoutChangingParts(label)}`, 'failed', pytestCause(message)), subtestOf: id }]
  }
  const [, id, verdict = ''] = line.includes('::') ? (VERBOSE.exec(line) ?? []) : []
  return id ? [resultOf(id, STATUS[verdict]!)] : []
}

interface Traceback {
  /** `Class.test[parameters]`, or the file that did not load. */
  title: string
  cause: string
  file: string | undefined
  printed: readonly string[]
}

function tracebacksIn(lines: readonly string[]): Traceback[] {
  return sectionsOf(lines, HEADING, /^=+ .+ =+$/).flatMap(({ heading: [, stage, title = ''], body }) => {
    const cause = causeInTraceback(body)
    const place = body.map((line) => /^((?:\S*\/)?(?:test[^/\s]*|[^/\s]*_test)\.py):\d+:/.exec(line)?.[1]).find(Boolean)
    return cause ? [{ title, cause, file: stage === 'collecting' ? title : place, printed: body }] : []
  })
}

function titleOf({ id, didNotLoad }: PrintedResult): string {
  return didNotLoad ? id : id.replace(/^.*?::([^[]*)/, (_, path: string) => path.replaceAll('::', '.'))
}

/** Before pytest 5.4, and with some `-r` flags, a failure has only its traceback. */
function unlisted({ title, cause, file, printed }: Traceback): PrintedResult[] {
  if (file === undefined) return []
  const path = title.replace(/^[^[ ]*/, (dotted) => dotted.replaceAll('.', '::'))
  return [{ ...resultOf(file === title ? file : `${file}::${path}`, 'failed', cause), printed }]
}

function withTraceback(result: PrintedResult, tracebacks: readonly Traceback[] = []): PrintedResult {
  if (!isFailed(result)) return result
  const own = tracebacks.filter(({ file }) => file === result.file || (tracebacks.length === 1 && file === undefined))
  const inherited = tracebacks.filter(({ cause }) => result.cause && cause.startsWith(result.cause.slice(0, -1)))
  const traceback = own[0] ?? inherited[0]
  const isWhole = result.cause && !wasCutShort(result.cause)
  return { ...result, cause: isWhole ? result.cause : (traceback?.cause ?? result.cause), printed: traceback?.printed }
}

function failedConftest(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, /^ImportError while loading conftest '(.+)'\.$/).map(({ heading: [, file = ''], body }) =>
    resultOf(file, 'failed', causeInTraceback(body)),
  )
}

/** `tail` often cuts the heading off a traceback. Files are reported in order, so it is the last one's that has none. */
function withCutTraceback(results: PrintedResult[], lines: readonly string[]): PrintedResult[] {
  const failures = results.filter(isFailed)
  const owner = failures.findLast(({ printed }) => printed === undefined)
  if (!owner || owner.cause !== undefined || !failures.every(({ didNotLoad }) => didNotLoad)) return results
  const cause = causeInTraceback(linesBefore(lines, /^[_=]+ .+ [_=]+$/))
  return results.map((result) => (result === owner ? { ...result, cause } : result))
}

export function pytestResults(lines: readonly string[]): PrintedResult[] {
  const listed = merged(lines.flatMap(listedIn))
  const tracebacks = tracebacksIn(lines)
  const byTitle = Map.groupBy(tracebacks, ({ title }) => title)
  const explained = listed.map((result) => withTraceback(result, byTitle.get(titleOf(result))))
  return merged([
    ...withCutTraceback(explained, lines),
    ...(listed.some(isFailed) ? [] : tracebacks.flatMap(unlisted)),
    ...failedConftest(lines),
  ])
}
