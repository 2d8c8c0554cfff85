// CMake projects often register their tests in a loop over a list, so that deleting one word removes a test.
import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import { digest } from '../hash.ts'

export interface Command {
  name: string
  words: string[]
  /** Of the `if` blocks around it. */
  conditions: string[]
}

/** Each word of a list, with the conditions under which it is there. */
type Items = Map<string, string[]>

export interface Loop {
  variable: string
  items: Items
}

const reference = (variable: string): string => `\${${variable}}`

/** Follows a file's commands in order, to know the loops around each. */
export class Lists {
  readonly loops: Loop[] = []
  readonly #lists = new Map<string, Items>()

  follow({ name, words, conditions }: Command): void {
    const [action, variable = '', ...values] = name === 'list' ? words : [name, ...words]
    // After a branch, what another branch set may still hold.
    const keeps = action === 'APPEND' || (action === 'set' && conditions.length > 0)
    if (keeps || action === 'set') {
      this.#lists.set(variable, this.#itemsOf(keeps ? [reference(variable), ...values] : values, conditions))
    } else if (action === 'REMOVE_ITEM') {
      for (const item of values)
        this.#lists
          .get(variable)
          ?.get(item)
          ?.push(digest(['removed', conditions]))
    } else if (action === 'foreach') {
      this.loops.push({ variable: reference(variable), items: this.#itemsOf(wordsOfLoop(values), []) })
    } else if (action === 'endforeach') this.loops.pop()
  }

  /** What only a run of CMake could tell is left out. */
  #itemsOf(words: readonly string[], conditions: string[]): Items {
    const items: Items = new Map()
    for (const word of words) {
      const listed = this.#lists.get(/^\$\{(\w+)\}$/.exec(word)?.[1] ?? '')
      for (const [item, own] of listed ?? [[word, conditions]]) {
        if (items.size === INTEGRITY_LIMITS.listItems) return items
        if (!item.includes('${')) items.set(item, [...own])
      }
    }
    return items
  }
}

function wordsOfLoop(words: readonly string[]): readonly string[] {
  const [first, kind, ...rest] = words
  if (first === 'RANGE') return []
  if (first !== 'IN') return words
  return kind === 'LISTS' ? rest.map(reference) : rest
}
