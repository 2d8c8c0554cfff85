import { Outline, type Scope } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import type { Range, Source } from '../source.ts'
import { readJavaScript } from './javascript-syntax.ts'

const DECLARES = /^(?:[xf]?(?:it|test|specify|describe|context)|suite)$/
const SUITE = /describe|context|suite/
const DISABLES = /^(?:skip|todo|fails|failing|fixme|fail|ignore|pending|expectFailure)$/
const CONDITIONAL = /^(?:skipIf|runIf|if|todoIf|failingIf)$/
const MODIFIES = /^(?:only|each|for|concurrent|sequential|serial|parallel|shuffle|describe|suite|test|it|cb)$/

interface Callback { body: Range, block?: number, parameter?: string }
interface Call { words: string[], conditions: string[], cases?: number, open: number }

/** Follows `test.skipIf(x).each(rows)(` to the bracket that holds the title. */
function readCall(source: Source, start: number): Call | undefined {
  const call: Call = { words: [source.at(start)], conditions: [], open: start + 1 }
  while (source.at(call.open) === '.' || source.reads(call.open, '[', '"', ']')) {
    const word = source.tokens[call.open + 1]?.text ?? ''
    if (call.words.length > 6 || ![DISABLES, CONDITIONAL, MODIFIES].some(known => known.test(word))) return undefined
    call.words.push(word)
    call.open += source.at(call.open) === '.' ? 2 : 3
    if (CONDITIONAL.test(word)) {
      call.conditions.push(source.conditionHash(call.open - 1, source.next(call.open)))
      call.open = source.next(call.open)
    } else if (word === 'each' || word === 'for') {
      const table = source.at(call.open) === '<' ? source.seek(call.open, '(') : call.open
      if (source.reads(table, '(', '[')) {
        const rows = source.items(table + 1)
        if (rows.every(([from]) => source.at(from) !== '.') && source.at(source.next(table + 1)) !== '.') call.cases = rows.length
      }
      if (source.at(table) === '(') call.open = source.next(table)
      else call.open = source.find(table, source.length, i => i > table + 2000 || source.reads(i - 1, '"', '(') || DECLARES.test(source.at(i)))
    }
  }
  return source.at(call.open) === '(' ? call : undefined
}

function readCallback(source: Source, [from, to]: Range): Callback | undefined {
  const start = source.at(from) === 'async' ? from + 1 : from
  const head = source.at(start) === 'function' ? start : source.find(start, to, i => source.at(i) === '=>')
  if (head === to) return undefined
  const parameters = head === start ? source.seek(start, '(') : start
  const parameter = source.at(source.at(parameters) === '(' ? parameters + 1 : parameters)
  const block = head === start ? source.find(start, to, i => source.at(i) === '{') : head + 1
  return source.at(block) === '{' ? { body: source.inside(block), block, parameter } : { body: [block, to], parameter }
}

function applyOptions(source: Source, open: number, scope: Scope): void {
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
function readAliases(source: Source): Map<string, Pick<Call, 'words' | 'conditions'>> {
  const aliases = new Map<string, Pick<Call, 'words' | 'conditions'>>()
  for (let i = 0; i < source.length; i++) {
    if (source.at(i + 1) === 'as' && (DECLARES.test(source.at(i)) || /^(?:skip|todo|only)$/.test(source.at(i))) && source.at(source.parent(i)) === '{') {
      aliases.set(source.at(i + 2), { words: [source.at(i)], conditions: [] })
    }
    if (source.at(i + 1) !== '=' || !source.isWord(i) || source.at(i - 1) === '.') continue
    let end = source.endOfLine(i)
    for (let part = 0; part < 2 && /^[?:]$/.test(source.at(end)); part++) end = source.endOfLine(end)
    const value = source.text(i + 2, source.find(i, end, at => source.at(at) === ';'), false)
    const plain = /^([xf]?(?:it|test|describe))(?:\.(skip|todo|only)$|$|\.extend\b)/.exec(value)
    const chosen = /[?:]x?(it|test|describe)(?:\.skip|\.todo)?:|^(it|test|describe)\.(?:skipIf|runIf)\([^()]*\)$/.exec(value)
    if (chosen) aliases.set(source.at(i), { words: [chosen[1] ?? chosen[2]!], conditions: [source.conditionHash(i + 2, end)] })
    else if (plain && source.at(i - 1) !== ',') aliases.set(source.at(i), { words: plain.slice(1).filter(Boolean), conditions: [] })
    else if (DECLARES.test(source.at(i)) && value.endsWith('=>{}')) aliases.set(source.at(i), { words: ['skip'], conditions: [] })
  }
  return aliases
}

export function describeJavaScript(text: string, path: string): FileTests {
  const source = readJavaScript(text)
  const outline = new Outline(source)
  const aliases = readAliases(source)
  const uses = new Map<string, number>()
  for (let i = 0; i < source.length; i++) uses.set(source.at(i), (uses.get(source.at(i)) ?? 0) + 1)
  /** The names that callbacks give to the runner's context. */
  const contexts = new Set(['this', 't', 'ctx', 'context', 'testInfo'])
  const inTest = new Set<Scope>()
  const named = new Map<string, Callback>()
  const byReference: [Scope, string][] = []
  const branches = new Set<Scope>()
  let declared = 0

  function declare(i: number): boolean {
    const call = readCall(source, i)
    if (!call) return false
    const alias = aliases.get(source.at(i))
    const words = [...call.words, ...alias?.words ?? []]
    const [title, ...rest] = source.items(call.open)
    if (!title || source.at(source.next(call.open)) === '{' && !source.startsLine(source.next(call.open))) return false
    const callback = [...rest, title].map(range => readCallback(source, range)).find(Boolean)
    const titled = source.at(title[0]) === '"'
    const nested = inTest.has(outline.scopeAt(i))
    if (!callback && (!titled || nested || source.at(i - 1) === '.')) {
      // Playwright's `test.skip(condition)`.
      if (DISABLES.test(call.words[1] ?? '')) outline.scopeAt(i).conditions.push(source.conditionHash(i, source.next(call.open)))
      if (nested || rest.length === 0 || call.words.length > 1) return false
    }
    const isSuite = words.some(word => SUITE.test(word))
    const guarded = /^(?:&&|\|\||\?)$/.test(source.at(i - 1))
    const last = rest.findLast(([from]) => source.at(from) !== '{' && !/^\d/.test(source.at(from)))
    const scope = outline.open(i, {
      title: callback && callback.body[0] <= title[1] ? '(unnamed)' : source.text(...title) || '(unnamed)',
      end: source.partner(call.open),
      block: callback?.block ?? call.open,
      body: isSuite && callback ? undefined : callback?.body ?? last ?? [i, i],
      disabled: words.some(word => DISABLES.test(word) || (word[0] === 'x' && DECLARES.test(word))) || (!callback && !last),
      focused: words.some(word => word === 'only' || (word[0] === 'f' && DECLARES.test(word))),
      conditions: [...call.conditions, ...alias?.conditions ?? [], ...guarded ? [source.conditionHash(i - 2, i)] : []],
      cases: call.cases,
    })
    for (const [from] of [title, ...rest]) if (source.at(from) === '{') applyOptions(source, from, scope)
    if (callback?.block) outline.noteEarlyReturn(scope, callback.body)
    if (callback?.parameter && /^\w/.test(callback.parameter) && call.cases === undefined) contexts.add(callback.parameter)
    if (!callback && last && last[1] === last[0] + 1) byReference.push([scope, source.at(last[0])])
    if (!isSuite || nested) inTest.add(scope)
    declared++
    return true
  }

  /** Tests inside `if (…)`, or in a function that nothing calls, may not be declared at all. */
  function openBlock(i: number): void {
    const word = source.at(i)
    if (word === 'if' || word === 'while') {
      const start = source.next(i + 1)
      const end = source.at(start) === '{' ? source.partner(start) : source.endOfLine(start)
      const branch = { title: '', end, conditions: [source.conditionHash(i, start)] }
      // A skip or an exit in the branch belongs to the scope around it.
      branches.add(outline.open(i, branch))
      return
    }
    const name = source.at(i + 1)
    const start = word === 'function' ? i : i + 3
    const head = word === 'function' || /^(?:async|function)$/.test(source.at(start)) || source.at(source.next(start)) === '=>'
    const block = head && source.isWord(i + 1) ? source.seek(start, '{', ';') : -1
    if (source.at(block) !== '{') return
    named.set(name, { body: source.inside(block) })
    const statement = source.at(i - 1) === 'async' ? i - 1 : i
    const unused = uses.get(name) === 1 && (/^[;{}]?$/.test(source.at(statement - 1)) || (source.startsLine(statement) && !/^[(,=:]$/.test(source.at(statement - 1))))
    outline.open(i, { title: '', end: source.partner(block), disabled: unused })
  }

  const stops: string[] = []
  /** What replaces the runner's exit status, whichever file it is in. */
  const overrides: string[] = []
  function stop(i: number, exits: boolean): void {
    const scope = outline.scopeAt(i)
    if (branches.has(scope)) scope.parent!.conditions.push(...scope.conditions.slice(0, 1))
    else if (!exits || inTest.has(scope) || source.parent(i) === scope.block) outline.noteSkip(i)
    const inHook = /^(?:before|after)(?:All|Each)?$|^on$/.test(source.at(source.parent(source.at(source.parent(i)) === '{' ? source.parent(i) : i) - 1))
    if (exits && inHook) overrides.push('exit')
    else if (scope === outline.file && (!exits || source.parent(i) < 0)) stops.push(outline.guardOf(i))
  }

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (!source.isWord(i) || source.at(i - 1) === 'function') continue
    const member = source.at(i - 1) === '.'
    const scope = outline.scopeAt(i)
    const onRunner = contexts.has(source.at(i - 2)) || /^(?:tap|Deno|QUnit|vitest|lab|globalThis)$/.test(source.at(i - 2))
    if ((member ? onRunner && DECLARES.test(word) : DECLARES.test(word) || aliases.has(word)) && declare(i)) continue
    if (member) continue
    const phrase = source.at(i + 1) === '.' ? source.text(i + 1, i + 6, false) : ''
    if (contexts.has(word) && /^\.(?:skip|todo)\(/.test(phrase)) {
      if (/^\.\w+\((?:\)|")/.test(phrase) || word === 'this') stop(i, false)
      else if (!/^\.\w+\(\d/.test(phrase)) scope.conditions.push(source.conditionHash(i, source.next(i + 3)))
    } else if (/^(?:skip|pending)$/.test(word) && inTest.has(scope) && /^\((?:\)|"\)|true)/.test(source.text(i + 1, i + 4, false))) stop(i, false)
    else if (word === 'process' && phrase.startsWith('.exitCode=0') && source.at(source.parent(Math.max(0, source.parent(i))) - 1) === 'on') overrides.push('exit')
    else if (word === 'process' && /^\.(?:exit|reallyExit)\(0?\)/.test(phrase)) {
      // A script's last line may exit.
      if (source.next(i + 3) + 1 < source.length || declared > 0 || !uses.has('assert')) stop(i, true)
    } else if (!inTest.has(scope) && /^(?:if|while|function|const)$/.test(word)) openBlock(i)
  }
  for (const [scope, name] of byReference) scope.body = named.get(name)?.body ?? scope.body
  outline.noteEarlyReturn(outline.file, [0, source.length])

  const isScript = /[._-](?:test|spec)\.\w+$/.test(path) || ((uses.has('assert') || uses.has('expect')) && !uses.has('export') && !uses.has('exports'))
  if (declared === 0 && isScript) outline.open(source.length, { title: '', end: Infinity, body: [0, source.length] })
  const beyond = declared === 0 && !isScript ? [...overrides, ...stops] : overrides
  return { ...outline.finish(), ...beyond.length > 0 && { stops: beyond } }
}
