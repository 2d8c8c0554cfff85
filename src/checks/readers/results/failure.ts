// A cause is one line. Two faults in one test can share it, and differ only in where they strike or in the values below it.
import { digestOf } from '../../../domain/ids.ts'
import { CHECK_LIMITS } from '../../../domain/limits.ts'
import type { TestResult } from '../../../domain/test-run.ts'
import { linesBefore } from '../reader.ts'
import { withoutChangingParts, withoutPlaces } from './cause.ts'

/** A file and a line in it, as any runner prints them. */
const PLACE = /(?<![^\s("'])([^\s("']+\.[a-z]{1,5})(?::|", line )(\d+)/g
/** The tools of these languages print a file's name without its folder. */
const NAMED_WITHOUT_FOLDER = /\.(?:go|java|kt)$/
const CAPTURED_OUTPUT = /^-+ Captured |^Std(?:out|err):$/

const PYTHON_FRAME = /^ {2}File ".*", line \d+/
const STACK_FRAME =
  /^\s*(?:at |❯ |# \S+:\d+|\S+\.rb:\d+:in )|(?:\.[cm]?[jt]sx?|\.go|\.php|\bnode:[\w/]+)(?::\d+){1,2}\)?'?$/
const QUOTED_SOURCE = /^\s*>? *(\d*) ?\|(.*)/
const UNDERLINE = /^\s*[\^~]+$/

function isPathOf(file: string, printed: string): boolean {
  const path = printed.replaceAll('\\', '/').replace(/^\.\//, '')
  const mayBeItsEnd = path.includes('/') || NAMED_WITHOUT_FOLDER.test(path)
  return `/${path}`.endsWith(`/${file}`) || (mayBeItsEnd && file.endsWith(`/${path}`))
}

const linesOfFile = (file: string | undefined, text: string): number[] =>
  file
    ? [...text.matchAll(PLACE)].filter(([, path = '']) => isPathOf(file, path)).map(([, , line]) => Number(line))
    : []

/** The test's own statement, the one that raised, and the error. What lies between is the change's to rewrite. */
function pytestMessage(printed: readonly string[]): string[] {
  const statements = printed.filter((line) => line.startsWith('>'))
  return [
    ...statements.slice(0, 1),
    ...statements.slice(1).slice(-1),
    ...printed.filter((line) => line.startsWith('E ')),
  ]
}

/** The same of a plain traceback. */
function pythonMessage(printed: readonly string[], file: string | undefined): string[] {
  const last = printed.findLastIndex((line) => PYTHON_FRAME.test(line))
  const followsOwnFrame = (at: number): boolean => linesOfFile(file, printed[at - 1] ?? '').length > 0
  return printed.filter((_, at) => at > last || followsOwnFrame(at))
}

/** Of a stack, only where the error was raised. Of quoted source, only the test's own statement. */
function otherMessage(printed: readonly string[], ownLines: readonly number[]): string[] {
  const innermost = printed.findIndex((line) => STACK_FRAME.test(line))
  const statementsOnly = (line: string, at: number): string[] => {
    const [quoted, number, source = ''] = QUOTED_SOURCE.exec(line) ?? []
    if (quoted === undefined || (!number && !UNDERLINE.test(source)))
      return at > innermost && STACK_FRAME.test(line) ? [] : [line]
    return ownLines.includes(Number(number)) ? [source] : []
  }
  return printed.flatMap(statementsOnly)
}

function messageIn(printed: readonly string[], file: string | undefined, ownLines: readonly number[]): string[] {
  if (file?.endsWith('.py') && printed.some((line) => line.startsWith('E '))) return pytestMessage(printed)
  return printed.some((line) => PYTHON_FRAME.test(line))
    ? pythonMessage(printed, file)
    : otherMessage(printed, ownLines)
}

/** What tells this failure from another of the same test. `section` is all that the runner printed about it. */
export function failureIn(
  section: readonly string[],
  file: string | undefined,
): Pick<TestResult, 'lines' | 'message' | 'digest'> {
  const printed = linesBefore(section, CAPTURED_OUTPUT).map((line) => line.slice(0, CHECK_LIMITS.outputLineChars))
  const lines = [...new Set(printed.flatMap((line) => linesOfFile(file, line)))].sort((a, b) => a - b)
  const message = messageIn(printed, file, lines)
    .filter((line) => /\w/.test(line))
    .map((line) => withoutPlaces(line.trim().replaceAll(/\s+/g, ' ')))
    .join('\n')
  return {
    ...(lines.length > 0 && { lines }),
    ...(message && { message, digest: digestOf(withoutChangingParts(message)).slice(0, 8) }),
  }
}
