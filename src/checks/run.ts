import { basename, dirname, resolve } from 'node:path'
import { inEnglish, reason, type ReasonCode } from '../domain/reasons/reason.ts'
import { isIdle } from './arguments.ts'
import { attemptOf } from './judge/attempt.ts'
import { judge } from './judge/judge.ts'
import { linesOf } from './judge/text.ts'
import { environmentFit } from './match/environment.ts'
import { type Flow, leavesOf, partsOf, programOf, type Step } from './shell/flow.ts'
import { isBuildTool, isHousekeeping, isReadOnly } from './shell/programs.ts'
import { newScope } from './shell/scope.ts'
import { analyseLine } from './shell/walk.ts'
import type { Assessment, ProjectFiles, RunAssessment } from './types.ts'

export interface Run {
  command: string
  stdout?: string
  stderr?: string
  /** Null if a signal ended it. */
  exitCode: number | null
}

const ROOT = resolve('/project')

/** Without a project, it does not matter where a command ran. */
const ABOUT_THE_FOLDER = new Set<ReasonCode>(['command-folder-unknown', 'command-may-run-elsewhere'])

/** Package managers announce each script that they run, which is all that we learn of the project. */
function announcedScripts(stdout: string): ProjectFiles {
  const lines = linesOf(stdout)
  const announced = lines.flatMap((line, at) => {
    const name = /^> (?:\S+@\S* )?([\w:.-]+)(?: \S+)?$/.exec(lines[at - 1] === '' || at === 0 ? line : '')?.[1]
    return name && lines[at + 1]?.startsWith('> ') ? [[name, lines[at + 1]!.slice(2)] as const] : []
  })
  const scripts = Object.fromEntries(announced)
  const manifest =
    announced.length > 0 && Object.keys(scripts).length === announced.length ? JSON.stringify({ scripts }) : undefined
  return {
    read: (path) => (basename(path) === 'package.json' && dirname(path) === ROOT ? manifest : undefined),
    testFiles: () => [],
  }
}

/** The commands as the line types them: a script counts as one, and `bash -c` as what it holds. */
const typedSteps = (flow: Flow): Step[] =>
  flow.type === 'step' && (flow.task || !flow.body) ? [flow] : partsOf(flow).flatMap(typedSteps)

const runsTests = (step: Step): boolean =>
  leavesOf(step).some(({ reader }) => reader?.kind === 'tests') ||
  (step.task !== undefined && /test|spec/.test(step.argv.slice(0, 2).join(' ')))

type Judged = Pick<RunAssessment, keyof Assessment>

function publicPart({ outcome, reason: why, passed, failed, skipped, errors, warnings, failures }: Judged): Assessment {
  return {
    outcome,
    reason: inEnglish(why),
    ...Object.fromEntries(
      Object.entries({ passed, failed, skipped, errors, warnings, failures }).filter(
        ([, value]) => value !== undefined,
      ),
    ),
  }
}

/** `judgeRun` as the library offers it. */
export function assessRun(run: Run): Assessment {
  const { command, stdout = '', stderr = '', exitCode } = Object(run) as Run
  const wrong = Object.entries({ command, stdout, stderr }).find(([, value]) => typeof value !== 'string')?.[0]
  if (wrong) return { outcome: 'unknown', reason: `${wrong} must be a string` }
  if (exitCode !== null && !Number.isInteger(exitCode))
    return { outcome: 'unknown', reason: 'exitCode must be an integer or null' }
  return publicPart(judgeRun({ command, stdout, stderr, exitCode }))
}

/** Judges a finished command line by itself, narrowed or not, without its project. */
export function judgeRun({ command, stdout = '', stderr = '', exitCode }: Run): Judged {
  const project = { root: ROOT, files: announcedScripts(stdout), output: `${stdout}\n${stderr}` }
  const line = analyseLine(command, project, newScope(ROOT))?.flow
  if (!line) return { outcome: 'unknown', reason: reason('line-too-complex') }
  const steps = typedSteps(line).filter((step) => !isHousekeeping(step) && !isIdle(step.argv) && !isReadOnly(step))
  const checks = steps.filter((step) => step.reader || step.task || isBuildTool(step))
  const tests = checks.filter(runsTests)
  const others = steps.filter((step) => !/^(?:git|awk|sed|sort|uniq|xargs|trap|eval|source|\.)$/.test(programOf(step)))
  const assess = (targets: Step[]): RunAssessment => {
    const doubt = targets
      .map(
        (step) =>
          (step.doubt && ABOUT_THE_FOLDER.has(step.doubt.code) ? undefined : step.doubt) ??
          environmentFit(new Map(), step, ROOT).doubt,
      )
      .find(Boolean)
    return judge(attemptOf(line, targets, { doubt }, undefined), { stdout, stderr, exitCode }, project)
  }
  const all = checks.length > 0 ? checks : others
  if (all.length === 0) return { outcome: 'unknown', reason: reason('line-runs-no-check') }
  const whole = assess(all)
  return whole.outcome === 'unknown' && tests.length > 0 && tests.length < all.length ? assess(tests) : whole
}
