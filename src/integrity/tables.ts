import type { Source } from './source.ts'

/** The literal lists that feed parameterised tests, written in place or assigned to a name further up. */
export class Tables {
  readonly #source: Source
  /** For each use of a name, the bracket that was last assigned to it. */
  readonly #assigned = new Map<number, number>()
  readonly #rows = new Map<number, number | undefined>()

  constructor(source: Source) {
    this.#source = source
    const latest = new Map<string, number>()
    for (let i = 0; i < source.length; i++) {
      if (!source.isWord(i) || source.at(i - 1) === '.') continue
      const typed = source.at(i + 1) === ':' && /^(?:const|let|var)$/.test(source.at(i - 1))
      const equals = typed ? source.seek(i, '=') : i + 1
      if (source.at(equals) === '=') latest.set(source.at(i), equals + 1)
      else if (latest.has(source.at(i))) this.#assigned.set(i, latest.get(source.at(i))!)
    }
  }

  /** The bracket of the list that starts at a token, or that it names. */
  listAt(i: number): number | undefined {
    const source = this.#source
    const open = this.#assigned.get(i) ?? i
    const after = source.next(open)
    const isList = source.at(open) === '[' || (source.at(open) === '(' && source.at(source.seek(open + 1, ',')) === ',')
    return isList && (source.reads(after, '.', 'forEach') || !/^(?:[.+*[]|=>)$/.test(source.at(after)))
      ? open
      : undefined
  }

  /** Undefined unless every row is spelled out. */
  rowsAt(i: number): number | undefined {
    const source = this.#source
    const open = this.listAt(i)
    if (open === undefined) return undefined
    if (!this.#rows.has(open)) {
      const rows = source.items(open)
      const computed = rows.some(
        ([from, to]) => /^[.*]$/.test(source.at(from)) || source.find(from, to, (at) => source.at(at) === 'for') < to,
      )
      this.#rows.set(open, computed ? undefined : rows.length)
    }
    return this.#rows.get(open)
  }
}
