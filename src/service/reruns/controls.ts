// A copy can silently test the original. These two controls decide whether a rerun is believed.
import { readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { RERUN_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { languageOf } from '../../integrity/role-of.ts'
import type { FileContent, Variant } from '../../workspace/scratch/scratch-copy.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { inventoryOf } from '../../workspace/snapshot-files.ts'
import { garbled } from './garble.ts'
import type { Sides } from './sides.ts'
import type { Suite } from './suite.ts'
import { failuresBeyond, failuresIn, isReadable, isSameResult, type Trial } from './trial.ts'
import type { Trials } from './trials.ts'

const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|composer\.json|.+\.(gemspec|[cf]sproj))$/

export class Controls {
  readonly #trials: Trials
  readonly #sides: Sides
  readonly #suite: Suite
  /** For each command, the packages that it is known to load from the copy. */
  readonly #proven = new Set<string>()

  constructor(trials: Trials, sides: Sides, suite: Suite) {
    this.#trials = trials
    this.#sides = sides
    this.#suite = suite
  }

  /** The first control: on today's files, nothing may fail in the copy that passed in the workspace. */
  async today(command: string): Promise<Trial> {
    const control = await this.#trials.control(command)
    if (!isReadable(control)) throw new RerunUnavailable(reason('copy-does-not-run', { command }), 'command')
    const stranger = failuresIn(control).find((test) => this.#suite.statusToday(test) === 'passed')
    if (stranger) throw new RerunUnavailable(reason('copy-differs', { test: stranger.id }), 'command')
    return control
  }

  /** The second, for a variant that gave the same result as today's files: the copy's source must be what was loaded. */
  async requireOwnSource(variant: Variant, trial: Trial, unsteady = new Set<string>()): Promise<void> {
    await this.#requireNoLeftovers(variant, trial, unsteady)
    for (const [folder, files] of this.#changedPackages()) {
      const key = `${folder}\0${trial.command}`
      if (!this.#proven.has(key) && !(await this.#catchesCanary(folder, files, trial.command)))
        throw new RerunUnavailable(reason('canary-missed', { path: files[0] ?? folder }), 'command')
      this.#proven.add(key)
    }
  }

  /** One test may load the source, and the next a build of it that the command does not renew. */
  async #requireNoLeftovers(variant: Variant, trial: Trial, unsteady: ReadonlySet<string>): Promise<void> {
    const [first] = trial.leftovers
    if (first === undefined || this.#sides.source.length === 0) return
    const cleared = new Map([...variant, ...trial.leftovers.map((path) => [path, undefined] as const)])
    const again = await this.#trials.run(cleared, trial.command, reason('rerunning-canary'))
    if (!isSameResult(trial, again, unsteady))
      throw new RerunUnavailable(reason('build-not-renewed', { path: first }), 'command')
  }

  #packageOf(): (path: string) => string {
    const { paths } = inventoryOf(this.#trials.setting.now)
    const folders = new Set(paths.filter((path) => MANIFEST.test(posix.basename(path))).map(posix.dirname))
    return (path) => {
      let folder = posix.dirname(path)
      while (folder !== '.' && !folder.endsWith('..') && !folders.has(folder)) folder = posix.dirname(folder)
      return folder
    }
  }

  /** The changed source files of each package, those first that tests are likeliest to load. */
  #changedPackages(): Map<string, string[]> {
    const rank = ({ language, status }: Sides['source'][number]): number =>
      (language ? 0 : 2) + (status === 'modified' ? 0 : 1)
    const paths = this.#sides.source.toSorted((a, b) => rank(a) - rank(b)).map(({ path }) => path)
    return Map.groupBy(paths, this.#packageOf())
  }

  /** A file that no test loads looks just like one that leaks. Other tests, and the package's other files, tell them apart. */
  async #catchesCanary(folder: string, changed: readonly string[], command: string): Promise<boolean> {
    const present = changed.filter((path) => this.#todays(path)).slice(0, RERUN_LIMITS.canaries)
    const control = await this.#trials.control(command)
    const [likeliest] = present
    if (likeliest !== undefined && (await this.#isCaught(likeliest, command, control))) return true

    let attempts = 0
    for (const [path, tests] of await this.#suite.nearestTests([...present, ...this.#neighbours(folder, changed)])) {
      const nearer = this.#suite.commandLike(command, tests.slice(0, 1))
      if (nearer === undefined || (nearer === command && path === likeliest)) continue
      if (await this.#isCaught(path, nearer)) return true
      if (++attempts >= RERUN_LIMITS.canaries) break
    }
    return false
  }

  async #isCaught(path: string, command: string, knownControl?: Trial): Promise<boolean> {
    const content = this.#todays(path)
    if (!content) return false
    const variant = new Map([[path, garbled(path, content)]])
    const trial = await this.#trials.run(variant, command, reason('rerunning-canary'))
    if (trial.sang) return true
    // Only the runner's own report counts: a build step before it may read the copy while the tests do not.
    if (failuresIn(trial).length === 0) return false
    const control = knownControl ?? (await this.#trials.control(command))
    return isReadable(control) && failuresBeyond(trial, control).length > 0
  }

  /** Unchanged code of the package, the nearest to the change first. */
  #neighbours(folder: string, changed: readonly string[]): string[] {
    const { paths, roleOf } = inventoryOf(this.#trials.setting.now)
    const packageOf = this.#packageOf()
    const languages = new Set(changed.flatMap((path) => languageOf(path) ?? []))
    const isNeighbour = (path: string): boolean => {
      const language = languageOf(path)
      const isAlike = language !== undefined && (languages.size === 0 || languages.has(language))
      return isAlike && !changed.includes(path) && roleOf(path) === 'source' && packageOf(path) === folder
    }
    const from = posix.dirname(changed[0] ?? '')
    const distance = (path: string): number => posix.relative(`/${from}`, `/${path}`).split('/').length
    return paths
      .filter(isNeighbour)
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, RERUN_LIMITS.canaries * 4)
  }

  #todays(path: string): FileContent | undefined {
    const edit = this.#sides.edits.find((each) => each.path === path)
    if (edit) return edit.after?.mode === '120000' ? undefined : edit.after
    return { bytes: readFileSync(join(this.#trials.setting.contract.scope.workspaceRoot, path)) }
  }
}
