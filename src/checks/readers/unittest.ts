import { reason } from '../../domain/reasons/reason.ts'
import { type Reader, summariesAt } from './reader.ts'
import { unittestResults, unknownName } from './results/unittest.ts'

const VERDICT = /^(OK|FAILED|NO TESTS RAN)(?: \(((?:[a-z ]+=\d+(?:, )?)+)\))?$/

export const unittest: Reader = {
  name: 'unittest',
  kind: 'tests',
  command: /^unittest(?: discover)?(?= |$)/,
  options: {
    valued: /^(?:-[kpt]|--(?:pattern|top-level-directory|durations))$/,
    neutral: /^(?:-[vqbfs]+|-t=\.|--(?:start-directory|verbose|quiet|buffer|failfast|locals|durations=.*))$/,
  },
  operands: 'module',
  defaultOperand: '.',
  testFiles: /(?:^|\/)test[^/]*\.py$/,
  clue: /Ran \d+ tests? in|FAILED \(/,
  summaryOn: 'stderr',
  failureLines: ['FAILED (failures=1)', 'FAILED (errors=1)'],
  read(lines) {
    const isGrepped = !lines.some(
      (line, at) => /-{70}$/.test(line) || (line.startsWith('Ran ') && lines[at + 1] === ''),
    )
    const summaries = summariesAt(lines, VERDICT, ([, verdict, details = ''], near) => {
      const field = (name: string): number => Number(new RegExp(`(?:^|, )${name}=(\\d+)`).exec(details)?.[1] ?? 0)
      const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(near(-1))?.[1]
      const failed = field('failures') + field('errors') + field('unexpected successes')
      const skipped = field('skipped') + field('expected failures')
      if (ran === undefined) return failed > 0 ? { failed, partial: true } : undefined
      // A test's own output is often flushed after the summary, so only the rule above tells the real one.
      const lacksRule = verdict !== 'FAILED' && !/^$|-{70}$/.test(near(-2))
      if (lacksRule && !isGrepped) return undefined
      return {
        passed: Math.max(0, Number(ran) - failed - skipped),
        failed,
        skipped,
        needsFilter: lacksRule,
        broke: verdict === 'FAILED' && !failed ? reason('tests-failed') : undefined,
      }
    })
    const summary = summaries.length === 1 ? summaries[0] : undefined
    const results = unittestResults(lines, summary?.failed)
    const [only] = summary?.passed === 0 && results.length === 1 ? results : []
    return { summaries, results, missingModule: only?.didNotLoad ? unknownName(only) : undefined }
  },
}
