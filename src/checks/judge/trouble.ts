import { reason } from '../../domain/reasons/reason.ts'
import { PERMISSION_REFUSAL, SANDBOX_REFUSAL } from '../../domain/refusals.ts'
import { stepsOf } from '../shell/flow.ts'
import type { RunAssessment, RunOutput } from '../types.ts'
import type { Attempt } from './attempt.ts'

export type Trouble = Pick<RunAssessment, 'reason' | 'errorCode'>

const NOT_INSTALLED = new RegExp(
  [
    /^\S*sh(?:: line \d+|: \d+)?: (\S+): (?:command )?not found$/,
    /^(?:zsh(?::\d+)?|bundler|error): command not found: (\S+)$/,
    /^(?:g?make(?:\[\d+\])?|env|timeout): (?:failed to run command )?['‘]?([^\s'’]+)['’]?: (?:No such file or directory|Command not found)$/,
    /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/,
    /^\S*python[\d.]*(?:\.exe)?: can't open file '(?:[^']*\/)?([^']+)'/,
    /^\S*sh(?:: line \d+)?: (?:\S*\/)?(\S+): (?:\S+: bad interpreter|cannot execute: required file not found)/,
    /^\S*env: ['‘]?([^\s'’]+)['’]?: No such file or directory$/,
    /^error: (?:no such (?:sub)?command: `(\S+)`|Failed to spawn: `(\S+)`)/,
    /^'(\S+)' is not recognized as an internal|The term '(\S+)' is not recognized/,
  ]
    .map(({ source }) => source)
    .join('|'),
)
const NOT_DEFINED = new RegExp(
  '^npm (?:error|ERR!) (?:[Mm]issing script|could not determine executable|npx canceled|(?:code )?ENOENT)|ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER|RECURSIVE_EXEC_FIRST_FAIL.* not found)' +
    '|^error:? (?:Command|Script not found) "|^g?make: \\*\\*\\* (?:No targets specified|No rule to make target [^,]*$)',
)
/** A task runner says that what it ran failed. */
const TASK_FAILED =
  /^npm (?:error|ERR!) |ELIFECYCLE|ERR_PNPM_|^error(?: Command failed with|: script ".*" exited with|: Recipe `.*` failed)|^g?make(?:\[\d+\])?: \*\*\* |^Failed: +\S+#/

export const taskFailed = (lines: readonly string[]): boolean => lines.some((line) => TASK_FAILED.test(line))

export const hasTimeLimit = ({ line, workers }: Attempt): boolean =>
  stepsOf(line).some((step) => step.timeLimit && stepsOf(step).some((inner) => workers.includes(inner)))

export function interruption({ timedOut, aborted, exitCode, textOnly }: RunOutput): Trouble | undefined {
  if (timedOut) return { reason: reason('run-timed-out'), errorCode: 'verification-timeout' }
  if (aborted) return { reason: reason('run-cancelled') }
  return exitCode === null && !textOnly ? { reason: reason('run-without-exit-code') } : undefined
}

/** An exit code that speaks of the run's surroundings, not of the check. */
export function troubleByCode(attempt: Attempt, code: number | undefined): Trouble | undefined {
  if (code === 126 || code === 127)
    return {
      reason: reason('program-not-started', { code }),
      errorCode: 'verification-command-failed',
    }
  if (code === 124 && hasTimeLimit(attempt))
    return { reason: reason('run-timed-out'), errorCode: 'verification-timeout' }
  // Hang-up, interrupt, quit, kill, a closed pipe, terminate. An abort or a segmentation fault is the program's own.
  return [129, 130, 131, 137, 141, 143].includes(code ?? 0) ? { reason: reason('run-signalled', { code }) } : undefined
}

export function troubleInOutput(lines: readonly string[]): Trouble | undefined {
  const errorCode = 'verification-command-failed'
  for (const line of lines) {
    const program = NOT_INSTALLED.exec(line)?.slice(1).find(Boolean)
    if (program) return { reason: reason('program-not-found', { name: program.slice(0, 60) }), errorCode }
    if (NOT_DEFINED.test(line)) return { reason: reason('script-not-defined'), errorCode }
    if (/^g?make(?:\[\d+\])?: \*\*\* .*Error 12[67]$/.test(line))
      return { reason: reason('program-not-started', {}), errorCode }
    if (/^g?make(?:\[\d+\])?: \*\*\* .*(?:Killed|Terminated|Interrupt|Error 1(?:30|37|43))$/.test(line))
      return { reason: reason('run-signalled', {}) }
  }
  return undefined
}

const NO_DOCKER =
  /Cannot connect to the Docker daemon|docker daemon (?:is not running|running\?)|connect to the [Dd]ocker (?:daemon socket|API)|Could not find a (?:working container runtime|valid Docker environment)|Error while fetching server API version|Cannot connect to Podman/
const DJANGO_NOT_SET_UP = /ImproperlyConfigured: Requested setting|AppRegistryNotReady: Apps aren't loaded yet/

/**
 * What the machine lacks or forbids. Ask only where no test has a result, since a test may print any of this.
 * A permission error may be the very fault that a script of the project looks for, so it counts only for a known runner.
 */
export function troubleInSurroundings(lines: readonly string[], hasKnownRunner: boolean): Trouble | undefined {
  const shows = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line))
  const errorCode = 'verification-command-failed'
  if (shows(NO_DOCKER)) return { reason: reason('docker-unavailable'), errorCode }
  if (shows(SANDBOX_REFUSAL) || (hasKnownRunner && shows(PERMISSION_REFUSAL)))
    return { reason: reason('access-refused'), errorCode }
  return shows(DJANGO_NOT_SET_UP) ? { reason: reason('django-not-set-up'), errorCode } : undefined
}

export const wasInterrupted = (lines: readonly string[]): boolean =>
  lines.some((line) => /^(?:!+ )?KeyboardInterrupt(?: !+)?$/.test(line))
