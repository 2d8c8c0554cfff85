// unittest's dotted names and Django's labels.
import { folderOf, inFolder } from '../../../domain/paths.ts'
import { isKnown } from '../../shell/scope.ts'
import { allOf, type Choice, type Chooser, chosenBy, fromRoot, type Request, textOf, under } from './choice.ts'

/** Discovery enters only the folders that are packages. */
function discovered(start: string, { project, candidates }: Request): string[] {
  const known = new Map([[start, true]])
  const isReached = (folder: string): boolean => {
    if (!known.has(folder))
      known.set(folder, textOf(project, inFolder(folder, '__init__.py')) !== undefined && isReached(folderOf(folder)))
    return known.get(folder)!
  }
  return under(start, candidates).filter((file) => file === start || isReached(folderOf(file)))
}

/** The folders from which modules are imported: the driver's, the working folder, and those on `PYTHONPATH`. */
export function importRootsOf({ step, project, folder }: Pick<Request, 'step' | 'project' | 'folder'>): string[] {
  const onPath = step.env.get('PYTHONPATH')?.split(':').filter(isKnown) ?? []
  const ofDriver = step.script === undefined ? [] : [folderOf(fromRoot(project, '', step.script))]
  // Another project's driver loads that project's tests.
  if (ofDriver.some((root) => root.startsWith('..'))) return []
  const roots = [...ofDriver, folder, ...onPath.map((entry) => fromRoot(project, folder, entry))]
  return [...new Set(roots)].filter((root) => !root.startsWith('..'))
}

function byModulePath(label: string, path: string, discovers: boolean, request: Request): Choice | undefined {
  const isFile = (file: string): boolean =>
    request.candidates.includes(file) || textOf(request.project, file) !== undefined
  const module = [path, `${path}.py`].find((file) => file.endsWith('.py') && isFile(file))
  if (module) return chosenBy(label, [module], true)
  // Without discovery, a package runs only what its `__init__.py` imports.
  const files = discovered(path, request)
  return files.length > 0 ? chosenBy(label, files, discovers) : undefined
}

function byDottedName(label: string, root: string, discovers: boolean, request: Request): Choice | undefined {
  const parts = label.split('.')
  const whole = byModulePath(label, inFolder(root, parts.join('/')), discovers, request)
  // The name may go on to a class, and to a method.
  const modules = [1, 2].map((members) => `${inFolder(root, parts.slice(0, -members).join('/'))}.py`)
  const module = modules.find(
    (file) => request.candidates.includes(file) || textOf(request.project, file) !== undefined,
  )
  return whole ?? (module === undefined ? undefined : chosenBy(label, [module], false))
}

function byLabel(label: string, discovers: boolean, request: Request): Choice {
  const isPath = /\/|\.py$|^\.+$/.test(label)
  for (const root of isKnown(label) ? importRootsOf(request) : []) {
    const choice = isPath
      ? byModulePath(label, fromRoot(request.project, root, label), discovers, request)
      : byDottedName(label, root, discovers, request)
    if (choice) return choice
  }
  return chosenBy(label, [], true)
}

export const chooseModules: Chooser = (request) => {
  const { operands, step, reader, folder } = request
  const discovers = reader.operands === 'label' || step.argv[1] === 'discover'
  // After `discover` and its folder comes a pattern for file names.
  if (step.argv[1] === 'discover' && operands.length > 1)
    return { files: [], partOf: byLabel(operands[0]!, true, request).files, by: operands }
  if (operands.length > 0) return allOf(operands.map((label) => byLabel(label, discovers, request)))
  const start = step.script?.endsWith('runtests.py') ? folderOf(fromRoot(request.project, '', step.script)) : folder
  return { whole: true, files: discovered(start, request), by: [] }
}
