import { type Folder, has } from './folder.ts'
import { commandsOf, mayRunTests } from './scripts.ts'

interface Manifest {
  scripts?: Record<string, unknown>
  workspaces?: unknown
}

const LOCKFILES: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
}
/** The first that runs tests is the check. */
const TEST_SCRIPTS = ['test', 'test:unit', 'test-unit', 'unit', 'tests']

/** The scripts that a command starts, as `npm run lint` and `run-s lint:*` do. */
function scriptsStarted(command: string, names: string[]): string[] {
  const [, single] = /^(?:npm|pnpm|yarn|bun)(?: +(?:run|run-script|-s|--silent))* +([\w:.-]+)/.exec(command) ?? []
  const several = /^(run-[sp]|npm-run-all) /.test(command) ? command.split(/[\s'"]+/).slice(1) : []
  const isWanted = (name: string): boolean =>
    name === single ||
    several.some((word) => word === name || (word.endsWith('*') && name.startsWith(word.replace(/\*+$/, ''))))
  return names.filter(isWanted)
}

/** What a script comes down to, through the scripts that it starts. */
function commandsOfScript(name: string, scripts: Record<string, unknown>, seen = new Set<string>()): string[] {
  const script = scripts[name]
  if (typeof script !== 'string' || seen.has(name)) return []
  seen.add(name)
  return commandsOf(script).flatMap((command) => {
    const started = scriptsStarted(command, Object.keys(scripts))
    return started.length === 0 ? [command] : started.flatMap((other) => commandsOfScript(other, scripts, seen))
  })
}

const manifestOf = (folder: Folder, path = 'package.json'): Manifest => JSON.parse(folder.read(path)) as Manifest

/** The commands behind `npm test`. Throws for a broken manifest. */
export const testCommandsOf = (folder: Folder, path?: string): string[] =>
  commandsOfScript('test', manifestOf(folder, path).scripts ?? {})

/** The nearest folder that names one decides; there, `packageManager` comes before a lockfile. */
function namedManager(folder: Folder): string {
  const levels = Map.groupBy([...folder.names, ...folder.above], (path) => path.slice(0, path.lastIndexOf('/') + 1))
  for (const [level, paths] of levels) {
    const manifest = paths.includes(`${level}package.json`) ? folder.read(`${level}package.json`) : ''
    const manager =
      /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)\b/.exec(manifest)?.[1] ??
      Object.entries(LOCKFILES).find(([name]) => paths.includes(level + name))?.[1]
    if (manager) return manager
  }
  return 'npm'
}

/** For a workspace whose root has no test script, but whose packages do. */
function inEveryPackage(folder: Folder, manager: string): string | undefined {
  const isNpmWorkspace = manifestOf(folder).workspaces !== undefined
  const isPnpmWorkspace = manager === 'pnpm' && folder.names.includes('pnpm-workspace.yaml')
  if (!isNpmWorkspace && !isPnpmWorkspace) return undefined
  const members = folder.files.filter((path) => path.endsWith('/package.json'))
  if (!members.some((path) => mayRunTests(testCommandsOf(folder, path)))) return undefined
  return isPnpmWorkspace ? 'pnpm -r test' : 'npm test --workspaces --if-present'
}

export function javascript(folder: Folder): string | undefined {
  if (!folder.names.includes('package.json')) return undefined
  const { scripts = {} } = manifestOf(folder)
  const named = namedManager(folder)
  // Any manager runs a script alike.
  const manager = [named, 'npm', 'pnpm', 'yarn', 'bun'].find((program) => folder.canRun(program)) ?? named
  const script = TEST_SCRIPTS.find((name) => mayRunTests(commandsOfScript(name, scripts)))
  // `bun test` is Bun's own runner, not the script.
  if (script) return script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`
  if (named === 'bun' && manager === 'bun' && has(folder, /[._](test|spec)\.[cm]?[jt]sx?$/)) return 'bun test'
  return inEveryPackage(folder, manager)
}
