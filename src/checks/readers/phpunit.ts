import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, NO_TESTS, type Reader, summariesAt } from './reader.ts'
import { phpunitResults } from './results/phpunit.ts'

export const phpunit: Reader = {
  name: 'phpunit',
  kind: 'tests',
  command: /^(?:phpunit|\.\/(?:bin\/phpunit|phpunit\.phar))(?= |$)/,
  options: {
    valued: /^(?:-[cd]|--(?:filter|testsuite|group|exclude-group|configuration|bootstrap|log-junit))$/,
    neutral:
      /^(?:-v|--(?:verbose|debug|testdox|colors(?:=.*)?|log-junit=.*|stop-on-(?:failure|error)|no-(?:coverage|progress)|do-not-cache-result|display-[\w-]+|coverage-text))$/,
    stricter: /^--fail-on-/,
    quiet: /^--no-(?:output|results)$/,
  },
  operands: 'folder',
  testFiles: /Test\.php$/,
  clue: /PHPUnit |[aA]ssertions?/,
  summaryOn: 'stdout',
  failureLines: ['FAILURES!', 'ERRORS!'],
  threshold: {
    option: /^--fail-on-/,
    setting: /--fail-on-|failOn\w+="true"/,
    files: ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'],
    reported: 'never',
    met: /^OK \(\d+ tests?/,
  },
  read(lines) {
    const summaries = summariesAt(
      lines,
      /^OK \((\d+) tests?, \d+ assertions?\)$|^Tests: (\d+), Assertions: (\d+)(.*)\.$/,
      ([, green, total, assertions, details = ''], near) => {
        const field = (name: string): number => Number(new RegExp(`, ${name}: (\\d+)`).exec(details)?.[1] ?? 0)
        const [failed, skipped] = [field('Failures') + field('Errors'), field('Skipped') + field('Incomplete')]
        // PHPUnit 9 counts a class without tests, or a bad data provider, as a test with a warning.
        const placeholders = assertions === '0' ? field('Warnings') : 0
        return {
          passed: Math.max(0, Number(green ?? total) - failed - skipped - placeholders),
          failed,
          skipped,
          partial: !green && !failed && !/^OK, but |^WARNINGS!$/.test(near(-1)),
        }
      },
    )
    return {
      summaries,
      results: phpunitResults(lines),
      broke:
        summaries.length > 0
          ? undefined
          : (reasonIf(
              lines,
              /^(?:PHP )?(?:Fatal|Parse) error: |^An error occurred inside PHPUnit/,
              reason('runner-broke'),
            ) ??
            reasonIf(
              lines,
              /^There (?:was 1|were \d+) (?:failure|error)s?:$|^[.SIRWDN]*[FE][.SIRWDNFE]* +\d+ \/ \d+ \(/,
              reason('tests-failed'),
            )),
      suspect: reasonIf(
        lines,
        /^There (?:was|were) \d+ PHPUnit (?:test runner )?warning|^Tests: .*PHPUnit Warnings: /,
        reason('runner-warned', { tool: 'PHPUnit' }),
      ),
      idle: reasonIf(lines, /^No tests executed!|^Cannot open file |^Test file ".*" not found/, NO_TESTS),
      unfinished: captures(lines, /^PHPUnit \d\S* by Sebastian/).length > summaries.length,
    }
  },
}
