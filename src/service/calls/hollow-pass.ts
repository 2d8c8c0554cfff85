// Runs that end well without having run the tests, where only the project or the task runner's words show it.
import type { PlannedRun } from '../../checks/line.ts'
import { filesEndedEarly } from '../../checks/runs/hollow.ts'
import { stepsOf, type Flow } from '../../checks/shell/flow.ts'
import type { RunOutput } from '../../checks/types.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { readSmallText } from '../../workspace/project-files.ts'

const NOTHING_MADE =
  /^g?make: (?:[`'‘](tests?|check)['’] is up to date|Nothing to be done for [`'‘](tests?|check)['’])/m

export function fileEndedEarly(cwd: string, { stdout }: RunOutput): Reason | undefined {
  const [file] = filesEndedEarly(stdout.split('\n'), cwd, (path) => readSmallText(path))
  return file === undefined ? undefined : reason('file-ended-early', { path: file.replace(`${cwd}/`, '') })
}

export function nothingMade({ attempt }: PlannedRun, { stdout }: RunOutput): Reason | undefined {
  const [, upToDate, nothingToDo] = NOTHING_MADE.exec(stdout) ?? []
  const target = upToDate ?? nothingToDo
  const isOwn = attempt.targets.flatMap(stepsOf).some(({ task }) => task === 'target')
  return target !== undefined && isOwn ? reason('nothing-to-make', { target }) : undefined
}

/** The persistent shell answers early, and with no exit code, once a program waits for input. So does a pipe's reader. */
export function withKnownEnd(line: Flow, output: RunOutput): RunOutput {
  const mayWait =
    output.textOnly &&
    output.exitCode === 0 &&
    stepsOf(line).some(({ pipeline, argv }) => pipeline !== undefined || argv[0] === 'read')
  return mayWait ? { ...output, exitCode: null } : output
}
