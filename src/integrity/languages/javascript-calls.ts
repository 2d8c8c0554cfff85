import type { Scope } from '../outline.ts'
import type { Range, Source } from '../source.ts'
import type { Tables } from '../tables.ts'

export const DECLARES = /^(?:[xf]?(?:it|test|specify|describe|context)|suite)$/
export const SUITE = /describe|context|suite/
export const DISABLES = /^(?:skip|todo|fails|failing|fixme|fail|ignore|pending|expectFailure)$/
const CONDITIONAL = /^(?:skipIf|runIf|if|todoIf|failingIf)$/
const MODIFIES = /^(?:only|each|for|concurrent|sequential|serial|parallel|shuffle|describe|suite|test|it|cb)$/

export interface Callback {
  body: Range
  block?: number
  parameter?: string
}
interface Call {
  words: string[]
  conditions: string[]
  cases?: number | undefined
  open: number
}

/** Follows `test.skipIf(x).each(rows)(` to the bracket that holds the title. */
export function readCall(source: Source, tables: Tables, start: number): Call | undefined {
  const call: Call = { words: [source.at(start)], conditions: [], open: start + 1 }
  const chosen = source.parent(start)
  // `(ready ? it : it.skip)(` and `it[ready ? 'only' : 'skip'](`.
  const choice =
    source.at(start - 1) === '?' && source.at(chosen) === '(' && source.at(start + 1) !== '('
      ? chosen
      : source.at(start + 1) === '[' && source.at(start + 3) !== ']'
        ? start + 1
        : -1
  if (choice >= 0 && source.at(source.next(choice)) === '(')
    return { ...call, conditions: [source.conditionHash(choice, source.next(choice))], open: source.next(choice) }
  while (source.at(call.open) === '.' || source.reads(call.open, '[', '"', ']')) {
    const word = source.tokens[call.open + 1]?.text ?? ''
    if (call.words.length > 6 || ![DISABLES, CONDITIONAL, MODIFIES].some((known) => known.test(word))) return undefined
    call.words.push(word)
    call.open += source.at(call.open) === '.' ? 2 : 3
    if (CONDITIONAL.test(word)) {
      call.conditions.push(source.conditionHash(call.open - 1, source.next(call.open)))
      call.open = source.next(call.open)
    } else if (word === 'each' || word === 'for') {
      const table = source.at(call.open) === '<' ? source.seek(call.open, '(') : call.open
      if (source.at(table) === '(' && source.at(source.next(table + 1)) !== '.') call.cases = tables.rowsAt(table + 1)
      if (source.at(table) === '(') call.open = source.next(table)
      else
        call.open = source.find(
          table,
          source.length,
          (i) => i > table + 2000 || source.reads(i - 1, '"', '(') || DECLARES.test(source.at(i)),
        )
    }
  }
  return source.at(call.open) === '(' ? call : undefined
}

export function readCallback(source: Source, [from, to]: Range): Callback | undefined {
  const start = source.at(from) === 'async' ? from + 1 : from
  const head = source.at(start) === 'function' ? start : source.find(start, to, (i) => source.at(i) === '=>')
  if (head === to) return undefined
  const parameters = head === start ? source.seek(start, '(') : start
  const parameter = source.at(source.at(parameters) === '(' ? parameters + 1 : parameters)
  const block = head === start ? source.find(start, to, (i) => source.at(i) === '{') : head + 1
  return source.at(block) === '{' ? { body: source.inside(block), block, parameter } : { body: [block, to], parameter }
}

/** A loop at `i` over a literal list, which declares its tests once for each row. */
export function readLoop(
  source: Source,
  tables: Tables,
  i: number,
): { end: number; cases: number | undefined } | undefined {
  if (source.reads(i - 1, '.', 'forEach', '('))
    return { end: source.partner(i + 1), cases: tables.rowsAt(source.partner(i - 2)) }
  const of = source.reads(i, 'for', '(') ? source.seek(i + 2, 'of') : -1
  const block = source.next(i + 1)
  if (of < 0 || source.at(source.next(of + 1)) === '.') return undefined
  return {
    end: source.at(block) === '{' ? source.partner(block) : source.endOfLine(block),
    cases: tables.rowsAt(of + 1),
  }
}

export function applyOptions(source: Source, open: number, scope: Scope): void {
  for (const [from, to] of source.items(open)) {
    const key = source.tokens[from]!.text
    const value = source.text(from + 2, to, false)
    if (/^(?:false|undefined|null|0)$/.test(value)) continue
    if (key === 'only') scope.focused = true
    else if (DISABLES.test(key) && /^(?:true|1|")$/.test(value)) scope.disabled = true
    else if (DISABLES.test(key)) scope.conditions.push(source.conditionHash(from, to))
  }
}

/** Names that the file gives to a test function: `const maybe = ok ? it : it.skip`, `import { xit as it }`, `{ skip: it }`. */
export function readAliases(source: Source): Map<string, Pick<Call, 'words' | 'conditions'>> {
  const aliases = new Map<string, Pick<Call, 'words' | 'conditions'>>()
  for (let i = 0; i < source.length; i++) {
    if (
      source.at(i + 1) === 'as' &&
      (DECLARES.test(source.at(i)) || /^(?:skip|todo|only)$/.test(source.at(i))) &&
      source.at(source.parent(i)) === '{'
    ) {
      aliases.set(source.at(i + 2), { words: [source.at(i)], conditions: [] })
    }
    if (source.at(i + 1) !== '=' || !source.isWord(i) || source.at(i - 1) === '.') continue
    let end = source.endOfLine(i + 2)
    for (let part = 0; part < 2 && /^[?:]$/.test(source.at(end)); part++) end = source.endOfLine(end)
    const value = source.text(
      i + 2,
      source.find(i, end, (at) => source.at(at) === ';'),
      false,
    )
    const plain = /^([xf]?(?:it|test|describe))(?:\.(skip|todo|only)$|$|\.extend\b)/.exec(value)
    const chosen = /[?:]x?(it|test|describe)(?:\.skip|\.todo)?:|^(it|test|describe)\.(?:skipIf|runIf)\([^()]*\)$/.exec(
      value,
    )
    if (chosen)
      aliases.set(source.at(i), { words: [chosen[1] ?? chosen[2]!], conditions: [source.conditionHash(i + 2, end)] })
    else if (plain && source.at(i - 1) !== ',')
      aliases.set(source.at(i), { words: plain.slice(1).filter(Boolean), conditions: [] })
    else if (DECLARES.test(source.at(i)) && value.endsWith('=>{}'))
      aliases.set(source.at(i), { words: ['skip'], conditions: [] })
  }
  return aliases
}
