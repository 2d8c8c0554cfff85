import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import { Outline, type Scope } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import type { Range } from '../source.ts'
import { Tables } from '../tables.ts'
import { describeHooks } from './python-hooks.ts'
import { readPython, readStatements, type Statement } from './python-syntax.ts'

const SKIP_CALL =
  /^(?:request\.(?:applymarker|node\.add_marker)\([\w.]*(?:skip|xfail)|(?:pytest\.|pt\.)?(?:skip|xfail|importorskip)\(|pytest\.exit\(|self\.skipTest\(|raise(?:unittest\.)?(?:case\.)?SkipTest|(?:sys\.|os\._)?exit\(0?\))/
const SKIP_WORD = /skip|xfail|expectedFailure/i
/** Words of a `load_tests` that adds to the tests found rather than replacing them. */
const KEEPS_TESTS = /^(?:Doc\w+Suite|discover|load_package_tests)$/
/** Marks that projects usually leave out of a plain run. */
const SET_ASIDE =
  /^(?:(?:pytest\.)?mark\.(?:slow|manual|flaky|quarantine|wip|broken|integration|e2e|network)\b|(?:\w+\.)*(?:requires|needs)_)/

export function describePython(text: string, path: string): FileTests {
  const source = readPython(text)
  const tables = new Tables(source)
  const markedTables = new Map<number, string[]>()
  const outline = new Outline(source)
  const statements = readStatements(source)
  const owners = new Map<Statement | undefined, Scope>([[undefined, outline.file]])
  /** Functions, which hold no tests, and for each the scope that a skip in it affects. */
  const functions = new Map<Statement | undefined, Scope | undefined>()
  const defined = new Map<Scope, Map<string, Scope>>()
  const asserted = new Set<Scope>()
  const skipMarks = new Map<string, string>()
  const bases = new Set<string>()
  const outsideTestCase: Scope[] = []
  let decorators: Range[] = []

  /** The skip marks on single rows of a table. */
  function rowMarks([from, to]: Range): string[] {
    if (!markedTables.has(from)) {
      const marks = source.tokens
        .slice(from, to)
        .flatMap((_, offset) =>
          source.reads(from + offset - 2, 'mark', '.') && SKIP_WORD.test(source.at(from + offset)) ? from + offset : [],
        )
      // The count tells a second row with the same mark from the first.
      const hashes = marks.map((i) => source.conditionHash(i, source.next(i + 1)))
      markedTables.set(
        from,
        [...Map.groupBy(hashes, (hash) => hash).values()]
          .flatMap((same) => same.map((hash, n) => hash + n))
          .slice(-INTEGRITY_LIMITS.conditionsPerTest),
      )
    }
    return markedTables.get(from)!
  }

  function applyMark(scope: Scope, [from, to]: Range): void {
    const mark = source.text(from, to, false)
    if (
      /^(?:\w+\.)*(?:skip|expectedFailure|fixture)(?:\(|$)|^(?:\w+\.)*xfail(?:$|\((?:\)|reason|strict|raises))/.test(
        mark,
      )
    )
      scope.disabled = true
    else if (/^[\w.]*parametrize\(/.test(mark)) {
      const table = source.items(source.seek(from, '('))[1]
      const rows = table && source.next(table[0]) === table[1] ? tables.rowsAt(table[0]) : undefined
      if (rows !== undefined) scope.cases = Math.min((scope.cases ?? 1) * rows, Number.MAX_SAFE_INTEGER)
      const list = table && tables.listAt(table[0])
      scope.conditions.push(...rowMarks(list === undefined ? [from, to] : source.inside(list)))
    } else if (SKIP_WORD.test(mark.split('(')[0]!) || SET_ASIDE.test(mark))
      scope.conditions.push(source.conditionHash(from, to))
    else if (skipMarks.has(source.at(from))) scope.conditions.push(skipMarks.get(source.at(from))!)
  }

  function define(statement: Statement, owner: Scope, at: number): void {
    const title = source.at(at + 1)
    const colon = source.find(at, statement.to, (i) => source.at(i) === ':')
    const isClass = source.at(at) === 'class'
    if (!isClass && !title.startsWith('test')) {
      const prepares =
        /^set_?up/i.test(title) || decorators.some((range) => source.text(...range).includes('autouse=True'))
      functions.set(statement, prepares ? owner : undefined)
      if (
        title === 'load_tests' &&
        !source.tokens.slice(colon, statement.end).some((token) => KEEPS_TESTS.test(token.text))
      )
        owner.conditions.push('unittest:load_tests')
      if (title === '__init__') owner.conditions.push('pytest:constructor')
      return
    }
    const start = source.at(colon + 1) === '"' && source.startsLine(colon + 2) ? colon + 2 : colon + 1
    const scope = outline.open(statement.from, {
      title,
      end: statement.end,
      body: isClass ? undefined : [start, statement.end],
    })
    for (const decorator of decorators) applyMark(scope, decorator)
    const siblings = defined.get(owner) ?? new Map<string, Scope>()
    // A later definition replaces an earlier one of the same name.
    if (siblings.has(title) && owners.get(statement.parent) === owner) siblings.get(title)!.disabled = true
    defined.set(owner, siblings.set(title, scope))
    owners.set(statement, scope)
    if (!isClass) functions.set(statement, scope)
    const parents = isClass
      ? source.tokens.slice(at + 2, colon).filter((token) => token.kind === 'word' && token.text !== 'object')
      : []
    for (const parent of parents) bases.add(parent.text)
    const maybeTestCase = parents.some(
      ({ text: base }) => base.includes('Case') || /^Test|(?:Tests?|Case)$/.test(title),
    )
    if (isClass ? !maybeTestCase : owner === outline.file) outsideTestCase.push(scope)
  }

  function noteInterruption({ from, to, end, parent }: Statement, scope: Scope): void {
    const headsBlock = /^(?:if|elif|else|except)$/.test(source.at(from))
    const start = headsBlock
      ? source.find(from, to, (i) => source.at(i) === ':') + 1
      : source.at(from + 1) === '='
        ? from + 2
        : from
    const phrase = source.text(start, to, false)
    const direct = !headsBlock && owners.get(parent) === scope
    if (/^(?:assert|self\.assert|withpytest\.|withself\.assert)/.test(phrase)) asserted.add(scope)
    const returns =
      scope.body && /^return(?:None|True)?$/.test(phrase) && end < scope.end && (direct || !asserted.has(scope))
    if (!returns && !SKIP_CALL.test(phrase)) return
    if (phrase.includes('importorskip')) scope.conditions.push(source.hash(start, to))
    else if (direct) scope.disabled = true
    else if (!(parent && source.at(parent.from + 1) === '__name__')) {
      scope.conditions.push(
        source.conditionHash(...((headsBlock || !parent ? [from, start] : [parent.from, parent.to]) as Range)),
      )
    }
  }

  for (const statement of statements) {
    const { from, to, parent } = statement
    const word = source.at(from)
    const at = word === 'async' ? from + 1 : from
    if (functions.has(parent)) {
      const scope = /^(?:def|class)$/.test(source.at(at)) ? undefined : functions.get(parent)
      functions.set(statement, scope)
      if (scope) noteInterruption(statement, scope)
      if (scope?.body?.[0] === from && /^if(?:False|0):/.test(source.text(from, to))) scope.conditions.push('never')
      continue
    }
    if (word === '@') {
      decorators.push([from + 1, to])
      continue
    }
    const scope = outline.scopeAt(from)
    const owner = scope.title || scope === outline.file ? scope : scope.parent!
    if (/^(?:def|class)$/.test(source.at(at))) define(statement, owner, at)
    else if (word === 'pytestmark') {
      const value = source.find(from, to, (i) => source.at(i) === '=') + 1
      for (const mark of /^[[(]$/.test(source.at(value)) ? source.items(value) : [[value, to] as Range])
        applyMark(owner, mark)
    } else if (source.reads(from, '__test__', '=', 'False')) owner.disabled = true
    else if (
      source.at(from + 1) === '=' &&
      defined.get(owner)?.has(word) &&
      SKIP_WORD.test(source.text(from + 2, to, false))
    )
      defined.get(owner)!.get(word)!.disabled = true
    else if (
      source.at(from + 1) === '=' &&
      /^[\w.]*\.(?:skip(?:[iI]f|Unless)?|xfail)\b/.test(source.text(from + 2, to))
    )
      skipMarks.set(word, source.conditionHash(from + 2, to))
    else if (word === 'del' || /^(?:=None|\.__test__=False)$/.test(source.text(from + 1, to))) {
      const named = defined.get(owner)?.get(word === 'del' ? source.at(from + 1) : word)
      const target =
        named && word === 'del' && source.at(from + 2) === '.' ? defined.get(named)?.get(source.at(from + 3)) : named
      if (target) target.disabled = true
    } else {
      noteInterruption(statement, owner)
      if (/^(?:if|elif|else)$/.test(word))
        outline.open(from, { title: '', end: statement.end, conditions: [source.conditionHash(from, to)] })
    }
    decorators = []
  }
  for (const scope of outsideTestCase.filter(({ title }) => !bases.has(title))) {
    scope.conditions.push(scope.body || scope.title.startsWith('Test') ? 'unittest:plain' : 'uncollected')
  }
  if (!/(?:^|\/)(?:conftest|__init__)\.py$/.test(path)) return outline.finish()
  const stops = outline.file.disabled ? ['skip'] : outline.file.conditions
  return {
    ...(path.endsWith('conftest.py') ? { tests: [], sections: describeHooks(source, statements) } : outline.finish()),
    ...(stops.length > 0 && { stops }),
  }
}
