import { isFailed, type PrintedResult } from './result.ts'

/** Builds ids from results that come children first, so that the end of an output is enough to name a test. */
export class Subtests {
  readonly #open: { indent: number; results: PrintedResult[] }[] = []

  add(indent: number, result: PrintedResult): void {
    const firstChild = this.#open.findLastIndex((entry) => entry.indent <= indent) + 1
    const children = this.#open
      .splice(firstChild)
      .flatMap(({ results }) => results)
      .map((child) => ({ ...child, id: `${result.id} > ${child.id}` }))
    // A parent only repeats its children, unless it failed on its own, as in a hook.
    const speaksForItself = children.length === 0 || (isFailed(result) && !children.some(isFailed))
    this.#open.push({ indent, results: speaksForItself ? [...children, result] : children })
  }

  results(): PrintedResult[] {
    return this.#open.flatMap(({ results }) => results)
  }
}
