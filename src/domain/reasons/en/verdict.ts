import { listed, plural, sentence } from '../../wording.ts'
import { typed, type Audience, type Clause, type Entries } from '../catalogue.ts'

/** A criterion as it is named: its command in backticks, or its description in quotes. */
type Named = { check: string }
type Files = { files: readonly string[] }
type Event = Named & { event: 'pass' | 'fail' | 'unknown' | 'decided' }

const PAST = { pass: 'passed', fail: 'failed', unknown: 'ran', decided: 'was decided' }

/** What the evidence says of a criterion and of the task. */
export const verdict = {
  'nothing-done': () => 'nothing has changed, and no check has run.',
  'no-check': () => 'no check decides this task',
  'no-check-findable': ({ cause }: { cause: Clause }) =>
    `the workspace cannot be read, so no check was found: ${sentence(cause)}`,
  'workspace-cannot-be-read': ({ cause }: { cause: Clause }) => `the workspace cannot be read: ${sentence(cause)}`,
  'workspace-gone': () => 'the workspace folder no longer exists.',
  'no-baseline': () => 'the task has no baseline',

  'check-result': ({ check, result }: Named & { result: Clause }) => `${check}: ${sentence(result)}`,
  'check-not-run': ({ check }: Named) => `${check} has not been run`,
  'check-awaits-person': ({ check }: Named) => `${check} awaits a person's decision`,
  'check-awaits-verifier': ({ check }: Named) => `${check} has no answer yet`,
  'check-abandoned': ({ check }: Named) => `${check}: the task was abandoned.`,
  'check-conflict': ({ check }: Named) => `${check} both passed and failed on the same code`,
  'check-without-result': ({ check, code, cause }: Named & { code: string; cause: Clause }) =>
    `${check} gave no result (${code}): ${sentence(cause)}`,
  'check-passed-in-part': ({ check, cause }: Named & { cause: Clause }) => `${check} passed only in part: ${cause}`,
  'check-unclear': ({ check, cause }: Named & { cause: Clause }) => `${check} gave no clear result: ${sentence(cause)}`,
  'check-impossible': ({ check, cause }: Named & { cause: Clause }) => `${check} cannot be checked: ${sentence(cause)}`,
  'fewer-pass-now': ({ result, now, earlier }: { result: Clause; now: number; earlier: number }) =>
    `${result}; ${now} pass now, and ${earlier} did earlier`,

  'stale-by-age': ({ check, event, seconds }: Event & { seconds: number }) =>
    `${check} ${PAST[event]} more than ${seconds} s ago, which is too old`,
  'stale-by-cause': ({ check, event, cause }: Event & { cause: Clause }) => `${check} ${PAST[event]}, but ${cause}`,
  /** Without `files`, it is not known which. */
  'stale-by-change': ({ check, event, files }: Event & Partial<Files>) =>
    `${files ? listed(files) : 'the workspace'} changed after ${check} ${PAST[event]}`,
  'stale-perhaps': ({ check, event }: Event) => `files may have changed after ${check} ${PAST[event]}`,
  'known-from-backfill': () => 'known only from the session log',
  'code-unknown': () => 'it is not known on which code',
  'changed-while-running': ({ files }: Files) => `${listed(files)} changed while it ran`,
  'changed-around-run': () => 'the same command line may have changed files both before and after it',
  'known-from-log': () => 'that run is known only from the session log, so not on which code',
  'maybe-changed-since': () => 'files may have changed during or after that run',
  'ran-on-stash': () => 'it ran while the changes were stashed',

  'step-run': () => 'Run it.',
  'step-run-again': () => 'Run it again.',
  'step-run-alone': () => 'Run it again, on its own.',
  'step-run-all': () => 'Run all of it.',
  'step-fix': () => 'Fix it and run it again.',
  'step-correct': () => 'Correct it.',
  'step-decide': () => 'Accept or reject the work.',
  'step-verify-in-host': () => 'Verify in a host that has its verifier.',
  'step-settle': (_: unknown, audience: Audience) => {
    if (audience === 'agent') return 'Find the flaky test.'
    if (audience === 'page') return 'Find the flaky test, or run the checks to settle it.'
    return `Find the flaky test, or settle it with ${typed(audience, 'verify --run')}.`
  },
  'step-add-check': (_: unknown, audience: Audience) =>
    audience === 'page' ? '' : `Add one with ${typed(audience, 'check COMMAND')}, or in .dsh/outcome.yml.`,

  'fact-unfinished': () => 'it did not run to its end',
  'fact-exit-code': ({ code }: { code: number }) => `it exited with ${code}`,
  'fact-tests': ({ passed, failed, least }: { passed: number; failed: number; least?: number }) =>
    `${plural(passed, 'test')} passed and ${failed} failed${least === undefined ? '' : `, but at least ${least} must pass`}`,
  'fact-diagnostics': ({ errors, warnings }: { errors: number; warnings: number }) =>
    `${plural(errors, 'error')} and ${plural(warnings, 'warning')}`,
  'fact-file': ({ path, exists }: { path: string; exists: boolean }) =>
    `${path} ${exists ? 'exists' : 'does not exist'}`,
  'fact-no-digest': ({ path }: { path: string }) => `${path} has no digest`,
  'fact-digest': ({ path, same }: { path: string; same: boolean }) =>
    `${path} ${same ? 'has the expected content' : 'has other content than expected'}`,
  'fact-no-regular-file': ({ description }: { description: string }) => `${description}: it is no regular file`,
  'fact-out-of-scope': ({ files }: Files) => `${listed(files)} changed, outside the allowed scope`,
  'fact-in-scope': () => 'every change is in scope',
  'fact-undecided': () => 'nobody has decided',
  'fact-decided': ({ decision }: { decision: 'accepted' | 'rejected' | 'revised' }) =>
    `a person ${decision === 'revised' ? 'asked for changes to' : decision} the work`,
  'verifier-silent': ({ cause }: { cause: string }) => `the verifier gave no answer (${cause})`,

  'too-few-passed': ({ passed, least }: { passed: number; least: number }) =>
    `${plural(passed, 'test')} passed, but at least ${least} must`,
  'too-many-diagnostics': ({ found, errors, warnings }: { found: Clause; errors: number; warnings: number }) =>
    `${found}, where ${errors} and ${warnings} are allowed`,
  'passes-uncounted': () => 'its output does not show how many tests passed',
  'warnings-uncounted': () => 'its warnings could not be counted, because not all of its output was shown',
  'report-not-written': ({ path }: { path: string }) => `it did not write ${path}`,
  'report-unclear': ({ path, cause }: { path: string; cause: Clause }) => `${path}: ${cause}`,
  'report-too-large': ({ mebibytes }: { mebibytes: number }) => `it is unreadable or larger than ${mebibytes} MiB`,
  'report-blank': () => 'it is empty',
  'source-backdated': ({ path }: { path: string }) =>
    `${path} is dated before the last build, which may have been reused (touch the file)`,
  'file-ended-early': ({ path }: { path: string }) => `${path} ended before its tests ran`,
  'nothing-to-make': ({ target }: { target: string }) => `make found nothing to do for "${target}"`,
  'sandbox-refused-write': () => 'the read-only sandbox refused a write',
  'check-not-started': ({ cause }: { cause: string }) => `it could not be started: ${cause}`,
  'check-over-output-limit': ({ bytes }: { bytes: number }) =>
    `it printed more than ${bytes} bytes (verification.maxCommandOutputBytes)`,
  'check-over-time-limit': ({ seconds }: { seconds: number }) =>
    `it did not end within ${seconds} s (verification.commandTimeoutMs)`,
  'check-running': ({ command, nth, of, seconds }: { command: string; nth: number; of: number; seconds: number }) =>
    `Running \`${command}\` (${nth} of ${of}, ${seconds} s)`,
} satisfies Entries
