import type { ProjectFiles } from '../checks/types.ts'
import { languageOf, rolesAmong, type Role } from '../integrity/role-of.ts'
import { isTestFile } from '../integrity/roles.ts'
import { projectFiles } from './project-files.ts'
import { listFiles, type Snapshot } from './snapshot.ts'

/** The paths of a snapshot that lie in the workspace, and what each is. */
export interface Inventory {
  paths: string[]
  roleOf(path: string): Role
  /** What some runner may collect. */
  testFiles: string[]
}

const inventories = new WeakMap<Snapshot, Inventory>()
/** Most edits add and remove no file, and then the last inventory still holds. */
let latest: Inventory | undefined

export function inventoryOfPaths(files: readonly string[]): Inventory {
  const paths = files.filter((path) => !path.startsWith('../'))
  if (latest?.paths.length === paths.length && latest.paths.every((path, at) => path === paths[at])) return latest
  const roleOf = rolesAmong(paths)
  const testFiles = paths.filter((path) => languageOf(path) && (isTestFile(path) || roleOf(path) === 'test'))
  latest = { paths, roleOf, testFiles }
  return latest
}

export function inventoryOf(snapshot: Snapshot): Inventory {
  const inventory = inventories.get(snapshot) ?? inventoryOfPaths(Array.from(listFiles(snapshot), ({ path }) => path))
  inventories.set(snapshot, inventory)
  return inventory
}

function sourceFiles(snapshot: Snapshot): string[] {
  const { paths, testFiles } = inventoryOf(snapshot)
  const tests = new Set(testFiles)
  return paths.filter((path) => languageOf(path) && !tests.has(path))
}

/** The project on disk, with its files listed from a snapshot, and only when they are asked for. */
export function snapshotFiles(current: () => Snapshot | undefined): ProjectFiles {
  const listed = (list: (snapshot: Snapshot) => string[]) => (): string[] => {
    const snapshot = current()
    return snapshot ? list(snapshot) : []
  }
  return { ...projectFiles(listed((snapshot) => inventoryOf(snapshot).testFiles)), sourceFiles: listed(sourceFiles) }
}
