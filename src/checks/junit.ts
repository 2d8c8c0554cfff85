import { parseXml, XmlElement } from '@rgrove/parse-xml'
import { stripVTControlCharacters } from 'node:util'
import type { Assessment } from './types.ts'
import { describeCounts } from './wording.ts'

const childrenOf = (element: XmlElement): XmlElement[] => element.children.filter(child => child instanceof XmlElement)
const isSuite = ({ name }: XmlElement): boolean => name === 'testsuite' || name === 'testsuites'

function resultOf(testCase: XmlElement): 'passed' | 'failed' | 'skipped' {
  const children = childrenOf(testCase)
  const skip = children.find(({ name }) => name === 'skipped')
  const status = (testCase.attributes.status ?? testCase.attributes.result ?? '').toLowerCase()
  // node:test writes a failing todo with both elements, and does not fail the run.
  if (skip?.attributes.type === 'todo') return 'skipped'
  if (children.some(({ name }) => name === 'failure' || name === 'error') || /^(?:fail|error)/.test(status)) return 'failed'
  // CTest reports a test that it could not start as skipped, yet fails the run.
  if (/^(?:Unable to find executable|Required Files Missing|Fixture dependency failed)/.test(skip?.attributes.message ?? '')) return 'failed'
  return skip || /^(?:skip|disabled|notrun|ignored|pending)/.test(status) ? 'skipped' : 'passed'
}

/** Judges a JUnit XML report by its test cases. Its totals can only add failures. */
export function assessJunit(xml: string): Assessment {
  if (typeof xml !== 'string') return { outcome: 'unknown', reason: 'the report must be a string' }
  let root: XmlElement | null
  try {
    // Runners copy colour codes and other control characters, which XML forbids, into their reports.
    root = parseXml(stripVTControlCharacters(xml).replace(/[^\P{Cc}\t\n\r]|&#(?:x0*1b|0*27);/giu, '').trimStart()).root
  } catch {
    return { outcome: 'unknown', reason: 'the report is not well-formed XML' }
  }
  if (!root || !isSuite(root)) return { outcome: 'unknown', reason: 'the file is not a JUnit report' }

  const counts = { passed: 0, failed: 0, skipped: 0 }
  const names: string[] = []
  let suiteFailed = false
  const elements = [root]
  for (const element of elements) {
    if (element.name === 'testcase') {
      const result = resultOf(element)
      counts[result]++
      if (result === 'failed') names.push(element.attributes.name ?? '')
    } else if (isSuite(element)) {
      const children = childrenOf(element)
      const todos = children.filter(child => childrenOf(child).some(({ attributes }) => attributes.type === 'todo')).length
      suiteFailed ||= Number(element.attributes.failures) > todos || Number(element.attributes.errors) > 0
      for (const child of children) elements.push(child)
    } else suiteFailed ||= element.name === 'error' || element.name === 'failure'
  }
  if (counts.failed > 0) return { outcome: 'fail', reason: describeCounts(counts, names), ...counts }
  if (suiteFailed) return { outcome: 'fail', reason: 'the report records a failure outside its test cases', ...counts }
  if (counts.passed === 0) return { outcome: 'unknown', reason: 'no test ran', ...counts }
  if (root.attributes.name === 'jest tests') return { outcome: 'unknown', reason: 'jest-junit leaves out test files that failed to load', ...counts }
  return { outcome: 'pass', reason: describeCounts(counts, []), ...counts }
}
