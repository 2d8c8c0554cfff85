// Python tests may import an installed copy of a package, or another checkout's, and not the source that changed.
import { existsSync, globSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import type { Step } from '../../checks/shell/flow.ts'
import { isKnown } from '../../checks/shell/scope.ts'
import { baseName, folderOf, foldersAbove, inFolder } from '../../domain/paths.ts'
import { roleOf } from '../../integrity/role-of.ts'
import { modifiedAt } from '../checkouts.ts'
import { readSmallText } from '../project-files.ts'
import type { OldCode } from './old-code.ts'

export interface PythonTests {
  step: Step
  /** The test files that ran. */
  tests(): readonly string[]
}

const PROGRAM = /(?:^|\/)(?:python[\d.]*|pytest|py\.test|coverage)(?:\.exe)?$/
/** These choose the environment themselves, and install the project in it as editable or anew. */
const MANAGER = /^(?:uv|poetry|pdm|hatch|tox|nox|pipenv|pixi|rye|conda|mamba|micromamba)$/
const SITE_PACKAGES = ['lib/python*/site-packages', 'Lib/site-packages', 'local/lib/python*/dist-packages']
const SETTINGS = ['pyproject.toml', 'pytest.ini', '.pytest.ini', 'pytest.toml', 'setup.cfg', 'tox.ini']

/** A list of folders as the step sees it. The shell writes the value that it inherited as something unknown. */
function foldersOf({ env, cwd }: Step, name: string): string[] {
  const inherited = process.env[name]?.split(delimiter) ?? []
  const set = env.get(name)?.split(':')
  const folders = set?.flatMap((entry) => (isKnown(entry) || !entry.includes(name) ? entry : inherited)) ?? inherited
  return folders.map((folder) => (isKnown(folder) ? resolve(cwd, folder) : folder))
}

/** The folder that holds the `bin` of the step's interpreter. Undefined where that cannot be told. */
function environmentOf(step: Step): string | undefined {
  const { typed, typedIn, activations } = step
  if (typed.some((word) => MANAGER.test(baseName(word)))) return undefined
  const program = typed.find((word) => PROGRAM.test(word)) ?? 'python3'
  if (program.includes('/')) return dirname(dirname(resolve(typedIn, program)))
  if (activations.length > 0) return /^\. '?(.+)\/(?:bin|Scripts)\/activate'?$/.exec(activations.at(-1) ?? '')?.[1]
  const folder = foldersOf(step, 'PATH').find((each) => !isKnown(each) || existsSync(join(each, program)))
  return folder && isKnown(folder) ? dirname(folder) : undefined
}

/** The files that an environment may give for a module: a plain install's, then those of editable ones. */
function installedFiles(environment: string, module: string): string[] {
  const [name = ''] = module.split('/')
  return globSync(SITE_PACKAGES, { cwd: environment }).flatMap((found) => {
    const site = join(environment, found)
    const texts = globSync(['*.pth', '__editable___*_finder.py'], { cwd: site })
      .map((file) => readSmallText(join(site, file)))
      .join('\n')
    const listed = texts.split(/\r?\n/).filter((line) => isAbsolute(line))
    const mapped = new RegExp(`^MAPPING.*'${name.replace(/\W.*/, '')}': '([^']+)'`, 'm').exec(texts)?.[1]
    return [site, ...listed, ...(mapped ? [dirname(mapped)] : [])]
      .filter((folder) => existsSync(join(folder, name)))
      .map((folder) => join(folder, module))
  })
}

/** The folder that a module's name starts at. */
function importRootOf(root: string, path: string): string {
  const above = foldersAbove(path)
  const isPackage = (folder: string): boolean => existsSync(join(root, folder, '__init__.py'))
  return (
    above.find((folder) => baseName(folder) === 'src' && !isPackage(folder)) ??
    above.find((folder) => !isPackage(folder)) ??
    ''
  )
}

/** Whether something puts that folder before the installed packages, or may. */
function comesFirst(root: string, folder: string, ran: PythonTests): boolean {
  const [step, tests] = [ran.step, ran.tests()]
  const absolute = join(root, folder)
  if (foldersOf(step, 'PYTHONPATH').some((each) => each === absolute || !isKnown(each))) return true
  const isPytest = step.reader?.name === 'pytest'
  if (step.cwd === absolute && (!isPytest || step.typed.includes('-m'))) return true
  // pytest adds the folder at which the name of each test and conftest.py starts.
  const around = [...new Set([...tests, 'conftest.py'].flatMap(foldersAbove))]
  const fixtures = around.map((each) => inFolder(each, 'conftest.py')).filter((path) => existsSync(join(root, path)))
  if (isPytest && [...tests, ...fixtures].some((path) => importRootOf(root, path) === folder)) return true
  const settings = around.flatMap((each) => SETTINGS.map((name) => inFolder(each, name)))
  const packages = around.map((each) => inFolder(each, '__init__.py'))
  const mayExtendPath = (path: string): boolean =>
    /sys\.path|path_hack|^\s*(?:pythonpath|python_paths)\s*=/m.test(readSmallText(resolve(root, path)) ?? '')
  const read = [...settings, ...fixtures, ...packages, ...tests.slice(0, 50), step.script ?? '']
  return step.argv.some((word) => word.includes('pythonpath')) || read.some(mayExtendPath)
}

function oldCopy(root: string, source: string, environment: string, ran: PythonTests): string | undefined {
  const folder = importRootOf(root, source)
  const [installed] = installedFiles(environment, source.slice(folder === '' ? 0 : folder.length + 1))
  if (!installed || readSmallText(installed) === readSmallText(join(root, source))) return undefined
  return comesFirst(root, folder, ran) ? undefined : installed
}

/** An extension module that was built in place. */
function oldExtension(root: string, source: string): string | undefined {
  const stem = baseName(source).replace(/\.\w+$/, '')
  const [built] = globSync(`${stem}.{*.,}{so,pyd}`, { cwd: join(root, folderOf(source)) })
  const path = built && inFolder(folderOf(source), built)
  return path && modifiedAt(join(root, path)) < modifiedAt(join(root, source)) ? path : undefined
}

/** What the tests load in place of one of the changed files. */
export function oldModules(root: string, changed: readonly string[], ran: PythonTests): OldCode | undefined {
  const environment = environmentOf(ran.step)
  for (const source of changed.filter((path) => roleOf(path) === 'source')) {
    const built = /\.(?:pyx|c|cc|cpp)$/.test(source) && oldExtension(root, source)
    if (built) return { source, loaded: built }
    const copy = environment && source.endsWith('.py') && oldCopy(root, source, environment, ran)
    if (copy) return { source, loaded: relative(root, copy), isCopy: true }
  }
  return undefined
}
