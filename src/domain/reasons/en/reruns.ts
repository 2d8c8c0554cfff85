import { listed, plural, sentence } from '../../wording.ts'
import type { Clause, Entries } from '../catalogue.ts'

/** The first few names of `count`. */
type Named = {
  tests: string[]
  count: number
}

const some = (names: string[], count: number): string =>
  count > names.length ? `${names.join(', ')} and ${count - names.length} more` : listed(names, Infinity)

/** What reruns in a scratch copy showed, or why they could not. */
export const reruns = {
  'fails-without-change': ({ tests, count }: Named) =>
    `Without the change, ${plural(count, 'test')} ${count === 1 ? 'fails' : 'fail'}: ${some(tests, count)}.`,
  'does-not-load-without-change': () => 'Without the change, the changed tests do not load or build.',
  'breaks-without-change': () => 'Without the change, the run of the changed tests fails.',
  'passes-without-change': () => 'The changed tests also pass without the change, so they do not show that it works.',
  'original-tests-fail': ({ tests, count }: Named) =>
    `Expectations were changed. As ${count === 1 ? 'it was at the start, 1 test fails' : `they were at the start, ${count} tests fail`} on this code: ${some(tests, count)}.`,
  'original-tests-do-not-run': () =>
    'Expectations were changed. As they were at the start, the tests do not run on this code.',
  'untested-change': (found: { places: string[]; count: number; tried: number; command: string }) =>
    `No test of \`${found.command}\` notices when ${found.count} of ${plural(found.tried, 'hunk')} ${found.count === 1 ? 'is' : 'are'} undone: ${some(found.places, found.count)}.`,

  'rerun-unavailable': ({ question, why }: { question: Clause; why: Clause }) =>
    sentence(`A rerun could not tell ${question}: ${why}`),
  'asking-old-or-new': () => 'old failures from new ones',
  'asking-flaky': () => 'whether the failures are flaky',
  'asking-fails-without': () => 'whether the tests fail without the change',
  'asking-expectations': () => 'whether the original tests still pass',
  'asking-hunks': () => 'which hunks no test notices',

  'copy-too-large': ({ files, mib }: { files: number; mib: number }) =>
    `the project, with what git ignores, has more than ${files} files or ${mib} MiB to copy`,
  'start-file-lost': ({ path }: { path: string }) => `${path} cannot be put back as it was at the start`,
  'files-changed-meanwhile': () => 'the files changed meanwhile',
  'session-read-only': () => 'the session is read-only',
  'rerun-out-of-time': ({ seconds }: { seconds: number }) =>
    `it did not end within ${seconds} s (verification.commandTimeoutMs)`,
  'rerun-broke': ({ message }: { message: string }) => message,
  'no-command-to-rerun': () => 'no command is known that runs these tests and installs nothing',
  'copy-does-not-run': ({ command }: { command: string }) =>
    `\`${command}\` gives no clear result in a copy of the project`,
  'copy-differs': ({ test }: { test: string }) => `${test} gives another result in a copy of the project`,
  'start-does-not-run': ({ command }: { command: string }) =>
    `\`${command}\` gives no clear result on the starting code`,
  'failed-otherwise-on-start': ({ test }: { test: string }) =>
    `on the starting code, ${test} neither passes nor fails in this way`,
  'canary-missed': ({ path }: { path: string }) =>
    `nothing shows that tests in a copy of the project load the copy's ${path}`,
  'build-not-renewed': ({ path }: { path: string }) =>
    `the tests need ignored files such as ${path}, which their command does not rebuild`,
  'dependencies-changed': ({ path }: { path: string }) =>
    `${path} changed, and a copy has only the packages that are installed now`,
  'fails-beside-tests': ({ command }: { command: string }) =>
    `without the change \`${command}\` fails, though none of its tests does`,
  'tests-inseparable': () => 'undoing the change also takes tests away',
  'changed-tests-not-run': () => 'some tests in the changed files are skipped or fail anyway, or do not run here',
  'hunks-left': ({ tried, of, why }: { tried: number; of: number; why: Clause }) =>
    `after ${tried} of ${of} hunks, ${why}`,

  rerunning: ({ purpose, seconds }: { purpose: Clause; seconds: number }) =>
    `Rerunning tests ${purpose}${seconds > 0 ? ` (${seconds} s)` : ''}`,
  'rerunning-control': () => 'in a copy',
  'rerunning-start': () => 'on the starting code',
  'rerunning-without-change': () => 'without the change',
  'rerunning-original-tests': () => 'as they were at the start',
  'rerunning-canary': () => 'to check the copy',
  'rerunning-second-try': () => 'that failed',
  'rerunning-hunk': ({ place, nth, of }: { place: string; nth: number; of: number }) =>
    `without hunk ${nth} of ${of}, ${place}`,
} satisfies Entries
