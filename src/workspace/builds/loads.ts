// What JavaScript tests load of the workspace's packages. Imports are searched for as text, as `references.ts` explains.
import { languageOf, roleOf } from '../../integrity/role-of.ts'
import { specifiersIn } from '../related/references.ts'
import { FILES_READ, type Package, type Packages } from './packages.ts'

export interface Load {
  importer: string
  specifier: string
  /** The file or folder that it leads to, perhaps without its extension. */
  target: string
}

const TYPE_IMPORT = /^\s*(?:import|export) type [^'"]*['"].*/gm
const STARTS_PROGRAMS = /child_process|\bexeca\b|tinyexec|worker_threads/
const SCRIPT_PATH = /(?<=['"`\s])(?:\.{1,2}\/)*[\w@.-]+(?:\/[\w@.-]+)+\.[cm]?js(?=['"`\s])/g

/** A test may also start a build as a program, by its path from the test or from the package. */
function programsOf(importer: string, text: string, packages: Packages): Load[] {
  if (roleOf(importer) === 'source' || !STARTS_PROGRAMS.test(text)) return []
  const manifest = `${packages.of(importer)?.folder || '.'}/package.json`
  return (text.match(SCRIPT_PATH) ?? []).flatMap((path) =>
    [importer, manifest]
      .flatMap((from) => packages.targetsOf(`./${path}`, from))
      .map((target) => ({ importer, specifier: `./${path}`, target })),
  )
}

function loadsIn(importer: string, packages: Packages): Load[] {
  const text = packages.read(importer).replace(TYPE_IMPORT, '')
  const imports = specifiersIn(text).flatMap((specifier) =>
    packages.targetsOf(specifier, importer).map((target) => ({ importer, specifier, target })),
  )
  return [...imports, ...programsOf(importer, text, packages)]
}

/**
 * The loads of the tests, and of the sources of each package that they are in or reach, which they presumably use whole.
 * Of `own`, whose build is in question, only the files that are themselves loaded are read.
 */
export function loadsOf(tests: readonly string[], own: Package, packages: Packages): Load[] {
  const scripts = new Set(packages.files.filter((path) => languageOf(path) === 'javascript'))
  const sources = Map.groupBy(
    scripts.values().filter((path) => roleOf(path) === 'source'),
    (path) => packages.of(path),
  )
  const queue = new Set(tests)
  const reached = new Set<Package | undefined>([own])
  function reach(path: string): void {
    const file = [path, `${path}.js`].find((each) => scripts.has(each))
    const home = packages.of(path)
    if (file) queue.add(file)
    if (!reached.has(home)) for (const source of sources.get(home) ?? []) queue.add(source)
    reached.add(home)
  }

  for (const test of tests) reach(test)
  const loads: Load[] = []
  for (const path of queue.values().take(FILES_READ)) {
    for (const load of loadsIn(path, packages)) {
      loads.push(load)
      reach(load.target)
    }
  }
  return loads
}
