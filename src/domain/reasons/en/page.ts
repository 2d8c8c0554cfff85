import type { Entries } from '../catalogue.ts'
import { figure } from '../../wording.ts'

type Path = { path: string }
type Command = { command: string }

/** A criterion that nobody has described, by what it demands. */
const demands = {
  'demand-tests-intact': () => 'Tests were not weakened',
  'demand-exit-code': ({ command, code }: Command & { code: number }) => `${command} exits with ${code}`,
  'demand-test-counts': ({ command, least, most }: Partial<Command> & { least: number; most?: number }) =>
    `${command ?? 'the tests'}: at least ${least} pass${most === undefined ? '' : `, at most ${most} fail`}`,
  'demand-diagnostics': ({ command, errors, warnings }: Command & { errors: number; warnings: number }) =>
    `${command}: at most ${errors} errors and ${warnings} warnings`,
  'demand-file': ({ path, exists }: Path & { exists: boolean }) => `${path} ${exists ? 'exists' : 'is absent'}`,
  'demand-digest': ({ path }: Path) => `${path} has the expected content`,
  'demand-schema': ({ path }: Path) => `${path} matches its schema`,
  'demand-scope': ({ allowed, forbidden }: { allowed: readonly string[]; forbidden: readonly string[] }) =>
    `changes stay in ${allowed.join(', ') || 'the workspace'}${forbidden.length > 0 ? ` and out of ${forbidden.join(', ')}` : ''}`,
} satisfies Entries

/** What is wrong with a field of a form. */
const fields = {
  'field-empty': () => 'Fill this in.',
  'field-too-long': ({ most }: { most: number }) => `Use at most ${figure(most)} characters.`,
  'field-no-path': () => 'Give a path inside the workspace, relative to it, such as src/index.ts.',
  'field-no-claim': () => 'State one claim in words. Steps and lists go in the details.',
  'field-no-tags': ({ count, most }: { count: number; most: number }) =>
    `Give at most ${count} tags, of at most ${most} characters each.`,
  'field-has-secret': () => 'This holds a secret, which the ledger does not store, so it could never be run.',
} satisfies Entries

/** What the web UI says in the service's name. */
export const page = {
  ...demands,
  ...fields,
  'checks-need-session': () => "Checks run in the sandbox of a session in the task's own folder. Open one there.",
  'checks-running': () => 'The checks of this task are running already.',
  'verdict-was-accepted': ({ id }: { id: string }) =>
    `${id} keeps the verdict that was accepted. Leave out the id to check today's code in a new task.`,
  'export-withheld': ({ count }: { count: number }) =>
    `Left out, because their privacy policy forbids export: ${figure(count)} ${count === 1 ? 'task' : 'tasks'}.`,
  'export-outdated': ({ id, recorded, now }: { id: string; recorded: string; now: string }, audience) =>
    `${id} was last recorded as ${recorded}, but is ${now} now. ` +
    (audience === 'page' ? 'An export holds the recorded verdict.' : '`verify` records that.'),
  'reading-session': ({ nth, of }: { nth: number; of: number }) => `Reading session ${figure(nth)} of ${figure(of)}`,
} satisfies Entries
