import { causeOf } from './cause.ts'

const FRAME = /^ {2}File ".*", line \d+/

/** The exception that ends the last traceback in these lines. */
export function exceptionIn(lines: readonly string[]): string | undefined {
  const frame = lines.findLastIndex((line) => FRAME.test(line))
  const exception = lines.slice(frame + 1).find((line) => /^[A-Za-z_][\w.<>]*(?::|$)/.test(line))
  if (frame < 0 || exception === undefined) return undefined
  // "False is not true" does not tell one assertion of a test from the next.
  const statement = exception.startsWith('AssertionError') ? /^ {4}(\S.*)/.exec(lines[frame + 1] ?? '')?.[1] : undefined
  return causeOf(exception, statement && `at ${statement}`)
}
