// `cargo test` and `cargo nextest run`. Unit tests live in the sources, so those are chosen too.
import { folderOf, inFolder, isUnder } from '../../../domain/paths.ts'
import type { Project } from '../../shell/context.ts'
import { type Chooser, fromRoot, ownerFinder, type Request, textOf, valuesOf } from './choice.ts'
import { tomlIn } from '../../toml.ts'
import { globMatcher } from '../../glob.ts'

interface CargoManifest {
  package?: { name?: string }
  workspace?: { members?: string[]; exclude?: string[]; 'default-members'?: string[] }
}

const manifestIn = (project: Project, folder: string): CargoManifest =>
  tomlIn(textOf(project, inFolder(folder, 'Cargo.toml')))

export const crateName = (project: Project, folder: string): string => manifestIn(project, folder).package?.name ?? ''

function listedBy(patterns: unknown, workspace: string, project: Project): (folder: string) => boolean {
  const paths = (Array.isArray(patterns) ? patterns : []).map((each) => fromRoot(project, workspace, String(each)))
  return (folder) =>
    paths.some((path) => path === folder || (path !== '' && folder !== '' && globMatcher(path)(folder)))
}

function workspaceOf(project: Project, crate: string): string {
  for (let folder = crate; ; folder = folderOf(folder)) {
    if (manifestIn(project, folder).workspace) return folder
    if (folder === '' || folder.endsWith('..')) return crate
  }
}

/** Tells which crates, by their folders, a request runs. */
function crateFilter({ options, project }: Request, start: string): (crate: string) => boolean {
  const nameOf = (crate: string): string => crateName(project, crate)
  const names = valuesOf(options, /^(?:-p|--package)$/).values
  const root = workspaceOf(project, start)
  if (names.length > 0) return (crate) => names.includes(nameOf(crate)) && workspaceOf(project, crate) === root
  const { package: own, workspace } = manifestIn(project, root)
  const isListed = listedBy(workspace?.members, root, project)
  const isExcluded = listedBy(workspace?.exclude, root, project)
  const left = valuesOf(options, /^--exclude$/).values
  const isMember = (crate: string): boolean =>
    (crate === root || isListed(crate)) && !isExcluded(crate) && !left.includes(nameOf(crate))
  if (options.some((option) => /^--(?:workspace|all)$/.test(option))) return isMember
  if (start !== root) return (crate) => crate === start
  if (workspace?.['default-members']) return listedBy(workspace['default-members'], root, project)
  return own ? (crate) => crate === root : isMember
}

/** Tells which files, by their paths within a crate, belong to the targets that the options name. */
function targetFilter(options: readonly string[]): (path: string) => boolean {
  const tests = valuesOf(options, /^--test$/).values
  const [lib, bins] = [options.includes('--lib'), options.includes('--bins')]
  if (tests.length === 0 && !lib && !bins) return (path) => /^(?:src|tests)\//.test(path)
  const isBinary = (path: string): boolean => path === 'src/main.rs' || isUnder('src/bin', path)
  return (path) =>
    tests.some((name) => path === `tests/${name}.rs` || isUnder(`tests/${name}`, path)) ||
    (isUnder('src', path) && (isBinary(path) ? bins : lib))
}

const CHOOSES = /^(?:(?:-p|--package|--exclude|--test)=.*|--(?:lib|bins))$/
/** They add to what runs, or change only how it is built. */
const WIDENS = /^--(?:workspace|all|tests|all-targets|all-features|release|manifest-path=.*|features=.*)$|^-F=/

export const chooseCrates: Chooser = (request) => {
  const { options, operands, project, folder } = request
  const crateOf = ownerFinder(project, 'Cargo.toml')
  const [manifest = 'Cargo.toml'] = valuesOf(options, /^--manifest-path$/).values
  const named = folderOf(fromRoot(project, folder, manifest))
  const start = crateOf(named) ?? named
  const [runsCrate, runsTarget] = [crateFilter(request, start), targetFilter(options)]
  const all = [...new Set([...project.files.testFiles(), ...(project.files.sourceFiles?.() ?? [])])]
  const byCrate = Map.groupBy(
    all.filter((file) => file.endsWith('.rs')),
    (file) => crateOf(folderOf(file)),
  )
  const files = [...byCrate].flatMap(([crate, own]) =>
    crate !== undefined && runsCrate(crate)
      ? own.filter((file) => runsTarget(file.slice(crate ? crate.length + 1 : 0)))
      : [],
  )
  const by = [...options.filter((option) => CHOOSES.test(option)), ...operands]
  const understood = options.filter((option) => WIDENS.test(option))
  // An operand is a part of a test's name.
  if (operands.length > 0) return { files: [], partOf: files, by, understood }
  const leavesCratesOut = [...byCrate.keys()].some(
    (crate) =>
      crate !== undefined && isUnder(folder, crate) && !runsCrate(crate) && workspaceOf(project, crate) === start,
  )
  return { whole: by.length === 0 && !leavesCratesOut, files, by, understood }
}
