import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import type { PrintedResult } from './result.ts'

const PLACE = /^(\S+\.php):\d+$/
/** A data set is named or numbered. PHPUnit 9 then shows its values, which its JUnit report does not. */
const FAILURE = /^\d+\) (([\w\\]+::\w+)(?:(?: with data set |#|@)(?:#?\d+|".*?"(?= \(|$)|\S.*))?)/

export const phpCause = (message: readonly string[]): string | undefined => causeOf(...linesBefore(message, PLACE))

export function phpunitResults(lines: readonly string[]): PrintedResult[] {
  // Risky, skipped and incomplete tests are numbered in the same way.
  return sectionsOf(lines, /^There (?:was|were) \d+ (.*):$/, /^(?:FAILURES|ERRORS)!$/)
    .flatMap(({ heading, body }) =>
      /^(?:failure|error)s?$/.test(heading[1] ?? '') ? sectionsOf(body, FAILURE, /^--$/) : [],
    )
    .map(({ heading: [, id = '', name], body }) => ({
      id,
      name,
      status: 'failed',
      cause: phpCause(body),
      printed: body,
      file: body.map((line) => PLACE.exec(line)?.[1]).findLast((file) => file?.endsWith('Test.php')),
    }))
}
