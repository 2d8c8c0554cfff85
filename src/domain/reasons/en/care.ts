import { plural } from '../../wording.ts'
import type { Clause, Entries } from '../catalogue.ts'

type Profile = { profile: string }
type File = { file: string }

const problems = {
  'doctor-outcome-loop': ({ profile, isOff }: Profile & { isOff: boolean }) =>
    `the ${profile} profile has dsh-outcome-loop. While that is enabled, ${isOff ? 'the ledger is off there, and ' : ''}it overwrites what others write to outcome_loop.json`,
  'doctor-in-profile': ({ profile, what }: Profile & { what: Clause }) => `in the ${profile} profile, ${what}`,
  'doctor-secrets': ({ count }: { count: number }) =>
    `what looks like a secret is stored unredacted in ${plural(count, 'record')}, by an earlier release`,
  'doctor-turned-off': ({ fault }: { fault: string }) => `this host turned the ledger off at: ${fault}`,
  'doctor-no-fingerprint': ({ why }: { why: Clause }) => `this folder cannot be fingerprinted: ${why}`,
} satisfies Entries

const remedies = {
  'remedy-outcome-loop': ({ profile }: Profile) =>
    `Run \`dsh plugin --profile ${profile} remove dsh-outcome-loop\`. Its data is kept.`,
  'remedy-git': () => 'Make git work there, then send the agent a message.',
  'remedy-upgrade': ({ restart }: { restart: boolean }) =>
    `Upgrade dsh-outcome-ledger${restart ? ', then restart DSH' : ''}.`,
  'remedy-secrets': () => 'Run `outcome doctor --remove-secrets`.',
  'remedy-restart': ({ later }: { later: boolean }) => `Restart this host${later ? ' once that is mended' : ''}.`,
  'remedy-project-file': () => 'Correct the project file. Until then, new tasks here have no checks.',
  'remedy-folder': () => "Mend that, or work in a project's own folder. Until then, no task here can pass.",
  'remedy-setting': () => 'Correct the setting, then restart DSH.',
  'remedy-lock': ({ file }: File) => `Stop every DSH host and delete ${file}. It holds no data.`,
  'remedy-install': () => 'Install dsh-outcome-ledger again, with the Node that runs it.',
  'remedy-home': () => 'Point DSH_HOME at a folder, or move the file that stands in the way.',
  'remedy-restore': ({ backup, isJson }: { backup?: string; isJson: boolean }) =>
    [
      `Stop every DSH host, then run \`outcome restore ${backup ?? 'FOLDER'}\`${backup ? '' : ' if you have a backup'}.`,
      isJson ? 'Or correct the file in an editor.' : "The sqlite3 program's .recover may save rows from a copy.",
      'To start afresh, move the file elsewhere.',
    ].join(' '),
  'remedy-locked': () =>
    'End the program that holds it, such as a database browser or a suspended host. Running hosts then catch up by themselves.',
  'remedy-full': () => 'Free some disk space. Running hosts then catch up by themselves.',
  'remedy-read-only': ({ folder }: { folder: string }) =>
    `Give yourself write access to the file and to all of ${folder}, then restart DSH.`,
  'remedy-version': () =>
    'Use the release of dsh-outcome-ledger that wrote it, or a later one, in every profile and for the binary. Or `outcome restore` an earlier backup.',
} satisfies Entries

const notes = {
  'doctor-no-check': () => 'No check was found in this folder. Name one in .dsh/outcome.yml, or with `check COMMAND`.',
  'doctor-no-profile': () =>
    'No profile of this home has the plugin, so no session is recorded. `dsh plugin --profile NAME add` installs it.',
  'doctor-other-release': ({ profile, theirs, ours }: Profile & { theirs: string; ours: string }) =>
    `The ${profile} profile has release ${theirs}, and this is ${ours}. Keep them in step.`,
  'storage-json-unread': ({ file }: File) =>
    `${file} is not read, because this home stores its tasks in sqlite. \`outcome migrate --to sqlite\` takes its tasks in.`,
  'storage-other-route': ({ backend, route }: { backend: string; route: string }) =>
    `storage.backend is ${backend}, but this home stores its tasks in ${route}, and goes on doing so. \`outcome migrate --to ${backend}\` moves them.`,
  'storage-json-slow': ({ file, mebibytes }: File & { mebibytes: number }) =>
    `${file} has grown to ${mebibytes} MiB, and every write rewrites it. \`outcome migrate --to sqlite\` makes it fast again.`,
} satisfies Entries

/** What `doctor` says. */
export const care = { ...problems, ...remedies, ...notes } satisfies Entries
