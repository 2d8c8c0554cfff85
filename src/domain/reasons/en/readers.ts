import type { Clause, Entries } from '../catalogue.ts'

/** Counts are written as the runner wrote them, without separators. */
const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** The first of the failing tests, and whether there are more. */
type Named = { names: readonly string[]; more: boolean }

const inBrackets = ({ names, more }: Named): string =>
  names.length === 0 ? '' : ` (${names.join(', ')}${more ? ', …' : ''})`

/** What a runner's own output reports. */
export const readers = {
  'count-passed': ({ passed, skipped }: { passed: number; skipped: number }) =>
    `${plural(passed, 'test')} passed${skipped > 0 ? `, ${skipped} skipped` : ''}`,
  'count-failed': ({ failed, total, ...named }: { failed: number; total: number } & Named) =>
    `${failed} of ${plural(total, 'test')} failed${inBrackets(named)}`,
  'count-errors': ({ tool, errors }: { tool: string; errors: number }) =>
    `${tool} reports ${errors > 0 ? plural(errors, 'error') : 'errors'}`,
  'with-test-names': ({ failure, ...named }: { failure: Clause } & Named) => `${failure}${inBrackets(named)}`,
  'two-failures': ({ first, second }: { first: Clause; second: Clause }) => `${first}, and ${second}`,

  // Failures that no count holds.
  'tests-failed': () => 'tests failed',
  'suite-failed': () => 'a suite failed',
  'test-group-failed': () => 'a group of tests failed',
  'snapshot-failed': () => 'a snapshot failed',
  'test-file-not-loaded': () => 'a test file failed to load',
  'test-file-not-run': () => 'a test file failed to run',
  'package-not-built': () => 'a package failed to build',
  'not-compiled': () => 'it did not compile',
  'build-failed': () => 'the build failed',
  'environment-failed': () => 'a command failed in one of its environments',
  'runner-broke': () => 'the run broke',
  'bailed-out': () => 'the run bailed out',
  'test-panicked': () => 'a test panicked',
  'test-binary-crashed': () => 'a test binary crashed',
  'test-ended-process': () => 'a test ended the process',
  'error-outside-tests': () => 'an error was thrown outside the tests',
  'error-outside-examples': () => 'an error occurred outside the examples',
  'code-ran-late': () => 'code ran after its test had ended',
  'coverage-missed': () => 'a coverage threshold was missed',
  'too-many-warnings': () => 'there are too many warnings',

  // What may have failed a run that has a green summary.
  'process-crashed': () => 'a process crashed',
  'exception-after-summary': () => 'an exception follows its summary',
  'snapshot-obsolete': () => 'a snapshot is obsolete',
  'runner-warned': ({ tool }: { tool: string }) => `${tool} gave a warning of its own`,

  // Why a tool examined nothing.
  'no-test-ran': () => 'no test ran',
  'test-task-unseen': () => "Gradle's output does not show that a test task ran (run it without -q, -x or a filter)",
  'no-test-file-found': () => 'it found no test file',
  'no-file-to-check': ({ tool }: { tool: string }) => `${tool} found no file to check`,
  'nothing-to-check': ({ tool }: { tool: string }) => `${tool} found nothing to check`,
  'no-project-found': ({ tool }: { tool: string }) => `${tool} found no project`,
  'no-compiler-input': () => 'the compiler had no input',
  'arguments-refused': ({ tool }: { tool: string }) => `${tool} did not accept its arguments`,
  'tool-not-started': ({ tool }: { tool: string }) => `${tool} could not start`,
  'dependencies-unavailable': ({ tool }: { tool: string }) => `${tool} could not get what the build needs`,

  // JUnit reports.
  'junit-not-string': () => 'the report must be a string',
  'junit-malformed': () => 'the report is not well-formed XML',
  'junit-other-format': () => 'the file is not a JUnit report',
  'junit-suite-failed': () => 'the report records a failure outside its test cases',
  'junit-interrupted': () => 'the run stopped in the middle of a test',
  'junit-omits-files': ({ producer }: { producer: string }) => `${producer} leaves out test files that failed to load`,
} satisfies Entries
