import { resolve } from 'node:path'
import { folderOf, inFolder, isUnder } from '../../../domain/paths.ts'
import type { Arguments } from '../../arguments.ts'
import type { Reader } from '../../readers/reader.ts'
import { ownName, type Project, readText, relativePath } from '../../shell/context.ts'
import type { Step } from '../../shell/flow.ts'

/** What a runner was asked. Paths are relative to the workspace root. */
export interface Request extends Arguments {
  step: Step
  reader: Reader
  project: Project
  folder: string
  /** The project's test files that the runner would take for its own. */
  candidates: readonly string[]
}

/** The test files that a request's operands, and the options that only its runner has, choose. */
export interface Choice {
  /** Nothing was chosen, so the runner takes all that it finds. */
  whole?: boolean
  files: string[]
  partOf?: string[]
  /** The operands and options that made the choice. */
  by: string[]
  /** Other options that are known to leave no test out, and to let none pass that would fail. */
  understood?: string[]
  /** Operands that name no test file. */
  unmatched?: string[]
}

export type Chooser = (request: Request) => Choice

/** A pattern with more stars could take for ever to match. */
export const hasFewStars = (pattern: string): boolean => pattern.split('*').length <= 8

export const under = (folder: string, files: readonly string[]): string[] =>
  files.filter((file) => isUnder(folder, file))

/** A path that is typed in `folder`, from the workspace root. */
export const fromRoot = (project: Project, folder: string, path: string): string =>
  relativePath(project.root, ownName(project, resolve(project.root, folder, path)))

export const textOf = (project: Project, path: string): string | undefined =>
  readText(project, resolve(project.root, path))

/** The options that a pattern matches, and their values. */
export function valuesOf(options: readonly string[], name: RegExp): { options: string[]; values: string[] } {
  const found = options.filter((option) => option.includes('=') && name.test(option.split('=')[0]!))
  return { options: found, values: found.map((option) => option.slice(option.indexOf('=') + 1)) }
}

/** Finds the nearest folder, from a given one upwards, that holds one of these files. */
export function ownerFinder(project: Project, ...manifests: string[]): (folder: string) => string | undefined {
  const known = new Map<string, string | undefined>()
  return function ownerOf(folder: string): string | undefined {
    if (known.has(folder)) return known.get(folder)
    const isOwner = manifests.some((name) => textOf(project, inFolder(folder, name)) !== undefined)
    const isTop = folder === '' || /(?:^|\/)\.\.$/.test(folder)
    const owner = isOwner || isTop ? undefined : ownerOf(folderOf(folder))
    known.set(folder, isOwner ? folder : owner)
    return known.get(folder)
  }
}

export function allOf(choices: readonly Choice[]): Choice {
  return {
    files: choices.flatMap(({ files }) => files),
    partOf: choices.flatMap(({ partOf = [] }) => partOf),
    by: choices.flatMap(({ by }) => by),
    unmatched: choices.flatMap(({ unmatched = [] }) => unmatched),
  }
}

/** What one operand chooses: these files in full, or else only some of their tests. */
export function chosenBy(operand: string, files: string[], inFull: boolean): Choice {
  const unmatched = files.length === 0 ? [operand] : []
  return inFull ? { files, by: [operand], unmatched } : { files: [], partOf: files, by: [operand], unmatched }
}
