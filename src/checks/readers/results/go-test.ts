import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import { isFailed, merged, type PrintedResult, type Status } from './result.ts'

const ENDED = /^\s*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/
const SPEAKING = /^(?:=== (?:RUN|CONT|NAME) +|\s*--- FAIL: )(\S+)/
const PACKAGE = /^(ok {2}|FAIL)\t(\S+)( \[(?:build|setup) failed\])?/
const STATUS: Record<string, Status> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' }

/** A test's log does not mark its errors, so the last entries stand for them. */
function causeIn(log: readonly string[]): string | undefined {
  const panic = log.find((line) => line.startsWith('panic: '))
  if (panic) return causeOf(panic.replace(/ \[recovered.*/, ''))
  const entries = sectionsOf(log, /^ {4,}\S+\.go:\d+:(.*)/, /^ {0,7}\S|^$/).slice(-3)
  const lines = entries.flatMap(({ heading, body }) => [heading[1], ...body])
  // testify adds where it was called from.
  return causeOf(...lines.filter((line) => !/^\s*(?:Error Trace:|Test:|\S+\.go:\d+$)/.test(line ?? '')))
}

function testsOfPackage(importPath: string | undefined, lines: readonly string[]): PrintedResult[] {
  const logs = Map.groupBy(sectionsOf(lines, SPEAKING, /^\s*--- (?:PASS|SKIP)|^FAIL$/), ({ heading }) => heading[1])
  const idOf = (test: string): string => (importPath ? `${importPath}.${test}` : test)
  const ended = lines.map((line) => ENDED.exec(line)).filter((match) => match !== null)
  const parentOf = (test: string): string => test.slice(0, Math.max(0, test.lastIndexOf('/')))
  const failedBelow = new Set(ended.flatMap(([, word, test = '']) => (word === 'FAIL' ? parentOf(test) : [])))
  // A subtest's own name may hold a slash. The loop also visits what it adds.
  for (const parent of failedBelow) failedBelow.add(parentOf(parent))
  return ended.flatMap(([, word = '', test = '']) => {
    const log = word === 'FAIL' ? (logs.get(test) ?? []).flatMap(({ body }) => body) : []
    // A parent only repeats the failures of its subtests, unless it has a message too.
    const cause = causeIn(log)
    if (failedBelow.has(test) && (cause === undefined || log.some((line) => line.startsWith('panic: ')))) return []
    return {
      id: idOf(test),
      name: test,
      status: STATUS[word]!,
      cause,
      printed: linesBefore(log, /^goroutine \d/).filter((line) => /^(?: {4}|panic: )/.test(line)),
      origin: importPath ? ({ kind: 'go', importPath, test } as const) : undefined,
      ...(parentOf(test) && { subtestOf: idOf(test.split('/')[0]!) }),
    }
  })
}

export function goResults(lines: readonly string[]): PrintedResult[] {
  const errors = new Map(sectionsOf(lines, /^# (\S+)/).map(({ heading, body }) => [heading[1], body[0]]))
  const packages: PrintedResult[][] = []
  let from = 0
  // A package is named after its tests.
  for (const [at, line] of lines.entries()) {
    const [, word, importPath, notBuilt] = PACKAGE.exec(line) ?? []
    if (importPath === undefined) continue
    const tests = testsOfPackage(importPath, lines.slice(from, at))
    const error = errors.get(importPath) ?? errors.get(`${importPath}_test`)
    if (notBuilt)
      packages.push([
        { id: importPath, status: 'failed', didNotLoad: true, cause: causeOf(error?.replace(/^\S*\//, '')) },
      ])
    // In a package that passed, a failure is only something that a test printed.
    else packages.push(word === 'FAIL' ? tests : tests.filter((test) => !isFailed(test)))
    from = at
  }
  return merged([...packages.flat(), ...testsOfPackage(undefined, lines.slice(from))])
}
