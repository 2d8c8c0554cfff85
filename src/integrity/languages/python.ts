import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import { Outline, type Scope } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import { type Range, Source } from '../source.ts'

/** A logical line. `end` is the token after the block that it heads. */
interface Statement { from: number, to: number, end: number, parent?: Statement | undefined }

const SKIP_CALL = /^(?:(?:pytest\.)?(?:skip|xfail|importorskip)\(|pytest\.exit\(|self\.skipTest\(|raise(?:unittest\.)?(?:case\.)?SkipTest|(?:sys\.|os\._)?exit\(0?\))/
const SKIP_WORD = /skip|xfail|expectedFailure/i
/** Marks that projects usually leave out of a plain run. */
const SET_ASIDE = /^(?:(?:pytest\.)?mark\.(?:slow|manual|flaky|quarantine|wip|broken|integration|e2e|network)\b|(?:\w+\.)*(?:requires|needs)_)/
const CONFTEST_HOOK = /^pytest_(?:collect|ignore_collect|pycollect|deselected|itemcollected|runtest|pyfunc_call|sessionfinish|cmdline|generate_tests|make_collect|report_teststatus|load_initial)/

function tripleQuoted(text: string, at: number): Literal | undefined {
  const opener = matchAt(/[rRbBuUfF]{0,2}("""|''')/y, text, at)
  return opener ? until(text, at + opener[0].length, opener[1]!) : undefined
}

function readStatements(source: Source): Statement[] {
  const statements: Statement[] = []
  const open: Statement[] = []
  const indent = (i: number) => source.tokens[i]!.indent
  for (let from = 0; from < source.length;) {
    const to = source.find(source.next(from), source.length, i => source.startsLine(i))
    while (open.length > 0 && indent(open.at(-1)!.from) >= indent(from)) open.pop()!.end = from
    const statement = { from, to, end: source.length, parent: open.at(-1) }
    statements.push(statement)
    open.push(statement)
    from = to
  }
  return statements
}

/** What conftest.py does to collection and outcomes; its fixtures are no part of that. */
function describeHooks(source: Source, statements: Statement[]): FileTests['sections'] {
  const hashes = new Map<string, string>()
  for (const { from, to, end, parent } of statements) {
    const defines = source.at(from) === 'def'
    const name = source.at(defines ? from + 1 : from)
    const configures = /^pytest_(?:configure|sessionstart|unconfigure)$/.test(name) && !parent
      && source.tokens.slice(from, end).some(({ text }) => /^(?:markexpr|keyword|ignore|ignore_glob|deselect|args|_?exit|python_\w+)$/.test(text))
    const label = defines ? (CONFTEST_HOOK.test(name) || configures) && `${name} hook` : name.startsWith('collect_ignore') && `${name} list`
    if (!label) continue
    const guard = parent ? source.hash(parent.from, parent.to) : ''
    const start = defines && source.at(to) === '"' && source.startsLine(to + 1) ? to + 1 : defines ? to : from
    hashes.set(label, (hashes.get(label) ?? '').slice(-256) + guard + (source.hash(start, end) || source.hash(from, end)))
  }
  return [...hashes].map(([name, hash]) => ({ name, hash }))
}

export function describePython(text: string, path: string): FileTests {
  const source = new Source(tokenize(text, { lineComment: /#/y, quotes: `'"`, literal: tripleQuoted }))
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

  function applyMark(scope: Scope, [from, to]: Range): void {
    const mark = source.text(from, to, false)
    if (/^(?:\w+\.)*(?:skip|expectedFailure|fixture)(?:\(|$)|^(?:\w+\.)*xfail(?:$|\((?:\)|reason|strict|raises))/.test(mark)) scope.disabled = true
    else if (/^[\w.]*parametrize\(/.test(mark)) {
      const table = source.items(source.seek(from, '('))[1]
      const literal = table && /^[[(]$/.test(source.at(table[0])) && source.next(table[0]) === table[1]
      const rows = literal && source.find(table[0] + 1, table[1], i => /^(?:for|\*)$/.test(source.at(i))) === table[1] && source.items(table[0])
      if (rows) scope.cases = Math.min((scope.cases ?? 1) * rows.length, Number.MAX_SAFE_INTEGER)
      for (let i = from; i < to; i++) {
        if (source.reads(i - 2, 'mark', '.') && SKIP_WORD.test(source.at(i))) scope.conditions.push(source.conditionHash(i, source.next(i + 1)))
      }
    } else if (SKIP_WORD.test(mark.split('(')[0]!) || SET_ASIDE.test(mark)) scope.conditions.push(source.conditionHash(from, to))
    else if (skipMarks.has(source.at(from))) scope.conditions.push(skipMarks.get(source.at(from))!)
  }

  function define(statement: Statement, owner: Scope, at: number): void {
    const title = source.at(at + 1)
    const colon = source.find(at, statement.to, i => source.at(i) === ':')
    const isClass = source.at(at) === 'class'
    if (!isClass && !title.startsWith('test')) {
      const prepares = /^set_?up/i.test(title) || decorators.some(range => source.text(...range).includes('autouse=True'))
      functions.set(statement, prepares ? owner : undefined)
      if (title === '__init__') owner.conditions.push('pytest:constructor')
      return
    }
    const start = source.at(colon + 1) === '"' && source.startsLine(colon + 2) ? colon + 2 : colon + 1
    const scope = outline.open(statement.from, { title, end: statement.end, body: isClass ? undefined : [start, statement.end] })
    for (const decorator of decorators) applyMark(scope, decorator)
    const siblings = defined.get(owner) ?? new Map<string, Scope>()
    // A later definition replaces an earlier one of the same name.
    if (siblings.has(title) && owners.get(statement.parent) === owner) siblings.get(title)!.disabled = true
    defined.set(owner, siblings.set(title, scope))
    owners.set(statement, scope)
    if (!isClass) functions.set(statement, scope)
    const parents = isClass ? source.tokens.slice(at + 2, colon).filter(token => token.kind === 'word' && token.text !== 'object') : []
    for (const parent of parents) bases.add(parent.text)
    const maybeTestCase = parents.some(({ text: base }) => base.includes('Case') || /^Test|(?:Tests?|Case)$/.test(title))
    if (isClass ? !maybeTestCase : owner === outline.file) outsideTestCase.push(scope)
  }

  function noteInterruption({ from, to, end, parent }: Statement, scope: Scope): void {
    const headsBlock = /^(?:if|elif|else|except)$/.test(source.at(from))
    const start = headsBlock ? source.find(from, to, i => source.at(i) === ':') + 1 : source.at(from + 1) === '=' ? from + 2 : from
    const phrase = source.text(start, to, false)
    const direct = !headsBlock && owners.get(parent) === scope
    if (/^(?:assert|self\.assert|withpytest\.|withself\.assert)/.test(phrase)) asserted.add(scope)
    const returns = scope.body && /^return(?:None|True)?$/.test(phrase) && end < scope.end && (direct || !asserted.has(scope))
    if (!returns && !SKIP_CALL.test(phrase)) return
    if (phrase.includes('importorskip')) scope.conditions.push(source.hash(start, to))
    else if (direct) scope.disabled = true
    else if (!(parent && source.at(parent.from + 1) === '__name__')) {
      scope.conditions.push(source.conditionHash(...(headsBlock || !parent ? [from, start] : [parent.from, parent.to]) as Range))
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
      const value = source.find(from, to, i => source.at(i) === '=') + 1
      for (const mark of /^[[(]$/.test(source.at(value)) ? source.items(value) : [[value, to] as Range]) applyMark(owner, mark)
    } else if (source.reads(from, '__test__', '=', 'False')) owner.disabled = true
    else if (source.at(from + 1) === '=' && /^[\w.]*\.(?:skip(?:[iI]f|Unless)?|xfail)\b/.test(source.text(from + 2, to))) skipMarks.set(word, source.conditionHash(from + 2, to))
    else if (word === 'del' || /^(?:=None|\.__test__=False)$/.test(source.text(from + 1, to))) {
      const target = defined.get(owner)?.get(word === 'del' ? source.at(from + 1) : word)
      if (target) target.disabled = true
    } else {
      noteInterruption(statement, owner)
      if (/^(?:if|elif|else)$/.test(word)) outline.open(from, { title: '', end: statement.end, conditions: [source.conditionHash(from, to)] })
    }
    decorators = []
  }
  for (const scope of outsideTestCase.filter(({ title }) => !bases.has(title))) {
    scope.conditions.push(scope.body || scope.title.startsWith('Test') ? 'unittest:plain' : 'uncollected')
  }
  if (!/(?:^|\/)conftest\.py$/.test(path)) return outline.finish()
  const stops = outline.file.disabled ? ['skip'] : outline.file.conditions
  return { tests: [], sections: describeHooks(source, statements), ...stops.length > 0 && { stops } }
}
