// What a scope may ask about, read once a request. Undefined means that it cannot be read.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { linesOf } from '../../domain/findings/cited-lines.ts'
import { RUNTIMES, type Runtime, type Subject } from '../../domain/findings/scope.ts'
import { digestOf } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { givenOf } from '../../persistence/findings/projects.ts'
import { branchAt } from '../../workspace/branch.ts'
import { git } from '../../workspace/git.ts'
import { confinePath } from '../../workspace/paths.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { findRepository, readHead } from '../../workspace/repository.ts'
import type { Visit } from './caller.ts'
import { dependencyVersion } from './dependencies.ts'

const PROGRAMS: Record<Runtime, { argv: string[]; marks: string[] }> = {
  node: { argv: ['node', '--version'], marks: ['package.json'] },
  python: {
    argv: [process.platform === 'win32' ? 'python' : 'python3', '--version'],
    marks: ['pyproject.toml', 'requirements.txt', 'setup.py'],
  },
  go: { argv: ['go', 'version'], marks: ['go.mod'] },
  rust: { argv: ['rustc', '--version'], marks: ['Cargo.toml'] },
  java: { argv: ['java', '-version'], marks: ['pom.xml', 'build.gradle', 'build.gradle.kts'] },
  ruby: { argv: ['ruby', '--version'], marks: ['Gemfile'] },
  php: { argv: ['php', '--version'], marks: ['composer.json'] },
}
/** Where a project pins its runtime, the file is read: a toolchain file may name a program to run. */
const PINS: Partial<Record<Runtime, string[]>> = {
  python: ['.venv/pyvenv.cfg', 'venv/pyvenv.cfg'],
  rust: ['rust-toolchain.toml', 'rust-toolchain'],
}
const NO_DOWNLOADS = { GOTOOLCHAIN: 'local', RUSTUP_AUTO_INSTALL: '0' }
const VERSION_LIFETIME_MS = 60_000

const DEPENDENCY_FILE =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|[^/]+\.(?:lock|csproj)|requirements[^/]*\.txt|pyproject\.toml|Cargo\.toml|go\.(?:mod|sum)|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json)$/
const CONFIG_FILE =
  /\.(?:ya?ml|toml|ini|cfg|conf|properties|json[c5]?)$|(?:^|\/)(?:\.env[^/]*|\.[\w-]+rc(?:\.\w+)?|Dockerfile|Makefile)$|(?:^|[/.])(?:config|settings)[/.]/i

const runtimeVersions = new Map<string, { at: number; version: Promise<string | undefined> }>()

export class Environment {
  readonly #visit: Visit
  readonly #answers = new Map<string, Promise<unknown>>()

  constructor(visit: Visit) {
    this.#visit = visit
  }

  value(subject: Exclude<Subject, { kind: 'file' }>): Promise<string | undefined> {
    return this.#once(JSON.stringify(subject), async () => {
      const {
        project: { root },
        place: { cwd, programs },
      } = this.#visit
      if (subject.kind === 'os') return process.platform
      if (subject.kind === 'arch') return process.arch
      if (subject.kind === 'runtime') return this.#runtime(subject.name)
      if (subject.kind === 'dependency') return dependencyVersion(root, cwd, subject.name)
      const repository = findRepository(root)
      if (!repository) return undefined
      if (subject.kind === 'commit') return readHead(repository, programs)
      const named = branchAt(root)
      if (named || !existsSync(join(repository.commonDir, 'reftable'))) return named
      return (await git(programs, ['symbolic-ref', '--short', 'HEAD'], { cwd: root })).toString().trim()
    })
  }

  /** The value of a key that the ledger cannot read itself, if the request or the project's `given` has one. */
  async given(key: string): Promise<string | undefined> {
    const kept = await this.#once('given', () => this.#visit.read(({ sql, projectId }) => givenOf(sql, projectId)))
    return Object.entries({ ...kept, ...this.#visit.given }).findLast(
      ([name]) => name.toLowerCase() === key.toLowerCase(),
    )?.[1]
  }

  exists(path: string): Promise<boolean | undefined> {
    return this.#once(`exists ${path}`, async () => existsSync(await confinePath(this.#visit.project.root, path)))
  }

  lines(path: string, root: string = this.#visit.project.root): Promise<string[] | undefined> {
    return this.#once(`lines ${root} ${path}`, async () => {
      const text = readSmallText(await confinePath(root, path), FINDING_LIMITS.citedFileBytes)
      return text === undefined ? undefined : linesOf(text)
    })
  }

  /** A digest of what an entry of `revalidate_on` watches. */
  stamp(trigger: string): Promise<string | undefined> {
    return this.#once(`stamp ${trigger}`, async () => {
      const watched = await this.#watchedBy(trigger)
      return watched === undefined ? undefined : digestOf(watched).slice(0, 16)
    })
  }

  async stamps(triggers: readonly string[]): Promise<Record<string, string> | undefined> {
    const stamps = await Promise.all(triggers.map(async (trigger) => [trigger, await this.stamp(trigger)]))
    return triggers.length > 0 ? Object.fromEntries(stamps.filter(([, stamp]) => stamp !== undefined)) : undefined
  }

  async #watchedBy(trigger: string): Promise<unknown> {
    const {
      ledger,
      project: { root },
      place: { programs },
    } = this.#visit
    if (trigger === 'branch_change') return this.value({ kind: 'branch' })
    if (trigger === 'runtime_change') {
      const used = RUNTIMES.filter((name) => PROGRAMS[name].marks.some((mark) => existsSync(join(root, mark))))
      return [
        process.platform,
        process.arch,
        ...(await Promise.all(used.map((name) => this.value({ kind: 'runtime', name })))),
      ]
    }
    if (!['code_change', 'config_change', 'dependency_change'].includes(trigger)) return undefined
    const { listFiles, takeSnapshot } = await import('../../workspace/snapshot.ts')
    const snapshot = await this.#once('snapshot', () => takeSnapshot(root, { programs, exclude: [ledger.home] }))
    if (!snapshot || 'problem' in snapshot) return undefined
    if (trigger === 'code_change') return snapshot.fingerprint
    const pattern = trigger === 'config_change' ? CONFIG_FILE : DEPENDENCY_FILE
    return [...listFiles(snapshot)]
      .filter(({ path }) => pattern.test(path))
      .map(({ path, hash }) => `${path} ${hash}`)
      .sort()
  }

  async #runtime(name: Runtime): Promise<string | undefined> {
    const {
      project: { root },
      place: { cwd, programs },
    } = this.#visit
    const pin = PINS[name]
      ?.flatMap((path) => [cwd, root].map((folder) => readSmallText(join(folder, path))))
      .find((text) => text !== undefined)
    if (pin !== undefined) return /^(?:(?:version|version_info|channel) *= *"?)?(\d+(?:\.\d+)+)/m.exec(pin)?.[1]
    const key = `${name} ${root}`
    if (Date.now() - (runtimeVersions.get(key)?.at ?? 0) > VERSION_LIFETIME_MS) {
      const version = programs
        .exec(PROGRAMS[name].argv, { cwd: root, env: NO_DOWNLOADS, timeoutMs: 3_000, maxOutputBytes: 4_096 })
        .then(({ exitCode, stdout, stderr }) =>
          exitCode === 0
            ? /\d+(?:\.\d+)+(?:-?(?:a|b|rc|beta|alpha)\.?\d+)?|(?<=")\d+(?=")/.exec(
                `${stdout.toString()}${stderr}`,
              )?.[0]
            : undefined,
        )
      runtimeVersions.set(key, { at: Date.now(), version })
    }
    return runtimeVersions.get(key)?.version
  }

  #once<T>(key: string, read: () => Promise<T>): Promise<T | undefined> {
    if (!this.#answers.has(key))
      this.#answers.set(
        key,
        read().catch(() => undefined),
      )
    return this.#answers.get(key) as Promise<T | undefined>
  }
}
