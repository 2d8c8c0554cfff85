// Paths as the ledger holds them: from the workspace root, with forward slashes. The root itself is the empty path.

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const inFolder = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`)

export const isBelow = (folder: string, path: string): boolean => folder === '' || path.startsWith(`${folder}/`)

/** The folder itself, or anything below it. */
export const isUnder = (folder: string, path: string): boolean => path === folder || isBelow(folder, path)

/** The folders that hold a path, the nearest first and the root last. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path)
  return folder === '' ? [''] : [folder, ...foldersAbove(folder)]
}
