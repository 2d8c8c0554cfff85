import { isAbsolute, posix, resolve } from 'node:path'
import { isUnder } from '../../../domain/paths.ts'
import { isInside, ownName, relativePath } from '../../shell/context.ts'
import type { ProjectFiles } from '../../types.ts'

/** Where a run took place. */
export interface Place {
  root: string
  /** Absolute. */
  cwd: string
  files: ProjectFiles
  /** What the runner was told to run. It tells apart files that have the same name. */
  operands?: readonly string[] | undefined
}

export const onlyOne = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined)

/** The workspace as one run saw it. Paths start from the root. A run may have many results, so answers are kept. */
export class TestTree {
  readonly cwd: string
  readonly operands: string[]
  readonly #place: Place
  readonly #answers = new Map<string, unknown>()

  constructor(place: Place) {
    this.#place = place
    this.cwd = relativePath(place.root, place.cwd)
    this.operands = (place.operands ?? []).flatMap((operand) => this.#inside(resolve(place.cwd, operand)) ?? [])
  }

  once<Answer>(question: string, find: () => Answer): Answer {
    if (!this.#answers.has(question)) this.#answers.set(question, find())
    return this.#answers.get(question) as Answer
  }

  get testFiles(): readonly string[] {
    return this.once('test files', () => this.#place.files.testFiles())
  }

  text(file: string): string | undefined {
    return this.once(`text ${file}`, () => this.#place.files.read(resolve(this.#place.root, file)))
  }

  folders(folder: string): readonly string[] {
    return this.#place.files.folders?.(resolve(this.#place.root, folder)) ?? []
  }

  /** The test files whose path ends with this one. */
  endingWith(path: string): string[] {
    const byName = this.once('by name', () => Map.groupBy(this.testFiles, (file) => posix.basename(file)))
    return (byName.get(posix.basename(path)) ?? []).filter((file) => file === path || file.endsWith(`/${path}`))
  }

  has(file: string): boolean {
    return this.endingWith(file).includes(file) || this.text(file) !== undefined
  }

  /** The file that a runner printed. Undefined if it lies outside the workspace. */
  pathOf(printed: string, folder?: string): string | undefined {
    return this.once(`path ${folder} ${printed}`, () => {
      const { root, cwd } = this.#place
      const path = printed.replace(/^file:\/\//, '').replaceAll('\\', '/')
      if (isAbsolute(path)) return this.#inside(path)
      const likely = [folder ?? cwd, cwd].flatMap((base) => this.#inside(resolve(base, path)) ?? [])
      const fromRoot = this.#inside(resolve(root, path)) ?? []
      // A runner may count from the folder of its configuration, as pytest does from its rootdir.
      const ending = this.endingWith(posix.normalize(path))
      return (
        likely.concat(fromRoot).find((file) => this.has(file)) ??
        onlyOne(ending) ??
        onlyOne(this.selected(ending)) ??
        likely[0]
      )
    })
  }

  /** Those of the files that the run's operands, or else its folder, hold. */
  selected(files: readonly string[]): string[] {
    const named = files.filter((file) => this.operands.some((operand) => isUnder(operand, file)))
    return named.length > 0 ? named : files.filter((file) => isUnder(this.cwd, file))
  }

  #inside(path: string): string | undefined {
    const own = ownName(this.#place, path)
    return isInside(this.#place.root, own) ? relativePath(this.#place.root, own) : undefined
  }
}
