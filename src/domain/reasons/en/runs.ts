import type { Clause, Entries } from '../catalogue.ts'

type Name = { name: string }
type Code = { code: number }
type Cache = { tool: string; force: string }
type Why = { why: Clause }

/** What the exit status and the output of a run prove. */
export const runs = {
  'run-exited': ({ code }: Code) => `it exited with ${code}`,
  'run-exited-otherwise': ({ code, expected }: Code & { expected: number }) =>
    `it exited with ${code}, not ${expected}`,
  'run-passed': () => 'its tests passed',
  'run-clean': ({ warnings }: { warnings: number }) =>
    warnings > 0 ? `no errors, ${warnings} warning${warnings === 1 ? '' : 's'}` : 'no errors',
  'run-failed': () => 'it failed',
  'run-failed-but': ({ why }: Why) => `it failed, but ${why}`,
  'run-never-started': () => 'it never ran',
  'run-folder-change-failed': () => 'a change of folder failed',
  'run-exit-code-unknown': () => 'its own exit code is not known',
  'run-exit-contradicted': () => 'it exited with 0, but its output holds results that disagree',
  'run-stopped-by-head': () => 'head may have stopped it',
  'run-unfinished': () => 'it stopped before its closing summary',
  'run-replayed': ({ tool, force }: Cache) =>
    `${tool} replayed an earlier result from its cache (run it with ${force})`,
  'run-maybe-replayed': ({ tool, force }: Cache) =>
    `${tool} may have replayed an earlier result from its cache (run it with ${force})`,
  'summary-missing': ({ name }: Name) => `the closing summary of ${name} is missing`,
  'summary-echoed': () => 'the line itself prints a summary',

  // Why the output shows no pass where the exit status is another command's.
  'status-masked': ({ why }: Why) => `its exit status is masked, and ${why}`,
  'output-unseen': () => 'its output was not seen',
  'output-hidden': () => 'its output is not shown',
  'output-without-result': () => 'its output does not show the result',
  'output-without-summary': () => 'its closing summary is not shown',
  'output-without-errors': () => 'its errors are not shown',
  'output-without-threshold': () => 'its output does not show whether it met its threshold',
  'output-without-step': ({ name }: Name) => `the result of ${name} is not shown`,
  'output-filtered': ({ by }: { by: Clause }) => `${by} may have dropped a failure`,
  'output-limit': () => 'the output limit',
  'output-compound-filter': () => 'a compound command',
  'output-of-other-command': ({ name }: Name) => `${name} could have printed the summary`,
  'output-disagrees': () => 'its output holds results that disagree',
  'output-from-old-log': () => 'the log may be an old one',
  'reporter-incomplete': () => 'its reporter does not show every kind of failure',
  'wrapper-opaque': ({ name }: Name) => `what ${name} does besides is not known`,
  'task-runner-failed': () => 'the task runner reports an error',
  'run-near-time-limit': () => 'it may have been stopped at its time limit',

  // Trouble: the surroundings stopped the run, which says nothing about the code.
  'run-timed-out': () => 'it timed out',
  'run-cancelled': () => 'it was cancelled',
  'run-without-exit-code': () => 'it ended without an exit code',
  'run-signalled': ({ code }: Partial<Code>) => `it was stopped by a signal${code ? ` (exit code ${code})` : ''}`,
  'program-not-found': ({ name }: Name) => `${name} was not found`,
  'program-not-started': ({ code }: Partial<Code>) => {
    if (code === undefined) return 'a program was not found or could not be started'
    return `a program ${code === 127 ? 'was not found' : 'could not be started'} (exit code ${code})`
  },
  'run-interrupted': () => 'it was interrupted',
  'docker-unavailable': () => 'it needs Docker, which could not be reached',
  'access-refused': () => 'the sandbox or the system refused it access before any test ran',
  'django-not-set-up': () => "Django's settings were not loaded, so its tests cannot run in this way",
  'script-not-defined': () => 'a script, target or program in the line does not exist',
} satisfies Entries
