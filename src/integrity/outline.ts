import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import { assertionReader, isAssertion } from './assertions.ts'
import { digest } from './hash.ts'
import type { FileTests, Test } from './schema.ts'
import type { Range, Source } from './source.ts'

/** A file, a suite, a test or a conditional block. What disables a scope disables all inside it. */
export interface Scope {
  title: string
  /** The token that ends it. */
  end: number
  /** The bracket that holds its own statements. */
  block?: number
  /** Set for a test. */
  body?: Range | undefined
  parent?: Scope
  disabled?: boolean
  focused?: boolean
  cases?: number | undefined
  conditions: string[]
}

/** Words of a body that checks nothing. */
const IDLE = /^(?:[{}();.]|"|pass|return|done|end|nil|None|null|undefined|Ok|Unit)$/
const LOGS = /^(?:console\.|\w+\.Logf?\(|fmt\.Print|e?print|System\.(?:out|err)|Console\.)/
const NEVER = /^\(?(?:false|False|0|nil)\)?(?:$|[{:&])/

function shorten(name: string): string {
  const { nameCharacters } = INTEGRITY_LIMITS
  return name.length > nameCharacters ? `${digest(name)}…${name.slice(20 - nameCharacters)}` : name
}

function fold(conditions: string[]): string[] {
  const all = [...new Set(conditions)]
  const { conditionsPerTest } = INTEGRITY_LIMITS
  return all.length > conditionsPerTest ? [...all.slice(1, conditionsPerTest), digest(all)] : all
}

/** Collects the scopes that a scanner meets on its one pass through a file. */
export class Outline {
  readonly file: Scope = { title: '', end: Infinity, block: -1, conditions: [] }
  readonly #source: Source
  readonly #scopes: Scope[] = []
  #current = this.file

  constructor(source: Source) {
    this.#source = source
  }

  /** The innermost scope around a token. Indexes must not go backwards. */
  scopeAt(i: number): Scope {
    while (i >= this.#current.end) this.#current = this.#current.parent!
    return this.#current
  }

  open(i: number, fields: Omit<Scope, 'parent' | 'conditions'> & { conditions?: string[] }): Scope {
    this.#current = { conditions: [], ...fields, parent: this.scopeAt(i) }
    this.#scopes.push(this.#current)
    return this.#current
  }

  /** Opens a test whose statements are in the bracket at `block`. */
  openTest(i: number, title: string, block: number): Scope {
    const test = this.open(i, { title, block, end: this.#source.partner(block), body: this.#source.inside(block) })
    this.noteEarlyReturn(test)
    return test
  }

  /** Records a call at `i` that skips the scope around it, always or under the nearest condition. */
  noteSkip(i: number): void {
    const source = this.#source
    const scope = this.scopeAt(i)
    const previous = source.at(i - 1)
    const afterCondition = previous === ')' && source.at(source.partner(i - 1) - 1) === 'if'
    if (source.parent(i) === scope.block && !afterCondition && !/^(?:else|&&|\|\||\?|:|=>)$/.test(previous))
      scope.disabled = true
    else scope.conditions.push(this.guardOf(i))
  }

  guardOf(i: number): string {
    const floor = Math.max(0, i - INTEGRITY_LIMITS.nearbyTokens, this.scopeAt(i).body?.[0] ?? 0)
    const source = this.#source
    // Backwards over whole brackets. A block that has ended guards nothing, unless this is its `else`.
    for (let at = i - 1; at >= floor; at = Math.min(at, source.partner(at)) - 1) {
      if (/^(?:\}|end)$/.test(source.at(at)) && source.at(at + 1) !== 'else') break
      if (/^(?:if|unless|catch)$/.test(source.at(at)))
        return source.conditionHash(
          at,
          source.find(at + 1, i, (next) => source.at(next) === '{'),
        )
    }
    return 'skip'
  }

  /** A `return` that cuts the statements short, or a guard that returns before anything was asserted. */
  noteEarlyReturn(scope: Scope, [from, to]: Range = scope.body!): void {
    const source = this.#source
    const returnsNothing = (i: number) =>
      source.at(i) === 'return' &&
      (source.startsLine(i + 1) ||
        /^(?:[;}]|(?:done\(\)|Ok\(\(\)\)|undefined|null|true)(?:\W|$))/.test(source.text(i + 1, i + 7, false)))
    if (source.at(from) === 'if' && NEVER.test(source.text(from + 1, from + 5, false))) scope.conditions.push('never')
    const afterStatement = (i: number) =>
      source.find(
        i + 1,
        to,
        (at) =>
          source.partner(at) < at ||
          source.at(at - 1) === ';' ||
          (source.at(at - 1) === ')' && source.startsLine(at) && source.isWord(at)),
      )
    const afterLogging = (i: number) => (LOGS.test(source.text(i, i + 4, false)) ? afterStatement(i) : i)
    let guard = -1
    let asserted = false
    for (let i = from; i < to; i = source.next(i)) {
      const word = source.at(i)
      const inline = guard >= 0 && source.at(guard + 1) === '(' && source.next(guard + 1) === i
      if (word === 'if') guard = i
      else if (word === 'return' && !inline && source.at(i - 1) !== 'else') {
        const end = returnsNothing(i) && source.startsLine(i + 1) ? i + 1 : afterStatement(i)
        const cutsShort = end < to && !/^(?:function|;)$/.test(source.at(end))
        if (cutsShort || (returnsNothing(i) && !asserted && i === from)) scope.disabled = true
        return
      } else if (guard >= 0 && (inline || word === '{')) {
        if (!asserted && returnsNothing(word === '{' ? afterLogging(i + 1) : i))
          scope.conditions.push(source.conditionHash(guard, i))
        guard = -1
      } else if (guard < 0 && isAssertion(source, i)) asserted = true
    }
  }

  finish(): FileTests {
    const source = this.#source
    const resolved = new Map([[this.file, { ...this.file, conditions: fold(this.file.conditions) }]])
    const tests: Test[] = []
    let readAssertions: ReturnType<typeof assertionReader> | undefined
    for (const scope of this.#scopes) {
      const outer = resolved.get(scope.parent!)!
      const name = shorten([outer.title, scope.title].filter(Boolean).join(' > '))
      const disabled = Boolean(scope.disabled || outer.disabled)
      const focused = Boolean(scope.focused || outer.focused)
      const conditions = fold([...outer.conditions, ...scope.conditions])
      const cases = scope.cases ?? (outer.body ? undefined : outer.cases)
      resolved.set(scope, { ...scope, title: name, disabled, focused, conditions, cases })
      if (!scope.body) continue
      const [from, to] = scope.body
      const idle =
        to - from < INTEGRITY_LIMITS.nearbyTokens &&
        source.tokens.slice(from, to).every((_, i) => IDLE.test(source.at(from + i)))
      tests.push({
        name,
        title: shorten(scope.title),
        state: focused ? 'focused' : disabled ? 'disabled' : 'active',
        body: idle ? '' : source.hash(from, to),
        ...(readAssertions ??= assertionReader(source))(scope.body),
        ...(conditions.length > 0 && { conditions }),
        ...(cases !== undefined && { cases }),
      })
    }
    return { tests, sections: [] }
  }
}
