import { plural } from '../../wording.ts'
import type { Entries } from '../catalogue.ts'

type Count = { count: number }
type File = { file: string }
type Option = { option: string }
type Near = { nearest?: string }

const guess = (nearest: string | undefined): string => (nearest ? ` Did you mean ${nearest}?` : '')

/** What is wrong with a command as it was typed. */
const grammar = {
  'no-such-verb': ({ verb, nearest, command }: Near & { verb: string; command: string }) =>
    `there is no verb "${verb}".${guess(nearest)} \`${command} help\` lists them.`,
  'no-such-option': ({ verb, option, nearest }: Option & Near & { verb: string }) =>
    `${verb} has no option --${option}.${guess(nearest)}`,
  'option-needs-value': ({ option }: Option) => `--${option} needs a value.`,
  'option-takes-no-value': ({ option }: Option) => `--${option} takes no value.`,
  'option-given-twice': ({ option }: Option) => `--${option} is given twice.`,
  'option-needs-number': ({ option, text }: Option & { text: string }) =>
    `--${option} takes a whole number, not "${text}".`,
  'too-few-words': ({ verb, usage }: { verb: string; usage: string }) => `${verb} needs more. Usage: ${usage}`,
  'too-many-words': ({ word, usage }: { word: string; usage: string }) =>
    `"${word}" is not expected here. Usage: ${usage}`,
} satisfies Entries

const onTasks = {
  'export-previewed': ({ count, bytes, isSummary }: Count & { bytes: number; isSummary: boolean }) =>
    `${isSummary ? 'A summary of ' : ''}${plural(count, 'record')}, ${plural(bytes, 'byte')}. Nothing is written until you approve.`,
  'export-empty': () => '0 records: no task is selected.',
  'export-written': ({ count, file }: Count & File) => `Wrote ${plural(count, 'record')} to ${file}.`,
  'export-digest': ({ digest }: { digest: string }) => `Digest: ${digest}`,
  'exports-listed': ({ count }: Count) =>
    count > 0 ? `${plural(count, 'approval')}, newest first` : 'Nothing has been exported.',
  'export-valid': ({ count, file, format }: Count & File & { format: string }) =>
    `${file} is valid: ${plural(count, 'record')} of ${format}.`,
  'contract-written': ({ id, file }: File & { id: string }) => `Wrote the contract of ${id} to ${file}.`,
  'contract-opened': ({ id, file }: File & { id: string }) => `Opened ${id} from ${file}.`,
  'contribution-written': ({ count, file, isSummary }: Count & File & { isSummary: boolean }) =>
    `Wrote ${isSummary ? 'a summary of ' : ''}${plural(count, 'record')} to ${file}. Nothing was uploaded.`,
  'contribution-revoked': ({ file, isKept }: File & { isKept: boolean }) =>
    `Revoked the contribution in ${file}.${isKept ? ' The folder stays, because it holds other files too.' : ''} Ask anyone who has a copy to delete it.`,
  'report-written': ({ count, file }: Count & File) => `Wrote a report on ${plural(count, 'task')} to ${file}.`,
  'tasks-deleted': ({ count, evidence, runs }: Count & { evidence: number; runs: number }) =>
    `Deleted ${plural(count, 'task')}, with ${plural(evidence, 'evidence row')} and ${plural(runs, 'run')}. No session log was touched.`,
  'route-kept': ({ route }: { route: string }) => `This home already uses ${route}.`,
  'route-changed': ({ count, from, to, backup }: Count & { from: string; to: string; backup?: string }) =>
    `Moved ${plural(count, 'row')} from ${from} to ${to}.${backup ? ` The backup is ${backup}.` : ''}`,
  'backed-up': ({ tasks, findings, file }: File & { tasks: number; findings: number }) =>
    `Backed up ${plural(tasks, 'task')} and ${plural(findings, 'finding')} to ${file}, and checked the copy. \`outcome restore\` puts it back.`,
  'secrets-redacted': ({ count }: Count) =>
    count === 0
      ? 'No record holds a secret.'
      : `Redacted ${plural(count, 'record')}. Backups, .bak files and exports keep what they hold: delete those, and replace the secrets.`,
  'secrets-not-wiped': () => 'Another process was reading, so the old text may remain in its log. Run this again.',
} satisfies Entries

const RULE_STATES: Record<string, string> = {
  replace: 'is still a rule in PATH, though it is superseded',
  remove: 'is still a rule in PATH, though it no longer stands',
  restore: 'was a rule in PATH, and its line is gone',
}

const onFindings = {
  'finding-purged': ({ id }: { id: string }) => `Purged ${id}.`,
  'finding-copies': ({ documents }: { documents: readonly string[] }) =>
    `The ledger cannot reach copies in: ${['session logs', 'earlier exports', ...documents].join(', ')}.`,
  'rule-state': ({ id, state, file }: File & { id: string; state: string }) =>
    `${id} ${RULE_STATES[state]?.replace('PATH', () => file) ?? `is ${state} as a rule in ${file}`}.`,
  'findings-alike': ({ count, merged }: Count & { merged: boolean }) =>
    count === 0
      ? 'No two findings say the same.'
      : `${merged ? 'Merged' : 'Found'} ${plural(count, 'near-duplicate')}.`,
  'findings-moved': ({ count, from, to, stayed }: Count & { from: string; to: string; stayed: number }) =>
    `Moved ${plural(count, 'finding')} from ${from} to ${to}.${stayed > 0 ? ` ${plural(stayed, 'duplicate')} stayed.` : ''}`,
  'findings-given': ({ values }: { values: string }) => `Given in this project: ${values || 'nothing'}.`,
  'findings-exported': ({ count, file }: Count & File) => `Exported ${plural(count, 'finding')} to ${file}.`,
  'findings-file-empty': ({ file }: File) => `${file} is empty, so nothing was imported.`,
  'findings-imported': ({ count, updated, skipped }: Count & { updated: number; skipped: number }) =>
    `Imported ${plural(count, 'finding')}${updated > 0 ? `, updated ${updated}` : ''}${skipped > 0 ? `, and skipped ${plural(skipped, 'duplicate')}` : ''}.`,
} satisfies Entries

/** What the commands answer, where a card has no view of its own for it. */
export const replies = { ...grammar, ...onTasks, ...onFindings } satisfies Entries
