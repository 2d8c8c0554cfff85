import { listed, plural } from '../../wording.ts'
import type { Clause, Entries } from '../catalogue.ts'

const here = (actual: string | undefined): string => (actual === undefined ? '' : ` (here: ${actual})`)
const inWords = (trigger: string): string => trigger.replace('_', ' ')

type Condition = { condition: string; actual?: string }
type Place = { place: string }
type Path = { path: string }
type Flip = { outcome: string }
type Id = { id: string }

/** Why a finding holds, or no longer does. */
const applicability = {
  'condition-holds': ({ condition, actual }: Condition) => `${condition} holds${here(actual)}`,
  'condition-fails': ({ condition, actual }: Condition) => `${condition} does not hold${here(actual)}`,
  'condition-unknown': ({ condition, actual }: Condition) => `${condition} cannot be checked${here(actual)}`,
  'scope-not-understood': ({ key }: { key: string }) => `the scope's "${key}" is not understood`,
  'trigger-quiet': ({ trigger }: { trigger: string }) => `no ${inWords(trigger)} since it was validated`,
  'trigger-fired': ({ trigger }: { trigger: string }) => `there was a ${inWords(trigger)} since it was validated`,
  'cited-unchanged': ({ place }: Place) => `${place} is unchanged`,
  'cited-moved': ({ place, lines }: Place & { lines: string }) => `${place} only moved, to ${lines}`,
  'cited-changed': ({ place }: Place) => `${place} has changed`,
  'cited-gone': ({ path }: Path) => `${path} is gone or unreadable`,
  'cited-elsewhere': ({ place }: Place) => `${place} is in another project, which is not here`,
  'cited-check-diverged': ({ command, outcome }: Flip & { command: string }) =>
    `the cited check ${command} has since ${outcome}ed on other code`,
} satisfies Entries

/** Why the ledger could not locate a source. */
const sources = {
  'source-unreadable': ({ path, mebibytes }: Path & { mebibytes: number }) =>
    `${path} is not a readable file of at most ${mebibytes} MiB`,
  'source-outside': ({ path }: Path) => `${path} is outside the workspace`,
  'source-too-short': ({ path, lines }: Path & { lines: number }) => `${path} has ${plural(lines, 'line')}`,
  'source-blank': ({ place }: Place) => `${place} is blank`,
  'source-not-utf8': ({ path }: Path) => `${path} is not UTF-8 text; save it as UTF-8, or cite the whole file`,
  'source-never-ran': () => 'the ledger saw no such command finish; give the command line exactly as it ran',
  'source-never-said': () => 'no message of the user holds these words; quote a whole phrase exactly',
  'source-no-commit': () => 'the repository has no such commit',
  'source-no-evidence': () => 'no finding of this project has evidence with this id',
  'source-not-checkable': () => 'the ledger cannot open such a source',
  'cited-run': ({ outcome, why }: Flip & { why: Clause }) => `${outcome}: ${why}`,
} satisfies Entries

/** What the ledger itself writes into a finding's history. */
const history = {
  'check-flipped': ({ outcome, sameCode }: Flip & { sameCode: boolean }) =>
    `the cited check ${outcome}ed on ${sameCode ? 'the same' : 'other'} code`,
  'check-agreed': ({ outcome }: Flip) => `the cited check ${outcome}ed again`,
  'finding-imported': () => 'imported',
  'finding-repeated': () => 'recorded again',
  'finding-no-reason': () => 'no reason was given',
  'finding-reworded': () => 'they say the same in other words',
  'finding-carried-over': ({ id }: Id) => `carried over from ${id}`,
  'finding-own-words': () => "it rests on the user's own words",
  'finding-assessed-apart': () => 'the imported file and this ledger assess it differently',
  'finding-held-back': () => 'an imported file alone does not widen where or when it is recalled',
} satisfies Entries

type Names = { names: string; more: number }
const named = ({ names, more }: Names): string => (more > 0 ? `${names} and ${more} more` : names)

/** What the ledger records by itself. The model is told these, so they are short. */
const lessons = {
  'lesson-test-command': ({ command, notThis }: { command: string; notThis?: string }) =>
    `Run the tests with \`${command}\`${notThis ? `; \`${notThis}\` does not work` : ''}`,
  'lesson-old-failures': (tests: Names) => `Already failing: ${named(tests)}`,
  'lesson-flaky-tests': (tests: Names) => `Flaky: ${named(tests)}`,
  'lesson-slow-suite': ({ seconds }: { seconds: number }) =>
    `The whole test suite takes over ${seconds} s; run only related tests`,
  'lesson-observed': () => "the ledger saw it in a task's test runs",
  'lesson-changed': () => 'a later run shows otherwise',
  'lesson-contradicted': () => 'a later run shows that it no longer holds',
} satisfies Entries

/** Why a change of a finding is declined. */
const refusals = {
  'finding-cannot-cite': ({ ref, why }: { ref: string; why: Clause }) => `cannot cite "${ref}": ${why}`,
  'finding-unknown': ({ id }: Id) => `no finding of this project has the id "${id}". A search gives the ids`,
  'finding-retired': ({ id, state, successor }: Id & { state: string; successor?: string }) =>
    `${id} is ${state}. ${successor ? `Use its successor, ${successor}` : 'A person can restore it'}`,
  'finding-unchanged': ({ id }: Id) => `that is what ${id} says already. To confirm it, revalidate it`,
  'finding-would-repeat': ({ id, other }: Id & { other: string }) => `${id} would then be a duplicate of ${other}`,
  'finding-stays': ({ id, state, why }: Id & { state: string; why: Clause }) => `${id} stays ${state}: ${why}`,
  'finding-true-or-false': ({ kind }: { kind: string }) =>
    `not_applicable is for a constraint, a decision or a procedure; this ${kind} is true or false`,
  'finding-needs-support': () =>
    'supported needs supporting evidence that the ledger can locate: cite lines of a file, a command that ran, a commit or the words of the user',
  'finding-needs-newer-support': () =>
    'the newest located evidence contradicts it: cite newer supporting evidence, or leave the assessment to a person',
  'finding-was-refuted': () => 'it was refuted, so cite new supporting evidence that the ledger can locate',
  'finding-lines-lost': ({ places }: { places: readonly string[] }, audience) =>
    `the ledger cannot tell what became of ${listed(places)}. Where is it now? ` +
    (audience === 'page' ? 'Give the lines' : 'Give the lines with --file PATH:LINE, or your word with --note TEXT'),
  'rule-not-sound': ({ id, state }: Id & { state: string }) => `${id} is ${state}, so it cannot become a rule`,
  'rule-changed': () => 'that is not the digest of the rule as it is now. Look at the diff again',
} satisfies Entries

export const findings = { ...applicability, ...sources, ...history, ...lessons, ...refusals } satisfies Entries
