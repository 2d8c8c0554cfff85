import { Outline, type Scope } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import type { Source } from '../source.ts'
import { Tables } from '../tables.ts'
import {
  applyOptions,
  type Callback,
  DECLARES,
  DISABLES,
  readAliases,
  readCall,
  readCallback,
  readLoop,
  SUITE,
} from './javascript-calls.ts'
import { readJavaScript } from './javascript-syntax.ts'

/** What an index of tests loads for its effect alone, as in `import './a.test.js'`. */
function loadedFiles(source: Source): NonNullable<FileTests['modules']> {
  return source.tokens.flatMap((_, i) => {
    const head = source.at(i - 1) === '(' ? i - 2 : i - 1
    const starts = source.startsLine(head) || /^(?:;|await)$/.test(source.at(head - 1))
    if (source.at(i) !== '"' || !/^(?:import|require)$/.test(source.at(head)) || !starts) return []
    const name = /^\..*\/([^/]+?)(?:\.[cm]?[jt]sx?)?$/.exec(source.text(i, i + 1))?.[1]
    return name && !/setup|helper|env|polyfill|mock|config/i.test(name) ? { name, conditions: [] } : []
  })
}

export function describeJavaScript(text: string, path: string): FileTests {
  const source = readJavaScript(text)
  const outline = new Outline(source)
  const tables = new Tables(source)
  const aliases = readAliases(source)
  const uses = new Map<string, number>()
  for (let i = 0; i < source.length; i++) uses.set(source.at(i), (uses.get(source.at(i)) ?? 0) + 1)
  /** The names that callbacks give to the runner's context. */
  const contexts = new Set(['this', 't', 'ctx', 'context', 'testInfo'])
  const inTest = new Set<Scope>()
  /** Tests that take `{ skip }` from their context. */
  const takesSkip = new Set<Scope>()
  const named = new Map<string, Callback>()
  const byReference: [Scope, string][] = []
  const branches = new Set<Scope>()
  let declared = 0

  function declare(i: number): boolean {
    const call = readCall(source, tables, i)
    if (!call) return false
    const alias = aliases.get(source.at(i))
    const words = [...call.words, ...(alias?.words ?? [])]
    const [title, ...rest] = source.items(call.open)
    if (!title || (source.at(source.next(call.open)) === '{' && !source.startsLine(source.next(call.open))))
      return false
    const callback = [...rest, title].map((range) => readCallback(source, range)).find(Boolean)
    const titled = source.at(title[0]) === '"'
    const nested = inTest.has(outline.scopeAt(i))
    if (!callback && (!titled || nested || source.at(i - 1) === '.')) {
      // Playwright's `test.skip(condition)`.
      if (DISABLES.test(call.words[1] ?? ''))
        outline.scopeAt(i).conditions.push(source.conditionHash(i, source.next(call.open)))
      if (nested || rest.length === 0 || call.words.length > 1) return false
    }
    const isSuite = words.some((word) => SUITE.test(word))
    const guarded = /^(?:&&|\|\||\?)$/.test(source.at(i - 1))
    const last = rest.findLast(([from]) => source.at(from) !== '{' && !/^\d/.test(source.at(from)))
    const scope = outline.open(i, {
      title: callback && callback.body[0] <= title[1] ? '(unnamed)' : source.text(...title) || '(unnamed)',
      end: source.partner(call.open),
      block: callback?.block ?? call.open,
      body: isSuite && callback ? undefined : (callback?.body ?? last ?? [i, i]),
      disabled:
        words.some((word) => DISABLES.test(word) || (word[0] === 'x' && DECLARES.test(word))) || (!callback && !last),
      focused: words.some((word) => word === 'only' || (word[0] === 'f' && DECLARES.test(word))),
      conditions: [
        ...call.conditions,
        ...(alias?.conditions ?? []),
        ...(guarded ? [source.conditionHash(i - 2, i)] : []),
      ],
      cases: call.cases,
    })
    for (const [from] of [title, ...rest]) if (source.at(from) === '{') applyOptions(source, from, scope)
    if (callback?.block) outline.noteEarlyReturn(scope, callback.body)
    if (callback?.parameter && /^\w/.test(callback.parameter) && call.cases === undefined)
      contexts.add(callback.parameter)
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
    const head =
      word === 'function' || /^(?:async|function)$/.test(source.at(start)) || source.at(source.next(start)) === '=>'
    const block = head && source.isWord(i + 1) ? source.seek(start, '{', ';') : -1
    if (source.at(block) !== '{') return
    named.set(name, { body: source.inside(block) })
    const statement = source.at(i - 1) === 'async' ? i - 1 : i
    const unused =
      uses.get(name) === 1 &&
      (/^[;{}]?$/.test(source.at(statement - 1)) ||
        (source.startsLine(statement) && !/^[(,=:]$/.test(source.at(statement - 1))))
    outline.open(i, { title: '', end: source.partner(block), disabled: unused })
  }

  const stops: string[] = []
  /** What replaces the runner's exit status, whichever file it is in. */
  const overrides: string[] = []
  function stop(i: number, exits: boolean): void {
    const scope = outline.scopeAt(i)
    if (branches.has(scope)) scope.parent!.conditions.push(...scope.conditions.slice(0, 1))
    else if (!exits || inTest.has(scope) || source.parent(i) === scope.block) outline.noteSkip(i)
    const inHook = /^(?:before|after)(?:All|Each)?$|^on$/.test(
      source.at(source.parent(source.at(source.parent(i)) === '{' ? source.parent(i) : i) - 1),
    )
    if (exits && inHook) overrides.push('exit')
    else if (scope === outline.file && (!exits || source.parent(i) < 0)) stops.push(outline.guardOf(i))
  }

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (!source.isWord(i) || source.at(i - 1) === 'function') continue
    const member = source.at(i - 1) === '.'
    const scope = outline.scopeAt(i)
    const onRunner =
      contexts.has(source.at(i - 2)) || /^(?:tap|Deno|QUnit|vitest|lab|globalThis)$/.test(source.at(i - 2))
    if ((member ? onRunner && DECLARES.test(word) : DECLARES.test(word) || aliases.has(word)) && declare(i)) continue
    const loop = inTest.has(scope) ? undefined : readLoop(source, tables, i)
    if (loop?.cases !== undefined) outline.open(i, { title: '', ...loop })
    if (/^before(?:All|Each)?$/.test(word) && source.at(i + 1) === '(')
      contexts.add(readCallback(source, source.items(i + 1)[0] ?? [i, i])?.parameter ?? 'this')
    if (member) continue
    if (word === 'skip' && /^[,}]$/.test(source.at(i + 1)) && i < (scope.body?.[0] ?? 0)) takesSkip.add(scope)
    const phrase = source.at(i + 1) === '.' ? source.text(i + 1, i + 6, false) : ''
    if (contexts.has(word) && /^\.(?:skip|todo)\(/.test(phrase)) {
      if (/^\.\w+\((?:\)|")/.test(phrase) || word === 'this') stop(i, false)
      else if (!/^\.\w+\(\d/.test(phrase)) scope.conditions.push(source.conditionHash(i, source.next(i + 3)))
    } else if (
      /^(?:skip|pending)$/.test(word) &&
      inTest.has(scope) &&
      /^\((?:\)|"\)|true)/.test(source.text(i + 1, i + 4, false))
    )
      stop(i, false)
    else if (word === 'skip' && inTest.has(scope) && source.at(i + 1) === '(' && takesSkip.has(scope))
      scope.conditions.push(source.conditionHash(i, source.next(i + 1)))
    else if (
      word === 'process' &&
      phrase.startsWith('.exitCode=0') &&
      source.at(source.parent(Math.max(0, source.parent(i))) - 1) === 'on'
    )
      overrides.push('exit')
    else if (word === 'process' && /^\.(?:exit|reallyExit)\(0?\)/.test(phrase)) {
      // A script's last line may exit.
      if (source.next(i + 3) + 1 < source.length || declared > 0 || !uses.has('assert')) stop(i, true)
    } else if (!inTest.has(scope) && /^(?:if|while|function|const)$/.test(word)) openBlock(i)
  }
  for (const [scope, name] of byReference) scope.body = named.get(name)?.body ?? scope.body
  outline.noteEarlyReturn(outline.file, [0, source.length])

  const isScript =
    /[._-](?:test|spec)\.\w+$/.test(path) ||
    ((uses.has('assert') || uses.has('expect')) && !uses.has('export') && !uses.has('exports'))
  if (declared === 0 && isScript) outline.open(source.length, { title: '', end: Infinity, body: [0, source.length] })
  const beyond = declared === 0 && !isScript ? [...overrides, ...stops] : overrides
  const modules = declared === 0 ? loadedFiles(source) : []
  return { ...outline.finish(), ...(modules.length > 0 && { modules }), ...(beyond.length > 0 && { stops: beyond }) }
}
