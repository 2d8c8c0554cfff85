import { figure, listed, plural, shortNames } from '../../wording.ts'
import { typed, type Audience, type Entries } from '../catalogue.ts'

/** The first few of `count` tests. */
type Tests = { tests: readonly string[]; count: number }

const names = ({ tests, count }: Tests): string => `${shortNames(tests).join(', ')}${count > 3 ? ', …' : ''}`

/** Whether the tests that bear on the change passed. */
export const change = {
  'only-prose-changed': () => 'only documentation has changed.',
  'only-question-asked': () => 'the request was a question, and nothing has changed.',
  'check-itself-not-run': ({ check }: { check: string }) =>
    `${check} itself has not passed here, and may check more than these tests.`,
  'other-tools-not-run': ({ check, tools }: { check: string; tools: string[] }) =>
    `${check} also runs ${listed(tools)}, not known to pass on this code.`,
  'other-tools-fail': ({ check, tools }: { check: string; tools: string[] }) =>
    `the related tests passed, but ${listed(tools)} failed, which ${check} also runs`,
  'no-file-changed': () => 'No file was changed.',
  'tests-in-source': ({ paths }: { paths: string[] }) => `Tests inside ${listed(paths)} were added or changed.`,
  'no-test-changed': () => 'No test was added or changed.',
  'tests-changed': ({ count }: { count: number }) =>
    `${plural(count, 'test file')} ${count === 1 ? 'was' : 'were'} added or changed.`,
  'check-untouched': ({ check }: { check: string }) => `${check} tests nothing that has changed.`,

  'whole-suite-passed': ({ commands, passed }: { commands: readonly string[]; passed?: number }) =>
    `${listed(commands)}: the whole suite passed${passed ? ` (${plural(passed, 'test')})` : ''}.`,
  'related-tests-passed': ({ passed, files, of }: { passed?: number; files: number; of: number }) =>
    `${passed ? plural(passed, 'test') : 'the tests'} in ${figure(files)} of ${figure(of)} files passed, those related to the change.`,
  'related-tests-missing': ({
    files,
    inPart,
    othersPassed,
  }: {
    files: readonly string[]
    inPart: boolean
    othersPassed: boolean
  }) =>
    `${othersPassed ? 'other tests passed, but ' : ''}${listed(files)} ${files.length === 1 ? 'bears on the change and has' : 'bear on the change and have'} not been run${inPart ? ' in full' : ''}`,
  'ran-only-some': ({ check }: { check: string }) => `${check} passed, but that is not the whole check`,
  'run-not-believed': () => 'an option, a variable or a script may have changed what it tests',
  'new-tests-not-run': ({ files }: { files: string[] }) =>
    `${listed(files)} ${files.length === 1 ? 'was' : 'were'} added, but the test runner did not pick that up`,
  'step-include-tests': () => 'Name or register new tests as the others are, and run them.',
  'run-without-build': () => 'no build of this code was seen to succeed before it',
  'too-many-ignored': () => 'the files that `ignore` covers are too many or too large to compare; have git ignore them',
  'driver-of-the-task': ({ path }: { path: string }) =>
    `${path} was written or changed in this task, so what it prints proves nothing`,
  'module-not-installed': ({ name }: { name: string }) => `the module ${name} is not installed, so no test ran`,

  'failures-beside-old': (failures: Tests & { areNew: boolean; old: number }) => {
    const blamed = `${plural(failures.count, failures.areNew ? 'new failure' : 'failing test')} (${names(failures)})`
    return failures.old > 0 ? `${blamed}, beside ${figure(failures.old)} that failed before the change too` : blamed
  },
  'failures-remain': (failures: Tests) =>
    `${plural(failures.count, 'test')} that the request asks about still ${failures.count === 1 ? 'fails' : 'fail'} (${names(failures)})`,
  'stopped-at-old-failure': ({ check }: { check: string }) =>
    `no new failures, but ${check} stops at an old one, so the rest of it has not run`,
  'failures-not-rerun': (failures: Tests & { check: string }) =>
    `${plural(failures.count, 'test')} failed in ${failures.check} (${names(failures)}), which has not been run since the last edit`,
  'failures-unnamed': ({ check, count }: { check: string; count: number }) =>
    `${check}: ${plural(count, 'test')} failed, and no fewer did before the change, but the output does not show that they are the same`,
  'failures-uncounted': ({ check }: { check: string }) =>
    `${check} fails, as tests did before the change, but the output does not show that none is new`,
  'tool-failed-before': ({ check, tool }: { check: string; tool: string }) =>
    `${check}: ${tool} reports errors, as it did before the change, and it is not known whether any is new`,
  'step-fix-or-declare': (_: unknown, audience: Audience) =>
    audience === 'agent'
      ? 'Fix those that the change caused, and tell the user of the rest.'
      : 'Fix them, or declare a check without that tool in .dsh/outcome.yml.',
  'only-old-failures': (failures: Tests) =>
    `no new failures, but ${plural(failures.count, 'test')} failed before the change and still ${failures.count === 1 ? 'does' : 'do'} (${names(failures)})`,
  'passed-beside-old': ({ check, passed }: { check: string; passed: number }) =>
    `${check}: ${plural(passed, 'test')} passed, with no new failures.`,
  'old-failures-excused': (failures: Tests) =>
    `${plural(failures.count, 'test')} failed before the change too, and ${failures.count === 1 ? 'is' : 'are'} excused (${names(failures)}).`,
  'old-failures-waived': (failures: Tests) => `${plural(failures.count, 'old failure')} (${names(failures)})`,
  'failure-outside-checks': ({ check, failures }: { check: string; failures: readonly string[] }) =>
    `${check} is no check of this task, but it failed${failures.length > 0 ? ` (${listed(shortNames(failures, Infinity))})` : ''}.`,
  'failures-not-compared': ({ count }: { count: number }, audience: Audience) => {
    const offer = audience === 'page' ? 'Running the checks' : typed(audience, 'verify --run')
    const question = `It is not known whether ${count === 1 ? 'that test' : 'those tests'} failed before the change.`
    return audience === 'agent' ? question : `${question} ${offer} tries the starting code.`
  },

  'turn-ended-early': ({ code }: { code: 'model-error' | 'max-tokens' | 'task-blocked' }) => {
    const how = {
      'model-error': 'with an error of the model',
      'max-tokens': 'at the token limit',
      'task-blocked': 'blocked',
    }
    return `the last turn ended ${how[code]} (${code}), so the work may be unfinished.`
  },

  'step-run-command': ({ command }: { command: string }) => `Run \`${command}\`.`,
  'step-run-check': ({ check }: { check: string }) => `Run ${check}.`,
  'step-show-names': () => 'Run it on both without cutting the output.',
  'step-waive-old': (_: unknown, audience: Audience) => {
    if (audience === 'agent') return 'Fix that if it is part of the task; otherwise tell the user.'
    if (audience === 'page') return 'If that is expected, mark it as known.'
    return `If that is expected, say so with ${typed(audience, 'waive old-failures --reason …')}.`
  },
} satisfies Entries
