// Which commands run which of the project's tests. Where there are several, the cheapest comes first.
import { homedir } from 'node:os'
import { resolveCheck } from '../../checks/resolve.ts'
import { toTheEnd } from '../../checks/runs/keep-going.ts'
import { commandForFiles, commandForTests, type Project } from '../../checks/select.ts'
import { storedName, wasRedacted } from '../../domain/redaction.ts'
import { filesAskedFor, statusIn } from '../../domain/rules/standing-failures.ts'
import type { RecordedRun, TestResult, TestRun } from '../../domain/test-run.ts'
import { languageOf } from '../../integrity/role-of.ts'
import { findRelatedTests } from '../../workspace/related/index.ts'
import { inventoryOf, snapshotFiles } from '../../workspace/snapshot-files.ts'
import { changesDoctests, type Sides } from './sides.ts'
import type { Trial } from './trial.ts'
import type { Setting } from './trials.ts'

/** Test files, and the ways to run them. With no file, they are some of all that the commands run. */
export interface TestGroup {
  files: string[]
  commands: string[]
}

export interface RunnableCheck {
  command: string
  isTooSlow: boolean
}

/** From the copy, such a command would point an environment that the workspace shares at the copy. */
const INSTALLS =
  /\b(pip3?|poetry|pdm|pipenv|uv|bundle|composer|conda|mamba|cargo|go|make|cmake) +(--)?(install|sync)\b|setup\.py +(develop|install)\b|\bmaturin +develop\b|\b(npm|pnpm|yarn|bun) +link\b|\bmvnw?\b.* install\b/
const COMMANDS_TRIED = 3

/** Go says nothing of the tests that pass or are skipped. */
function tellingAll(command: string): string {
  const verbose = / -(v|json)\b/.test(command) ? command : command.replaceAll(/\bgo test\b/g, '$& -v')
  return toTheEnd(verbose)
}

const distinct = <Item>(items: readonly (Item | undefined)[]): Item[] =>
  [...new Set(items)].filter((item) => item !== undefined)

export class Suite {
  readonly #setting: Setting
  readonly #sides: Sides
  readonly #project: Project
  /** On today's files, the latest first. */
  readonly #runs: RecordedRun[]
  readonly #checks: string[]
  readonly #checksInTime: string[]
  /** The launcher that each command was made from. */
  readonly #origins = new Map<string, string>()
  /** The commands that have built in the copy. */
  readonly #builders = new Set<string>()
  #changedTests: TestGroup[] | undefined

  constructor(setting: Setting, sides: Sides, runs: readonly RecordedRun[], checks: readonly RunnableCheck[]) {
    const { contract, now } = setting
    this.#setting = setting
    this.#sides = sides
    this.#project = { root: contract.scope.workspaceRoot, files: snapshotFiles(() => now), home: homedir() }
    this.#runs = runs.toReversed()
    // Behind a wrapper such as `c8`, only the output shows that a check runs tests.
    const ranTests = (command: string): boolean => runs.some((run) => run.command === command)
    const withTests = checks.filter(({ command }) => this.#resolve(command).kind !== 'diagnostics' || ranTests(command))
    this.#checks = withTests.map(({ command }) => command)
    this.#checksInTime = withTests.filter(({ isTooSlow }) => !isTooSlow).map(({ command }) => command)
  }

  statusToday(test: TestResult): TestResult['status'] | undefined {
    const stored = { ...test, id: storedName(test.id) }
    return this.#runs.map((run) => statusIn(run, stored)).find((status) => status !== undefined)
  }

  /** Once a command has built some variant in the copy, one that does not build would test that build. */
  hasRun({ command, rebuilt }: Trial): void {
    if (rebuilt || this.#resolve(command).builds) this.#builders.add(command)
  }

  commandsForFailures(run: TestRun, tests: readonly TestResult[]): string[] {
    const files = distinct(tests.map(({ file }) => file))
    const isPlaced = tests.every(({ file }) => file !== undefined)
    const forFiles = (wanted: readonly string[]): string[] =>
      this.#launchers([run]).flatMap((launcher) => this.#forFiles(launcher, wanted) ?? [])
    // A failure may need the tests that ran before it.
    const again = this.commandToRepeat(run) ?? forFiles(filesAskedFor(run))[0]
    return this.#usable([...(isPlaced ? forFiles(files) : []), again, ...this.#wholeChecks(run)])
  }

  narrowCommand({ launcher }: TestRun, tests: readonly TestResult[]): string | undefined {
    return launcher && !wasRedacted(launcher) ? commandForTests(launcher, tests, this.#project) : undefined
  }

  /** All that a run was asked for, again. */
  commandToRepeat(run: TestRun): string | undefined {
    const { launcher, selection } = run
    if (!launcher || wasRedacted(launcher)) return this.#checksInTime.find((check) => check === run.command)
    return selection.whole ? tellingAll(launcher) : this.#forFiles(launcher, filesAskedFor(run))
  }

  /** These files, started as `command` starts its own. */
  commandLike(command: string, files: readonly string[]): string | undefined {
    return this.#forFiles(this.#origins.get(command) ?? command, files)
  }

  /** The test files that changed, or whose helpers or data did, by language. */
  async changedTests(): Promise<TestGroup[]> {
    if (!this.#changedTests) {
      const present = this.#sides.tests.filter(({ status }) => status !== 'deleted')
      const support = present.filter(({ role }) => role === 'test-support').map(({ path }) => path)
      const own = present.filter(({ role }) => role !== 'test-support').map(({ path }) => path)
      const served = [...(await this.nearestTests(support)).values()].flat()
      const groups = Map.groupBy(distinct([...own, ...served]), languageOf)
      this.#changedTests = [...(groups.size > 0 ? groups.values() : [[]])].map((files) => ({ files, commands: [] }))
    }
    return this.#changedTests.map(({ files }) => ({ files, commands: this.#sparingDoctests(this.#commandsFor(files)) }))
  }

  /** Rust builds a program for each example in a comment. Those that the task left alone are not its tests. */
  #sparingDoctests(commands: string[]): string[] {
    const [first = ''] = commands
    const runsAllTargets =
      /\bcargo test\b/.test(first) && !/ --(lib|bins?|tests?|doc|all-targets|examples?|benche?s?)\b/.test(first)
    if (!runsAllTargets || this.#sides.edits.some(changesDoctests)) return commands
    return [first.replaceAll(/\bcargo test\b/g, '$& --tests'), ...commands]
  }

  /** No narrower command can name a file that is gone. */
  deletedTests(): TestGroup[] {
    const isGone = this.#sides.tests.some(({ status, role }) => status === 'deleted' && role === 'test')
    const commands = isGone ? this.#usable(this.#wholeChecks()) : []
    return commands.length > 0 ? [{ files: [], commands }] : []
  }

  /** The whole check if it takes no longer than `affordableMs`, else the tests that bear on the change. */
  async commandsForSource(affordableMs: number): Promise<string[]> {
    const nearest = await this.nearestTests(this.#sides.source.map(({ path }) => path))
    const changed = this.#sides.tests.length > 0 ? await this.changedTests() : []
    const related = this.#commandsFor(
      distinct([...changed.flatMap(({ files }) => files), ...[...nearest.values()].flat()]),
    )
    const isQuick = this.#runs.some(
      ({ selection, row }) => selection.whole && (row.testRun?.durationMs ?? Infinity) <= affordableMs,
    )
    const whole = this.#wholeChecks()
    // With several checks, a hunk that one overlooks may be another's to notice.
    const all = whole.length > 1 ? whole.map((check) => `(${check})`).join(' && ') : whole[0]
    return this.#usable(isQuick ? [all, ...related] : related)
  }

  /** For each of these files that has any: those named after it, else the nearest one. */
  async nearestTests(paths: readonly string[]): Promise<Map<string, string[]>> {
    if (paths.length === 0) return new Map()
    const { programs, now, signal } = this.#setting
    const changed = paths.map((path) => ({ path, status: 'modified' as const }))
    const files = inventoryOf(now).paths
    const { nearest } = await findRelatedTests({ root: this.#project.root, programs, files, changed, signal })
    const tests = [...nearest].map(
      ([path, { named, near }]) => [path, named.length > 0 ? named : near.slice(0, 1)] as const,
    )
    return new Map(tests.filter(([, found]) => found.length > 0))
  }

  #commandsFor(files: readonly string[]): string[] {
    const ranThem = this.#runs.filter((run) => filesAskedFor(run).some((file) => files.includes(file)))
    const runs = ranThem.length > 0 ? ranThem : this.#runs
    const narrow = this.#launchers(runs).flatMap((launcher) => this.#forFiles(launcher, files) ?? [])
    return this.#usable([...narrow, ...this.#wholeChecks(runs[0])])
  }

  /** A check that builds comes first: the runner alone would test the last build. */
  #launchers(runs: readonly TestRun[]): string[] {
    const building = this.#checks.filter((check) => this.#resolve(check).builds)
    const seen = runs.filter(({ trustworthy }) => trustworthy).map(({ launcher }) => launcher)
    return distinct([...building, ...seen, ...this.#checks]).filter((launcher) => !wasRedacted(launcher))
  }

  /** Those that should end in time, and that may start the runner of `like`. */
  #wholeChecks(like?: TestRun): string[] {
    return this.#checksInTime
      .filter((check) => {
        const { runners, kind } = this.#resolve(check)
        return kind !== 'tests' || !like || runners.includes(like.runner)
      })
      .map(tellingAll)
  }

  #forFiles(launcher: string, files: readonly string[]): string | undefined {
    const found = files.length > 0 ? commandForFiles(launcher, files, this.#project) : undefined
    const command = found && tellingAll(found)
    if (command) this.#origins.set(command, launcher)
    return command
  }

  #usable(commands: readonly (string | undefined)[]): string[] {
    const usable = distinct(commands).filter((command) => {
      const { definitions, builds } = this.#resolve(command)
      const installs = [command, ...definitions.map(({ text }) => text)].some((text) => INSTALLS.test(text))
      const mayBuild = builds || this.#builders.has(command) || this.#wholeChecks().includes(command)
      return !installs && (mayBuild || this.#builders.size === 0)
    })
    // The last is the widest, and the likeliest to work.
    return usable.length > COMMANDS_TRIED ? [...usable.slice(0, COMMANDS_TRIED - 1), ...usable.slice(-1)] : usable
  }

  #resolve(command: string): ReturnType<typeof resolveCheck> {
    return resolveCheck(command, this.#project.root, this.#project.files)
  }
}
