import { argumentsOf } from './arguments.ts'
import { attemptOf } from './judge/attempt.ts'
import { isOpaque } from './judge/report.ts'
import { buildStepsAmong } from './runs/builds.ts'
import { type Execution, isTestRunner, mayRunTests } from './runs/plan.ts'
import { executionsIn, isBuiltFirst, runnersIn } from './runs/suite.ts'
import type { Definition, Project } from './shell/context.ts'
import { analyseCheck } from './shell/dialect.ts'
import { type Flow, leavesOf, listOf, type Step } from './shell/flow.ts'
import type { ProjectFiles } from './types.ts'

export interface ResolvedCheck {
  /** The names of the readers of its tools. */
  runners: string[]
  /** Those of them that run tests. */
  testRunners: string[]
  /** Those that examine the code, and build nothing for the tests. */
  otherTools: string[]
  kind: 'tests' | 'diagnostics' | 'other'
  /** The scripts, targets and variables whose change changes what it runs. */
  definitions: Definition[]
  /** It passes if its tests do: it has no linter, build, threshold or stricter option. Also true where nothing in it is known. */
  onlyTests: boolean
  /** The same, but for the builds that it begins with. */
  onlyBuildsAndTests: boolean
  /** Something that may build runs before its test runner. */
  builds: boolean
  /** The test files that a whole run of it reaches. Undefined where that is not known. */
  testFiles(): string[] | undefined
}

const programsOf = (flow: Flow): Step[] =>
  leavesOf(flow).flatMap((step) => [step, ...(step.members ?? []).flatMap((member) => programsOf(member.flow))])

/** Of the stricter options, these only add tests, measure them, or limit their time. */
const DEMANDS_NOTHING = /^--?(?:workspace|all|cov(?:erage|-branch)?|(?:test-)?timeout)(?:=|$)/

function isPlainRunner({ argv, reader }: Step): boolean {
  const demandsMore = (option: string): boolean =>
    Boolean(reader?.options.stricter?.test(option)) && !DEMANDS_NOTHING.test(option)
  return reader?.kind === 'tests' && !argumentsOf(argv, reader).options.some(demandsMore)
}

function asksOnlyForTests(executions: readonly Execution[], project: Project): boolean {
  const steps = executions.map(({ step }) => step)
  const { workers, thresholds } = attemptOf(listOf(steps), steps, {}, project)
  return workers.every(isOpaque) || (thresholds.size === 0 && workers.every(isPlainRunner))
}

const isBuildScript = ({ argv }: Step): boolean => /build|compile|generate|clean|lint/.test(argv.slice(0, 3).join(' '))

function testFilesOf(line: Flow, project: Project): string[] | undefined {
  const reached = runnersIn(line, project).map(({ selection }) => [...selection.files, ...selection.partOf])
  const mayRunOthers = executionsIn(line, project).some(
    ({ step }) => isOpaque(step) && mayRunTests(step) && !isBuildScript(step),
  )
  const isKnown = reached.length > 0 && !mayRunOthers && reached.some((files) => files.length > 0)
  return isKnown ? [...new Set(reached.flat())].sort() : undefined
}

/** Follows a check's command, run at the workspace root, down to its tools. */
export function resolveCheck(command: string, root: string, files: ProjectFiles): ResolvedCheck {
  const project = { root, files }
  const { flow = listOf([]), definitions = [] } = analyseCheck(command, project) ?? {}
  const readers = [...new Set(programsOf(flow).flatMap((step) => step.reader ?? []))]
  const executions = executionsIn(flow, project)
  const builds = buildStepsAmong(executions, project)
  const afterBuilds = executions.filter(({ step }) => !builds.includes(step))
  const otherTools = afterBuilds.flatMap(({ step: { reader } }) =>
    reader && reader.kind !== 'tests' ? reader.name : [],
  )
  const otherKind = readers.length > 0 ? 'diagnostics' : 'other'
  return {
    runners: readers.map(({ name }) => name),
    testRunners: readers.filter(({ kind }) => kind === 'tests').map(({ name }) => name),
    otherTools: [...new Set(otherTools)],
    kind: readers.some(({ kind }) => kind === 'tests') ? 'tests' : otherKind,
    definitions: [...new Map(definitions.map((each) => [`${each.file}\n${each.name}`, each])).values()],
    onlyTests: asksOnlyForTests(executions, project),
    onlyBuildsAndTests: asksOnlyForTests(afterBuilds, project),
    builds: executions.some((each) => isTestRunner(each.step) && isBuiltFirst(each)),
    testFiles: () => testFilesOf(flow, project),
  }
}
