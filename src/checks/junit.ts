import { parseXml, XmlElement } from '@rgrove/parse-xml'
import { stripVTControlCharacters } from 'node:util'
import type { Outcome } from '../domain/fact.ts'
import { inEnglish, type Reason, reason } from '../domain/reasons/reason.ts'
import { junitResult } from './readers/results/junit.ts'
import { failingIds, isFailed, numbered, type PrintedResult } from './readers/results/result.ts'
import type { Assessment } from './types.ts'
import { describeCounts } from './wording.ts'

const childrenOf = (element: XmlElement): XmlElement[] =>
  element.children.filter((child) => child instanceof XmlElement)
const isSuite = ({ name }: XmlElement): boolean => name === 'testsuite' || name === 'testsuites'

function resultOf(testCase: XmlElement): 'passed' | 'failed' | 'skipped' {
  const children = childrenOf(testCase)
  const skip = children.find(({ name }) => name === 'skipped')
  const status = (testCase.attributes.status ?? testCase.attributes.result ?? '').toLowerCase()
  // node:test writes a failing todo with both elements, and does not fail the run.
  if (skip?.attributes.type === 'todo') return 'skipped'
  if (children.some(({ name }) => name === 'failure' || name === 'error') || /^(?:fail|error)/.test(status))
    return 'failed'
  // CTest reports a test that it could not start as skipped, yet fails the run.
  if (
    /^(?:Unable to find executable|Required Files Missing|Fixture dependency failed)/.test(
      skip?.attributes.message ?? '',
    )
  )
    return 'failed'
  // PHPUnit's stand-in for a class without tests.
  if (testCase.attributes.assertions === '0' && children.some(({ name }) => name === 'warning')) return 'skipped'
  return skip || /^(?:skip|disabled|notrun|ignored|pending)/.test(status) ? 'skipped' : 'passed'
}

/** The producers whose report stays green when a test file fails to load. */
function omittingProducer(root: XmlElement): string | undefined {
  if (root.attributes.name === 'bun test') return 'bun'
  // jest-junit lets a project rename the root, but not reorder the attributes of a suite.
  const order = Object.keys(childrenOf(root)[0]?.attributes ?? {}).join()
  return root.attributes.name === 'jest tests' || order.startsWith('name,errors,failures,skipped,timestamp,time,tests')
    ? 'jest-junit'
    : undefined
}

/** pytest-rerunfailures writes each try but the last as an empty case. */
const isEarlierTry = (testCase: XmlElement, next: XmlElement | undefined): boolean =>
  testCase.name === 'testcase' &&
  next !== undefined &&
  ['classname', 'name'].every((key) => testCase.attributes[key] === next.attributes[key]) &&
  resultOf(testCase) === 'passed'

export interface JunitReport {
  outcome: Outcome
  reason: Reason
  /** Undefined where the report cannot be read, or the run did not end. */
  counts?: { passed: number; failed: number; skipped: number }
  results: PrintedResult[]
}

function rootOf(xml: string): XmlElement | undefined {
  // Runners copy colour codes and other control characters, which XML forbids, into their reports.
  const text = stripVTControlCharacters(xml).replace(/[^\P{Cc}\t\n\r]|&#(?:x0*1b|0*27);/giu, '')
  try {
    return parseXml(text.trimStart()).root ?? undefined
  } catch {
    return undefined
  }
}

function totalsShowFailure(suite: XmlElement): boolean {
  const todos = childrenOf(suite).filter((child) =>
    childrenOf(child).some(({ attributes }) => attributes.type === 'todo'),
  )
  return Number(suite.attributes.failures) > todos.length || Number(suite.attributes.errors) > 0
}

function contentsOf(root: XmlElement): { testCases: XmlElement[]; suiteFailed: boolean } {
  const testCases: XmlElement[] = []
  let suiteFailed = false
  const elements = [root]
  for (const element of elements) {
    if (element.name === 'testcase') testCases.push(element)
    else if (isSuite(element)) {
      suiteFailed ||= totalsShowFailure(element)
      const children = childrenOf(element)
      for (const [at, child] of children.entries()) {
        if (element.attributes.name !== 'pytest' || !isEarlierTry(child, children[at + 1])) elements.push(child)
      }
    } else suiteFailed ||= element.name === 'error' || element.name === 'failure'
  }
  return { testCases, suiteFailed }
}

function printedResult(testCase: XmlElement): PrintedResult {
  const suites: string[] = []
  for (let around = testCase.parent; around instanceof XmlElement; around = around.parent)
    suites.unshift(around.attributes.name ?? '')
  const children = childrenOf(testCase)
  const failure = children.find(({ name }) => name === 'failure' || name === 'error')
  const { attributes } = testCase
  return junitResult({
    status: resultOf(testCase),
    attributes,
    name: attributes.name ?? '',
    classname: attributes.classname ?? '',
    suites,
    message: failure?.attributes.message ?? '',
    text: failure?.text ?? '',
    output: children.find(({ name }) => name === 'system-out')?.text ?? '',
  })
}

/** pytest leaves the test that stopped the run without a name. */
const stoppedTheRun = (testCase: XmlElement): boolean =>
  testCase.attributes.name === undefined && resultOf(testCase) === 'passed'

/** Judges a JUnit XML report by its test cases. Its totals can only add failures. */
export function readJunit(xml: string): JunitReport {
  const unreadable = (why: Reason): JunitReport => ({ outcome: 'unknown', reason: why, results: [] })
  if (typeof xml !== 'string') return unreadable(reason('junit-not-string'))
  const root = rootOf(xml)
  if (!root) return unreadable(reason('junit-malformed'))
  if (!isSuite(root)) return unreadable(reason('junit-other-format'))

  const { testCases, suiteFailed } = contentsOf(root)
  const ended = testCases.filter((testCase) => !stoppedTheRun(testCase))
  const results = ended.map(printedResult)
  const counts = { passed: 0, failed: 0, skipped: 0 }
  for (const { status } of results) counts[status]++
  const names = results.filter(isFailed).map(({ name = '' }) => name)
  const judged = (outcome: Outcome, why: Reason): JunitReport => ({ outcome, reason: why, counts, results })

  if (counts.failed > 0) return judged('fail', describeCounts(counts, names))
  if (suiteFailed) return judged('fail', reason('junit-suite-failed'))
  if (ended.length < testCases.length) return unreadable(reason('junit-interrupted'))
  if (counts.passed === 0) return judged('unknown', reason('no-test-ran'))
  const producer = omittingProducer(root)
  if (producer) return judged('unknown', reason('junit-omits-files', { producer }))
  return judged('pass', describeCounts(counts, []))
}

/** `readJunit` as the library offers it. */
export function assessJunit(xml: string): Assessment {
  const { outcome, reason: why, counts, results } = readJunit(xml)
  const failures = failingIds(numbered(results))
  return { outcome, reason: inEnglish(why), ...counts, ...(failures.length > 0 && { failures }) }
}
