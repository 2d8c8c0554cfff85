import { parseXml, XmlElement } from '@rgrove/parse-xml'
import { stripVTControlCharacters } from 'node:util'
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

/** Judges a JUnit XML report by its test cases. Its totals can only add failures. */
export function assessJunit(xml: string): Assessment {
  if (typeof xml !== 'string') return { outcome: 'unknown', reason: 'the report must be a string' }
  let root: XmlElement | null
  try {
    // Runners copy colour codes and other control characters, which XML forbids, into their reports.
    root = parseXml(
      stripVTControlCharacters(xml)
        .replace(/[^\P{Cc}\t\n\r]|&#(?:x0*1b|0*27);/giu, '')
        .trimStart(),
    ).root
  } catch {
    return { outcome: 'unknown', reason: 'the report is not well-formed XML' }
  }
  if (!root || !isSuite(root)) return { outcome: 'unknown', reason: 'the file is not a JUnit report' }

  const counts = { passed: 0, failed: 0, skipped: 0 }
  const names: string[] = []
  let suiteFailed = false
  let interrupted = false
  const elements = [root]
  for (const element of elements) {
    // pytest leaves the test that stopped the run without a name.
    if (element.name === 'testcase' && element.attributes.name === undefined && resultOf(element) === 'passed')
      interrupted = true
    else if (element.name === 'testcase') {
      const result = resultOf(element)
      counts[result]++
      if (result === 'failed') names.push(element.attributes.name ?? '')
    } else if (isSuite(element)) {
      const children = childrenOf(element)
      const todos = children.filter((child) =>
        childrenOf(child).some(({ attributes }) => attributes.type === 'todo'),
      ).length
      suiteFailed ||= Number(element.attributes.failures) > todos || Number(element.attributes.errors) > 0
      for (const [at, child] of children.entries()) {
        if (element.attributes.name !== 'pytest' || !isEarlierTry(child, children[at + 1])) elements.push(child)
      }
    } else suiteFailed ||= element.name === 'error' || element.name === 'failure'
  }
  if (counts.failed > 0) return { outcome: 'fail', reason: describeCounts(counts, names), ...counts }
  if (suiteFailed) return { outcome: 'fail', reason: 'the report records a failure outside its test cases', ...counts }
  if (interrupted) return { outcome: 'unknown', reason: 'the run stopped in the middle of a test' }
  if (counts.passed === 0) return { outcome: 'unknown', reason: 'no test ran', ...counts }
  const producer = omittingProducer(root)
  if (producer)
    return { outcome: 'unknown', reason: `${producer} leaves out test files that failed to load`, ...counts }
  return { outcome: 'pass', reason: describeCounts(counts, []), ...counts }
}
