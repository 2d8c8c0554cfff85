import { linesBefore } from '../reader.ts'
import { causeOf } from './cause.ts'
import { byTitle, errorCause, fileInStack, firstParagraph, Outline } from './javascript.ts'
import { orUnloadedFile } from './node-test.ts'
import type { PrintedResult, Status } from './result.ts'
import { Subtests } from './subtests.ts'

export const POINT = /^( *)(not )?ok\b(?: (\d+))?(?: -)?(?: (.*))?$/

export const EXCUSED = /(?<!\\)# *(?:skip|todo)/i

interface Point {
  indent: number
  /** All that follows its number. */
  text: string
  status: Status
  /** The lines up to the next point. */
  details: string[]
}

/** The points, apart from those quoted in another's YAML, and the lines before the first. */
function pointsIn(lines: readonly string[]): { points: Point[]; preamble: string[] } {
  const points: Point[] = []
  const preamble: string[] = []
  let yamlEnd: string | undefined
  for (const line of lines) {
    const [match, indent = '', not, , text = ''] = (yamlEnd === undefined && POINT.exec(line)) || []
    const details = points.at(-1)?.details ?? preamble
    if (match !== undefined && indent.length % 4 === 0) {
      const outcome = not ? 'failed' : 'passed'
      points.push({ indent: indent.length, text, status: EXCUSED.test(text) ? 'skipped' : outcome, details: [] })
      continue
    }
    if (line === yamlEnd) yamlEnd = undefined
    else if (/^ +---$/.test(line) && details.length === 0) yamlEnd = line.replace('---', '...')
    details.push(line)
  }
  return { points, preamble }
}

/** A field of the YAML under a point, written on its line or as a block. */
function field(details: readonly string[], name: string): string[] | undefined {
  const at = details.findIndex((line) => line.trimStart().startsWith(`${name}: `))
  const [, indent = '', value] = /^( *)\w+: (.*)/.exec(details[at] ?? '') ?? []
  if (value === undefined) return undefined
  if (/^[|>][-+]?$/.test(value)) return linesBefore(details.slice(at + 1), new RegExp(`^ {0,${indent.length}}\\S`))
  const unquoted = value.replace(/^(['"`])(.*)\1$/, '$2')
  return value.startsWith('"') ? unquoted.replaceAll('\\"', '"').split('\\n') : [unquoted]
}

function causeIn(details: readonly string[]): string | undefined {
  const [name] = field(details, 'name') ?? []
  const message = field(details, 'error') ?? firstParagraph(field(details, 'message') ?? [])
  if (message.length > 0) return errorCause(name ? [`${name}:`, ...message] : message)
  // mocha prints the message, and then the stack that repeats it.
  const stack = details.findIndex((line) => /^ {2}\w*Error\b/.test(line))
  if (stack >= 0) return errorCause(details.slice(stack))
  const compared = details.filter((line) => /^ +(?:operator|expected|actual): |^# {3}`.*' failed/.test(line))
  return causeOf(...compared.map((line) => line.replace(/^#/, '')))
}

function resultOf({ status, details }: Point, title: string): PrintedResult {
  const result = { ...byTitle(title, status), name: title }
  if (status !== 'failed') return result
  const file = field(details, 'location')?.[0]?.replace(/:\d+:\d+$/, '') ?? fileInStack(details)
  const printed = linesBefore(details, /^ *(?:\.\.\.$|# Subtest|1\.\.\d)|^# (?:tests|pass) /)
  return { ...result, cause: causeIn(details), file, printed: printed.filter((line) => !/^ +duration_ms: /.test(line)) }
}

/** Vitest starts each id with the file. */
function withOwnFile(result: PrintedResult): PrintedResult {
  const file = /^(\S+\.[cm]?[jt]sx?) > /.exec(result.id)?.[1]
  return file === undefined ? result : { ...result, file, origin: undefined }
}

export function tapResults(lines: readonly string[]): PrintedResult[] {
  const { points, preamble } = pointsIn(lines)
  const afterChildren = new Subtests()
  const beforeChildren = new Outline()
  for (const [at, point] of points.entries()) {
    const before = points[at - 1]?.details ?? preamble
    const title = point.text.replace(/(?:^| )(?<!\\)# *(?:time=|skip|todo).*| \{$/i, '').replaceAll(/\\([#\\])/g, '$1')
    const suites = beforeChildren.around(point.indent)
    if (point.text.endsWith('{') && /^ +1\.\.\d/.test(point.details[0] ?? '')) beforeChildren.open(point.indent, title)
    else {
      const result = orUnloadedFile(resultOf(point, title), before)
      afterChildren.add(suites.length > 0 ? 0 : point.indent, { ...result, id: [...suites, result.id].join(' > ') })
    }
  }
  // What is left of a suite whose tests were cut off names no test.
  return afterChildren
    .results()
    .filter(({ cause = '' }) => !/^\d+ subtests? failed$/.test(cause))
    .map(withOwnFile)
}
