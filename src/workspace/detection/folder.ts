import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { WORKSPACE_LIMITS } from '../../domain/limits.ts'
import { baseName } from '../../domain/paths.ts'
import { foldersIn, readSmallText } from '../project-files.ts'

/** A folder that may be a project, as detection sees it. */
export interface Folder {
  /** Every file below it. */
  files: readonly string[]
  /** The files directly in it. */
  names: readonly string[]
  /** The files directly in the folders above it, nearest first, as `../name`. */
  above: readonly string[]
  /** Empty where there is no such file. */
  read(path: string): string
  /** The folders in one of its folders, those that git ignores too. */
  folders(path: string): string[]
  /** Whether a program can be started here: a bare name from `PATH`, or a path from this folder. */
  canRun(program: string): boolean
}

/** How many files are opened to see whether a language has tests. */
export const SAMPLED_FILES = 50

const EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : ['']

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export function folderAt(path: string, files: readonly string[], above: readonly string[]): Folder {
  return {
    files,
    above,
    names: files.filter((file) => !file.includes('/')),
    read: (name) => readSmallText(join(path, name), WORKSPACE_LIMITS.manifestBytes)?.replaceAll('\r\n', '\n') ?? '',
    folders: (name) => foldersIn(join(path, name)),
    canRun(program) {
      const folders = program.includes('/') ? [path] : (process.env.PATH ?? '').split(delimiter).filter(Boolean)
      return folders.some((folder) => EXTENSIONS.some((extension) => isProgram(join(folder, program + extension))))
    },
  }
}

export const has = (folder: Folder, pattern: RegExp): boolean => folder.files.some((path) => pattern.test(path))

export const nearest = (folder: Folder, name: string): string | undefined =>
  [...folder.names, ...folder.above].find((path) => baseName(path) === name)

export const anyHolds = (folder: Folder, paths: readonly string[], pattern: RegExp): boolean =>
  paths.slice(0, SAMPLED_FILES).some((path) => pattern.test(folder.read(path)))

export const readToml = async (text: string): Promise<Record<string, unknown>> =>
  text === '' ? {} : (await import('smol-toml')).parse(text)
