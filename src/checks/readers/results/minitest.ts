// The tests that minitest and test-unit name. Rails prints minitest's failures as they come, and without numbers.
import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import { type PrintedResult, type Status, withDetails } from './result.ts'

const LISTED = /^(.+?#test_.*) = [\d.]+ s = ([.FES])$/
const STATUSES: Record<string, Status> = { '.': 'passed', S: 'skipped' }

const FAILURE = /^ *(?:\d+\) )?(?:Failure|Error):$/
const AFTER_FAILURE = /^ *(?:\d+\) )?Skipped:$|^(?:bin\/)?rails test |^Finished in |^\d+ (?:runs|tests), /
/** The first line of a failure: the test, and where an assertion failed. */
const TEST_AND_PLACE = /^(.+?#test_.*?)(?: \[(\S+:\d+)\])?:?$/

const UNIT_FAILURE = /^(?:Failure|Error): (.+?)\(([A-Z].*?)\)(?:: ?(.*))?$/
const QUOTED_SOURCE = /^ +(?:=> +)?\d+:(?: |$)/

const FRAME = /^\s*\S+:\d+:in /
const PLACE_IN_TEST = /^\s*(\S*(?:_(?:test|spec)|\b(?:test|spec)_(?!helper)[^/]*)\.rb):\d+/

/** A spec's number changes whenever another is written above it. */
const idOf = (name: string): string => name.replace(/#test_\d{4}_/, '#')

/** The outermost frame is the test's own. */
const fileIn = (printed: readonly string[]): string | undefined =>
  printed.map((line) => PLACE_IN_TEST.exec(line)?.[1]).findLast((file) => file && !file.includes('/gems/'))

function failure(id: string, message: readonly string[], printed: readonly string[]): PrintedResult {
  return { id, status: 'failed', cause: causeOf(...message), printed, file: fileIn(printed) }
}

function minitestFailures(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, FAILURE, AFTER_FAILURE).flatMap(({ body: [first = '', ...rest] }) => {
    const [, name, place = ''] = TEST_AND_PLACE.exec(first) ?? []
    return name === undefined ? [] : failure(idOf(name), linesBefore(rest, FRAME), [place, ...rest])
  })
}

function unitFailures(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, UNIT_FAILURE, /^={40,}$/).map(({ heading: [, test, testCase, start = ''], body }) => {
    const printed = [start, ...body.filter((line) => !QUOTED_SOURCE.test(line))]
    const message = printed.filter((line) => !FRAME.test(line))
    return failure(`${testCase}#${test}`, message, printed)
  })
}

export function minitestResults(lines: readonly string[]): PrintedResult[] {
  const listed = sectionsOf(lines, LISTED).map(({ heading: [, name = '', mark = ''] }): PrintedResult => {
    return { id: idOf(name), status: STATUSES[mark] ?? 'failed' }
  })
  return withDetails(listed, [...minitestFailures(lines), ...unitFailures(lines)])
}
