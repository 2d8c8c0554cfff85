// Finds, before a line runs, each command in it that is or may be a test runner.
import { join } from 'node:path'
import { isIdle } from '../arguments.ts'
import { isOpaque } from '../judge/report.ts'
import { type Effects, effectsAround, mayEditCode } from '../match/effects.ts'
import { isInside, type Project } from '../shell/context.ts'
import { type Flow, leavesOf, type Member, partsOf, type Step, stepsOf } from '../shell/flow.ts'
import { isMuteScript } from '../shell/inline-script.ts'
import { isHousekeeping, isReadOnly, printsNoReport } from '../shell/programs.ts'
import { stashAround, type Stashed } from '../shell/stash.ts'
import { fileRunBy, hasInlineCode, labelOf } from './program.ts'

/** One command of a line, and the way by which it is reached. */
export interface Execution {
  line: Flow
  /** Where `line` is one package's script, the line that runs it in several. */
  outerLine?: Flow
  step: Step
  /** The scripts and targets that lead to it, outermost first. */
  callers: readonly Step[]
  project: Project
  /** Other commands whose output, like its own, may hold any runner's report. */
  lookAlikes: readonly Step[]
  /** What the line has stashed while it runs, and pops afterwards. */
  stashed?: Stashed | undefined
  /** Its build is known to have been made from the code as it is, perhaps in an earlier call. */
  isBuilt?: boolean
  /** How the task's checks start the same runner. */
  asInChecks?: readonly Step[]
}

export interface PlannedTests extends Effects {
  /** It is a known runner, or its name suggests tests. If not, only its output can show that it ran any. */
  likely: boolean
  stashed?: 'tracked' | 'all' | undefined
  execution: Execution
}

type Reached = Pick<Execution, 'step' | 'callers'>

/** They tend the machine, move files or text, or fetch. */
const CHORE =
  /^(?:sudo )?(?:git|gh|sed|awk|sort|uniq|find|grep|rg|tar|unzip|curl|wget|patch|apt(?:-get)?|dpkg|brew|conda|mamba|micromamba|pip\d*|uv|pyenv|source|\.|trap|eval|exec|kill|pkill)(?: |$)|^\S+ (?:install|uninstall|add|ci|i|remove|-m (?:venv|ensurepip))(?: |$)/
const NAMES_TESTS = /test|spec\b|\b(?:tox|nox|check|verify|ci)\b/i

export const isTestRunner = (step: Step): boolean => step.reader?.kind === 'tests'
const isChore = (step: Step): boolean => isHousekeeping(step) || CHORE.test(step.argv.slice(0, 3).join(' '))
export const mayRunTests = (step: Step): boolean =>
  isTestRunner(step) || (isOpaque(step) && !isChore(step) && !printsNoReport(step) && !isIdle(step.argv))

/** The commands of one package's script, where an execution spreads that script over several. */
export function executionsInMember({ folder, flow }: Member, spread: Execution): Execution[] {
  const { line, outerLine = line, step, callers } = spread
  const caller = { ...step, script: join(folder, 'package.json') }
  return reachedIn(flow, [...callers, caller]).map((reached) => ({
    ...spread,
    ...reached,
    line: flow,
    outerLine,
    lookAlikes: [],
  }))
}

export function reachedIn(flow: Flow, callers: readonly Step[] = []): Reached[] {
  if (flow.type === 'step' && !flow.body) return [{ step: flow, callers }]
  const inner = flow.type === 'step' && flow.task ? [...callers, flow] : callers
  return partsOf(flow).flatMap((part) => reachedIn(part, inner))
}

const namesTests = ({ argv }: Step, { root }: Project): boolean =>
  argv.slice(0, 8).some((word) => NAMES_TESTS.test(word.replace(root, '')))

/** The command itself suggests that it runs tests. */
export function suggestsTests({ step, callers }: Reached, project: Project): boolean {
  if (isTestRunner(step) || step.members?.some(({ flow }) => leavesOf(flow).some(isTestRunner))) return true
  const file = fileRunBy(step, project)
  const isProbe = hasInlineCode(step) || (file !== undefined && !isInside(project.root, file) && callers.length === 0)
  return !isProbe && namesTests(step, project)
}

const isLikely = (reached: Reached, project: Project): boolean =>
  suggestsTests(reached, project) || reached.callers.some((caller) => namesTests(caller, project))

/** The programs that a report is put down to, where no known runner printed it. */
function suspectsAmong(opaque: readonly Reached[], project: Project): Step[] {
  const named = opaque.filter((reached) => suggestsTests(reached, project))
  const last = opaque.findLast((reached) => isLikely(reached, project)) ?? opaque.at(-1)
  return (named.length > 0 || !last ? named : [last]).map(({ step }) => step)
}

/** A package script or a target is trusted with what it does around its runner, unless it edits code. */
function extentOf({ step, callers }: Reached): Step {
  return callers.find((caller) => caller.task !== 'script' && !stepsOf(caller).some(mayEditCode)) ?? step
}

function stashedAt(line: Flow, reached: Reached, project: Project): Stashed | undefined {
  const stash = stashAround(line, reached.step, project)
  if (!stash) return undefined
  const own = stepsOf(extentOf(reached))
  const since = leavesOf(line).filter(
    (step) => step.index > stash.push.index && step.index < reached.step.index && !own.includes(step),
  )
  // An edit after the stash leaves other code than the task started with.
  const { writesBefore } = effectsAround(
    { type: 'list', parts: [...since, reached.step] },
    [reached.step],
    since.filter(isTestRunner),
    project,
  )
  return writesBefore ? 'some' : stash.takes
}

/** `checks` are the parts of the line that are runs of the task's checks, and `checkSteps` the checks' own commands. */
export function planTests(
  line: Flow,
  checks: readonly Flow[],
  checkSteps: readonly Step[],
  project: Project,
): PlannedTests[] {
  const all = reachedIn(line)
    .filter(({ step }) => mayRunTests(step))
    .map((reached) => ({ ...reached, likely: isLikely(reached, project) }))
  const runners = all.map(({ step }) => step).filter(isTestRunner)
  const suspects = suspectsAmong(
    all.filter(({ step }) => !isTestRunner(step)),
    project,
  )
  return all
    .filter(({ step }) => isTestRunner(step) || suspects.includes(step))
    .map(({ likely, ...reached }) => {
      const stashed = stashedAt(line, reached, project)
      const lookAlikes = suspects.includes(reached.step) ? suspects.filter((step) => step !== reached.step) : []
      const asInChecks = checkSteps.filter(
        ({ reader, cwd }) => reader && reader === reached.step.reader && cwd === reached.step.cwd,
      )
      return {
        ...effectsAround(line, [extentOf(reached)], [...checks, ...runners], project),
        likely,
        stashed: stashed === 'some' ? undefined : stashed,
        execution: { ...reached, line, project, lookAlikes, stashed, asInChecks },
      }
    })
}

const isWork = (step: Step): boolean =>
  step.task !== undefined || (!isChore(step) && !isReadOnly(step) && !isMuteScript(step))

/** Where a line runs its last tests or, if it has none, its last other program. */
export function folderOfWork(line: Flow, tests: readonly PlannedTests[]): string | undefined {
  const step = tests.findLast(({ likely }) => likely)?.execution.step ?? leavesOf(line).findLast(isWork)
  return step?.cwd
}

/** Labels of the scripts, probes, linters and builds that a line runs, as it types them. */
export function othersIn(line: Flow, project: Project): string[] {
  const typed = Map.groupBy(reachedIn(line), ({ step, callers }) => callers[0] ?? step)
  const runsTests = (reached: Reached): boolean =>
    isTestRunner(reached.step) || (reached.step.members !== undefined && suggestsTests(reached, project))
  const others = [...typed].filter(([step, inner]) => isWork(step) && !inner.some(runsTests))
  return [...new Set(others.map(([step]) => labelOf(step)))]
}
