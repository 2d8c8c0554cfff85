import { reason } from '../../domain/reasons/reason.ts'
import { countOf, type Reader, reasonIf, sectionsOf, summariesAt } from './reader.ts'
import { causeOf, missingModuleIn } from './results/cause.ts'
import { exceptionIn } from './results/python.ts'
import { merged, type PrintedResult, type Status } from './results/result.ts'

const FILE = /^(\S+\.py) ?\[(\d+|\?)\](.*)/
const VERBOSE = /^(test_\w+) (?:.* )?(ok|[FETfXsKw])(?: +\[(?:OK|FAIL)\])?$/
/** A heading that fills the line has no underscores. */
const FAILURE = /^_* ?(\S+\/\S+\.py)(?::(\w+))? ?_*$|^_+ (sympy\.[\w.]+) _+$/
const STATUS: Record<string, Status> = { ok: 'passed', X: 'passed', F: 'failed', E: 'failed' }

function resultOf(file: string, name: string | undefined, status: Status): PrintedResult {
  return name ? { id: `${file}::${name}`, name, file, status } : { id: file, file, status, didNotLoad: true }
}

/** What `--verbose` lists. A test whose file's line is not shown has no id. */
function listedIn(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, FILE).flatMap(({ heading: [, file = '', count], body }) => {
    if (count === '?') return [resultOf(file, undefined, 'failed')]
    // A filter may have dropped the next file's line, but not added tests.
    const end = body.findIndex((line) => /\[(?:OK|FAIL)\]$/.test(line))
    return body
      .slice(0, end < 0 ? Number(count) : end + 1)
      .map((line) => VERBOSE.exec(line))
      .flatMap((match) => (match ? resultOf(file, match[1], STATUS[match[2]!] ?? 'skipped') : []))
  })
}

/** Older releases report a file that does not load under the name of the test that ran before it. */
function unloadedFileIn([frame = '']: readonly string[], named: string): string | undefined {
  const path = /^ {2}File "(.*\btest_\w+\.py)", line \d+, in <module>$/.exec(frame)?.[1]
  return path && path !== named ? path : undefined
}

function failuresIn(lines: readonly string[]): PrintedResult[] {
  return sectionsOf(lines, FAILURE, /^_{20,}$|tests finished: /).flatMap(({ heading, body }): PrintedResult[] => {
    const [line, file = '', name, doctest] = heading
    if (doctest) return [{ id: doctest, status: 'failed', cause: causeOf(body[body.indexOf('Failed example:') + 1]) }]
    const cause = exceptionIn(body)
    const unloaded = name && unloadedFileIn(body, file)
    const result = unloaded
      ? { ...resultOf(unloaded, undefined, 'failed'), name: unloaded.split(/[\\/]/).at(-1) }
      : resultOf(file, name, 'failed')
    return line.startsWith('_') || name || cause ? [{ ...result, cause, printed: body }] : []
  })
}

/** SymPy's `bin/test`. */
export const sympy: Reader = {
  name: 'sympy',
  kind: 'tests',
  command: /^(?:python (?:-[uBb]+ |-[WX] ?\S+ )*)?(?:\S*\/)?bin\/test(?= |$)/,
  driver: { script: /(?:^|\/)bin\/(?:doc)?test$/, source: /sympy\.(?:doc)?test\(/ },
  options: {
    valued: /^(?:-[kt]|--(?:tb|seed|types|timeout|split|rerun))$/,
    neutral: /^(?:-[vCE]+|--(?:verbose|no-colors|force-colors|no-cache|no-subprocess|enhance-asserts|(?:tb|seed)=.*))$/,
    stricter: /^--random$/,
  },
  operands: 'substring',
  defaultOperand: '.',
  testFiles: /(?:^|\/)sympy\/(?:.*\/)?test_[^/]*\.py$/,
  clue: /test process starts|tests finished: \d|DO \*NOT\* COMMIT!/,
  summaryOn: 'stdout',
  failureLines: [
    '= tests finished: 1 passed, 1 failed, in 0.01 seconds =',
    '= tests finished: 1 passed, 1 exceptions, in 0.01 seconds =',
  ],
  read(lines) {
    const summaries = summariesAt(lines, /^=* ?tests finished: (\d+ passed,.*)/, ([, first = ''], near) => {
      // It wraps at the terminal's width.
      let text = first
      for (let next = 1; !/ seconds\b/.test(text) && /^(?:\d+ (?:fail|skip|ex)|in [\d.]+ s)/.test(near(next)); next++)
        text += ` ${near(next)}`
      const xpassed = countOf(text, 'expected to fail but passed')
      const failed = countOf(text, 'failed|exceptions')
      return {
        passed: countOf(text, 'passed') + xpassed,
        failed,
        skipped: countOf(text, 'skipped|expected to fail') - xpassed,
        partial: !/ seconds\b/.test(text) && failed === 0,
      }
    })
    const results = merged([...failuresIn(lines), ...listedIn(lines)])
    const started = lines.filter((line) => /^=+ test process starts =+$/.test(line)).length
    const neverStarted = started === 0 && summaries.length === 0 && results.length === 0
    return {
      summaries,
      results,
      broke: reasonIf(lines, /^DO \*NOT\* COMMIT!$|^\S+\.py ?\[\d+\] .* \[FAIL\]$/, reason('tests-failed')),
      idle: reasonIf(lines, /^(?:doc)?test: error: /, reason('arguments-refused', { tool: 'SymPy' })),
      missingModule: neverStarted ? missingModuleIn(exceptionIn(lines)) : undefined,
      unfinished: started > summaries.length,
    }
  },
}

/** SymPy's `bin/doctest`, which runs the examples in its manual after the summary. */
export const sympyDoctest: Reader = {
  ...sympy,
  name: 'sympy doctest',
  command: /^(?:python (?:-[uBb]+ |-[WX] ?\S+ )*)?(?:\S*\/)?bin\/doctest(?= |$)/,
  testFiles: /^doc\/.*\.(?:rst|md)$/,
  failureLines: [...sympy.failureLines, 'DO *NOT* COMMIT!'],
}
