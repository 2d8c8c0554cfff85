import { resolve } from 'node:path'
import type { PlannedRun } from '../../checks/line.ts'
import { stepsOf } from '../../checks/shell/flow.ts'
import type { RunOutput } from '../../checks/types.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { readSmallText } from '../../workspace/project-files.ts'

const PASSED_AS_A_WHOLE = /^(?:✔|ok \d+ -) (\S{1,300}\.[cm]?[jt]s)(?: \(|\r?$)/gm
const NOTHING_MADE =
  /^g?make: (?:[`'‘](tests?|check)['’] is up to date|Nothing to be done for [`'‘](tests?|check)['’])/m

/** node:test counts a file that exits before its tests run as one passing test, named after the file. Gives such a file. */
function fileCutShort({ attempt }: PlannedRun, { stdout }: RunOutput): string | undefined {
  const cwd = attempt.workers.find(({ reader }) => reader?.name === 'node:test')?.cwd
  if (cwd === undefined) return undefined
  return [...stdout.matchAll(PASSED_AS_A_WHOLE)]
    .slice(0, RUN_LIMITS.filesExamined)
    .map(([, file = '']) => file)
    .find((file) => {
      const text = readSmallText(resolve(cwd, file)) ?? ''
      return (
        text.includes('node:test') &&
        /^(?:await )?(?:test|it|describe|suite)\(/m.test(text.replace(/\/\*[^]*?(?:\*\/|$)/g, ''))
      )
    })
    ?.replace(`${cwd}/`, '')
}

/** Why a run that ended well did not run the tests, where only the project or the task runner's words show it. */
export function whyHollow(
  planned: PlannedRun,
  output: RunOutput,
  passed: number | undefined,
  backdated: string | undefined,
): string | undefined {
  if (backdated) return `${backdated} is dated before the last build, which may have been reused (touch the file)`
  const file = fileCutShort(planned, output)
  if (file) return `${file} ended before its tests ran`
  const target = passed ? undefined : NOTHING_MADE.exec(output.stdout)
  const isOwn = target && planned.attempt.targets.flatMap(stepsOf).some(({ task }) => task === 'target')
  return isOwn ? `make found nothing to do for "${target[1] ?? target[2]}"` : undefined
}

/** The persistent shell answers early, and with no exit code, once a program waits for input. So does a pipe's reader. */
export function withKnownEnd({ attempt }: PlannedRun, output: RunOutput): RunOutput {
  const mayWait =
    output.textOnly &&
    output.exitCode === 0 &&
    stepsOf(attempt.line).some(({ pipeline, argv }) => pipeline !== undefined || argv[0] === 'read')
  return mayWait ? { ...output, exitCode: null } : output
}
