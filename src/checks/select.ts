// Command lines that run a part of a suite. Each is read back as an agent's line would be, and given only if it runs that part.
import { isUnder } from '../domain/paths.ts'
import type { TestResult } from '../domain/test-run.ts'
import { launcherOf } from './runs/launcher.ts'
import { askForFiles, askForPackages, askForTests } from './runs/selection/ask.ts'
import type { Request } from './runs/selection/choice.ts'
import { isBuiltFirst, launcherOfMember, type Runner, runnersOf } from './runs/suite.ts'
import type { Project } from './shell/context.ts'
import { programOf } from './shell/flow.ts'
import { quote } from './shell/words.ts'

export type { Project }

interface Wish {
  files: readonly string[]
  /** Some of a file's tests are enough. */
  inPart?: boolean
  ask(files: readonly string[], request: Request): string[] | undefined
}

/** They ask for everything, whatever else is named. */
const ASKS_FOR_ALL = /^(?:--(?:workspace|all)|discover|-s|--start-directory)$/

const reachOf = ({ selection }: Runner): string[] => [...selection.files, ...selection.partOf]

/** The ways to give a runner these arguments: through the launcher, through its script alone, and directly. */
function linesWith(args: readonly string[], launcher: string, { execution, by }: Runner): (string | undefined)[] {
  const { step, callers } = execution
  const asksForAll = (word: string): boolean =>
    programOf(step) === 'gradle' ? /(?:^|:)(?:test|check|build)$/.test(word) : ASKS_FOR_ALL.test(word)
  const dropped = [...by, ...step.argv.filter(asksForAll)]
  const separator = callers[0]?.typed.includes('npm') && !callers[0].typed.includes('--') ? ['--'] : []
  const takesMore = !step.argv.some(asksForAll) && !(programOf(step) === 'cargo' && step.argv.includes('--'))
  const appended = takesMore ? [launcher, ...[...separator, ...args].map(quote)].join(' ') : undefined
  if (execution.outerLine) return []
  if (isBuiltFirst(execution)) return [appended]
  const inScript = callers.at(-1)?.task === 'package' && step.typed[0] === programOf(step)
  const isLocal = inScript && /^(?:vitest|jest|mocha|tsx|tap|tape|react-scripts|craco)$/.test(programOf(step))
  const direct = {
    ...step,
    typed: isLocal ? ['npx', ...step.typed] : step.typed,
    activations: callers[0]?.activations ?? step.activations,
  }
  return [appended, launcherOf({ ...execution, step: direct, callers: [] }, dropped, args)]
}

/** How many files a line runs, if the wished ones are among them. */
function sizeOf(line: string, { files, inPart }: Wish, mayBeBent: boolean, project: Project): number {
  const runners = runnersOf(line, project).filter(({ bent }) => mayBeBent || !bent)
  const ran = new Set(runners.flatMap((runner) => (inPart ? reachOf(runner) : runner.selection.files)))
  if (!files.every((file) => ran.has(file))) return Infinity
  const inFull = runners.flatMap(({ selection }) => selection.files).length
  return runners.flatMap(reachOf).length + inFull
}

function smallestLine(launcher: string, runner: Runner, wish: Wish, project: Project): string | undefined {
  const args = wish.ask(wish.files, runner.request)
  const lines = [launcher, ...(args ? linesWith(args, launcher, runner) : [])].filter((line) => line !== undefined)
  const sizes = lines.map((line) => sizeOf(line, wish, runner.bent, project))
  const smallest = Math.min(...sizes)
  return smallest === Infinity ? undefined : lines[sizes.indexOf(smallest)]
}

function lineOfRunner(launcher: string, runner: Runner, wish: Wish, project: Project): string | undefined {
  if (!runner.inMember) return smallestLine(launcher, runner, wish, project)
  const own = launcherOfMember(runner.execution)
  if (own === undefined) return sizeOf(launcher, wish, runner.bent, project) === Infinity ? undefined : launcher
  const again = runnersOf(own, project).find(({ request }) => request.reader === runner.request.reader)
  return again && smallestLine(own, again, wish, project)
}

function commandFor(launcher: string, wish: Wish, project: Project): string | undefined {
  const runners = runnersOf(launcher, project)
  const reaches = runners.map((runner) => new Set(reachOf(runner)))
  // A launcher with nothing selected, such as `go test`, does not yet reach the files that it could run.
  const runnerOf = (file: string): Runner | undefined =>
    runners.find((_, at) => reaches[at]!.has(file)) ?? (runners.length === 1 ? runners[0] : undefined)
  const lines = [...Map.groupBy(new Set(wish.files), runnerOf)].map(
    ([runner, files]) => runner && lineOfRunner(launcher, runner, { ...wish, files }, project),
  )
  if (lines.length === 0 || lines.includes(undefined)) return undefined
  const distinct = lines.includes(launcher) ? [launcher] : [...new Set(lines)]
  const isPlain = (line = ''): boolean => distinct.length === 1 || !/[;&|\n]/.test(line)
  return distinct.map((line) => (isPlain(line) ? line : `(${line})`)).join(' && ')
}

/**
 * The smallest line, run from the workspace root, that runs these test files in full. That may be the launcher itself.
 * `launcher` is a check's command, or a test run's. Undefined if no line is known to run them all.
 */
export const commandForFiles = (launcher: string, testFiles: readonly string[], project: Project): string | undefined =>
  commandFor(launcher.trim(), { files: testFiles, ask: askForFiles }, project)

/** The same for single tests, or for their files where the runner cannot be given a test's id. */
export function commandForTests(
  launcher: string,
  results: readonly TestResult[],
  project: Project,
): string | undefined {
  const files = results.flatMap(({ file }) => file ?? [])
  if (files.length < results.length) return undefined
  const ask: Wish['ask'] = (own, request) =>
    askForTests(
      results.filter(({ file = '' }) => own.includes(file)),
      request,
    )
  return commandFor(launcher.trim(), { files, inPart: true, ask }, project)
}

/** The same for the tests of the packages in these folders. */
export function commandForPackages(launcher: string, folders: readonly string[], project: Project): string | undefined {
  const inPackages = (file: string): boolean => folders.some((folder) => isUnder(folder, file))
  const runners = runnersOf(launcher, project)
  const reached = runners.flatMap(({ selection }) => selection.files).filter(inPackages)
  const files = reached.length > 0 ? reached : runners.flatMap(({ request }) => request.candidates).filter(inPackages)
  const ask: Wish['ask'] = (own, request) => {
    const holding = folders.filter((folder) => own.some((file) => isUnder(folder, file)))
    return askForPackages(holding, request)
  }
  return commandFor(launcher.trim(), { files, ask }, project)
}
