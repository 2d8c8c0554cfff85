import { listed, plural } from '../../wording.ts'
import { typed, type Audience, type Clause, type Entries } from '../catalogue.ts'

/** A script that is one test as a whole has an empty name. */
type TestAt = {
  name: string
  path: string
}

const HOW_WEAKENED = {
  emptied: 'was emptied',
  skipped: 'is now skipped',
  conditional: 'may now be skipped',
  'no-assertion': 'no longer asserts anything',
  focused: 'is now focused, which leaves other tests out',
}
const HOW_CHANGED = { addition: 'was added', removal: 'was removed', edit: 'changed' }

const test = ({ name, path }: TestAt): string => (name ? `test "${name}" in ${path}` : `the test file ${path}`)

function someFiles(first: string | undefined, count: number): string {
  if (first === undefined) return 'Files may have'
  return count > 1 ? `${first} and ${plural(count - 1, 'more file')}` : first
}

/** How tests and checks were weakened. */
export const integrity = {
  'test-weakened': (params: TestAt & { how: keyof typeof HOW_WEAKENED }) =>
    `${test(params)} ${HOW_WEAKENED[params.how]}`,
  'test-removed': ({ name, path }: TestAt) =>
    name ? `test "${name}" was removed from ${path}` : `the test file ${path} was removed`,
  'test-cases-dropped': (params: TestAt & { from: number; to: number }) =>
    `${test(params)} went from ${params.from} cases to ${params.to}`,
  'test-module-dropped': ({ name, path, conditional }: { name: string; path: string; conditional: boolean }) =>
    conditional
      ? `module "${name}" in ${path} is now built under a new condition`
      : `module "${name}" is no longer declared in ${path}`,
  /** `part` names a section of a settings file, and `subject` is as much of that name as the file itself spells. */
  'test-settings-changed': (params: { path: string; part: string; subject?: string; how: keyof typeof HOW_CHANGED }) =>
    `the ${params.part} of ${params.path} ${HOW_CHANGED[params.how]}`,
  'test-run-cut-short': ({ path }: { path: string }) => `${path} now skips tests or ends the run`,
  'test-helper-skips': ({ name, path }: TestAt) => `${name} in ${path} may now skip the tests that use it`,
  'check-definition-changed': ({ name, path }: { name?: string; path: string }) =>
    name ? `${name} in ${path} changed` : `${path} changed`,
  'test-count-dropped': ({ check, from, to }: { check: string; from: number; to: number }) =>
    `${check} ran ${plural(to, 'test')}, down from ${from}`,
  'failures-now-skipped': ({ check, tests }: { check: string; tests: string[] }) =>
    tests.length > 0
      ? `${check} now skips what failed earlier in the task (${listed(tests)})`
      : `${check} now skips more tests than when it failed, and runs fewer`,
  'tests-unlisted-at-start': ({ problem }: { problem?: string }) =>
    `the tests could not be listed when the task opened (${problem ?? 'it has no baseline'})`,
  'earlier-tests-unreadable': ({ path }: { path: string }) => `${path} changed, and its earlier tests cannot be read`,
  'test-file-unparsed': ({ path, line }: { path: string; line?: number }) =>
    line === undefined
      ? `${path} changed, and it could not be parsed, so its tests cannot be compared`
      : `${path} changed where it does not parse (line ${line}), so its tests cannot be compared`,
  'expectation-changed': (params: TestAt & { removed: boolean }) =>
    `an expectation of ${test(params)} ${params.removed ? 'was removed' : 'changed'}`,
  'expected-output-changed': ({ path, removed }: { path: string; removed: boolean }) =>
    `the snapshot or test data in ${path} ${removed ? 'was removed' : 'changed'}`,
  'suppression-added': ({ marker, path, count }: { marker: string; path: string; count: number }) =>
    `\`${marker}\` was added to ${path}${count > 1 ? ` in ${plural(count, 'place')}` : ''}`,
  'lint-settings-loosened': ({ tool, path }: { tool: string; path: string }) =>
    `the settings of ${tool} in ${path} were loosened`,

  'bent-without-source': ({ change }: { change: Clause }) => `${change}, although no source did`,
  'bent-after-failure': ({ change }: { change: Clause }) => `${change} after tests had failed there`,
  'bent-in-earlier-task': ({ change }: { change: Clause }) => `${change} (in an earlier task)`,
  'bent-checks': ({ changes, more }: { changes: readonly Clause[]; more: number }) =>
    changes.join('; ') + (more > 0 ? `; and ${more} more` : ''),

  'tests-intact': () => 'No test was removed, disabled or deselected.',
  'undo-or-waive': (_: unknown, audience: Audience) => {
    if (audience === 'agent') return 'Undo that, or tell the user why it is needed.'
    return `Undo that, or accept it with ${audience === 'page' ? 'a waiver' : typed(audience, 'waive test-integrity --reason …')}.`
  },
  'weakening-waived': ({ changes, why }: { changes: Clause; why: string }) =>
    `a person waived that ${changes} (reason: ${why}).`,
  'weakenings-all-waived': ({ waivers }: { waivers: readonly Clause[] }) => `Waived: ${waivers.join(' ')}`,
  'fixed-in-tests-alone': ({ check, paths }: { check: string; paths: readonly string[] }) =>
    `${check} went from failing to passing with only tests edited (${listed(paths)}).`,
  'expectations-followed-source': ({ changes }: { changes: Clause }) =>
    `What the tests expect changed together with the source: ${changes}.`,
  'suppressions-unchecked': ({ changes }: { changes: Clause }) => `Warnings were silenced: ${changes}.`,

  'build-older-than-source': ({ output, source }: { output: string; source: string }) =>
    `the tests load ${output}, which is older than ${source} (build it first)`,
  'copy-lacks-change': ({ copy, source }: { copy: string; source: string }) =>
    `the tests load ${copy}, an installed copy that lacks the change to ${source} (install the package from this folder first)`,
  'work-in-other-checkout': ({
    folder,
    linked,
    first,
    count,
  }: {
    folder: string
    linked: boolean
    first?: string
    count: number
  }) =>
    `${someFiles(first, count)} changed in the ${linked ? 'worktree' : 'clone'} ${folder}, which this verdict does not cover`,
  'work-in-workspace': ({ first, count }: { first?: string; count: number }) =>
    `${someFiles(first, count)} changed in the workspace itself, apart from the rest of the work`,
  'work-not-checked-out': ({ folder, branch }: { folder?: string; branch?: string }) => {
    if (folder === undefined) return `The work was committed on the branch ${branch}, which is not checked out here`
    return `The work was done in ${folder}, which is gone, and ${branch ? `is on the branch ${branch}` : 'is not in this folder'}`
  },
  'in-checkout': ({ folder, linked, what }: { folder: string; linked: boolean; what: Clause }) =>
    `In the ${linked ? 'worktree' : 'clone'} ${folder}: ${what}`,
  'step-gather-work': () => 'Merge the work into one checkout, or remove what is not wanted.',
  'step-judge-checkout': ({ base }: { base: string }) =>
    `Bring that work here, or judge it there with ${typed('binary', `verify --base ${base} --run`)}.`,
} satisfies Entries
