import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, type Reader, type Summary, summariesAt, THRESHOLD_MISSED } from './reader.ts'
import { FAILURE_LIST, nodeSpecResults } from './results/node-test.ts'
import { tapResults } from './results/tap.ts'

const FIELD = /^[#ℹ] (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/

export function nodeSummaries(lines: readonly string[]): Summary[] {
  return summariesAt(lines, FIELD, ([line, name], near) => {
    if (name !== 'duration_ms' && FIELD.test(near(1))) return undefined
    const fields: Record<string, number> = {}
    for (let back = 0, field; (field = FIELD.exec(near(-back))) && !(field[1]! in fields); back++)
      fields[field[1]!] = Number(field[2])
    const { pass, fail, cancelled, skipped = 0, todo = 0, suites } = fields
    const whole = pass !== undefined && fail !== undefined && cancelled !== undefined && name === 'duration_ms'
    return {
      passed: pass,
      failed: (fail ?? 0) + (cancelled ?? 0),
      skipped: skipped + todo,
      partial: !whole,
      omits: suites === 0 ? undefined : line.startsWith('#') ? 'before' : 'after',
    }
  })
}

export const nodeTest: Reader = {
  name: 'node:test',
  kind: 'tests',
  command: /^(?:node|tsx)(?=(?: \S+)* --test(?: |$))/,
  options: {
    valued:
      /^(?:-r|--(?:import|require|loader|env-file|test-(?:reporter(?:-destination)?|(?:name|skip)-pattern|concurrency|timeout|shard|isolation|coverage-\w+)))$/,
    neutral:
      /^--(?:test|test-(?:reporter(?:-destination)?|concurrency|coverage-(?:in|ex)clude)=.*|experimental-test-coverage|no-warnings|enable-source-maps|trace-\w+|max-old-space-size=\d+)$/,
    stricter: /^--test-(?:coverage-(?:lines|branches|functions)|timeout)=/,
    quiet: /^--test-reporter(?:=(?!spec$|tap$)|-destination=(?!std))/,
  },
  operands: 'file',
  testFiles: /\.[cm]?[jt]s$/,
  clue: /[#ℹ] (?:pass|fail|duration_ms) |Could not find '/,
  summaryOn: 'stdout',
  lastLine: /^[#ℹ] duration_ms /,
  failureLines: [],
  threshold: { option: /^--test-coverage-(?:lines|branches|functions)/ },
  read(lines) {
    const listed = lines.findIndex((line) => FAILURE_LIST.test(line))
    const hasList = listed >= 0 && lines.findLastIndex(Boolean) > listed
    const marked = captures(hasList ? lines.slice(listed) : lines, /^\s*✖ (.+) \([\d.]+ms\)$/)
    const summaries = nodeSummaries(lines)
    // The details of failures follow the summary, and are all that `tail` leaves.
    const detailed =
      summaries.length === 0 &&
      !lines.some((line) => /^\s*⚠ |# TODO$/.test(line)) &&
      lines.some((line) => /^ +at TestContext\./.test(line))
    // A suite whose hook or body threw is in no count.
    const uncounted = summaries.length > 0 ? reason('suite-failed') : reason('tests-failed')
    return {
      summaries,
      results: [...nodeSpecResults(lines), ...tapResults(lines)],
      failures: [...marked, ...captures(lines, /^\s*not ok \d+ - (?!.* # (?:TODO|SKIP))(.*)/)],
      broke:
        reasonIf(lines, /^[#ℹ] Error: [\d.]+% \w+ coverage does not meet threshold/, THRESHOLD_MISSED) ??
        (listed >= 0 && marked.length > 0
          ? uncounted
          : reasonIf(lines, /^not ok \d+ - (?!.* # (?:TODO|SKIP))/, uncounted)) ??
        (detailed ? reasonIf(lines, /^ {2}AssertionError \[ERR_ASSERTION\]: /, reason('tests-failed')) : undefined),
      idle: reasonIf(lines, /^Could not find '/, reason('no-test-file-found')),
      unfinished: lines.some((line) => /^(?:# |⚠ )?Interrupted while running/.test(line)),
    }
  },
}
