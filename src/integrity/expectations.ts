// Whether an edit changed what a test expects, or only how it says so. What counts is the values, and what is demanded of them.
import { reason } from '../domain/reasons/reason.ts'
import type { Observation } from './keys.ts'
import { sharesSubjects, type FileChange, type Placed } from './pairing.ts'
import type { Statement } from './schema.ts'

const states = ({ kind }: Statement): boolean => kind !== 'other'
const isBoolean = (value: string): boolean => value === 'true' || value === 'false'
/** Booleans are left out: `toBe(false)` may become `assertFalse`, and `negated` tells whether that holds. */
const valuesOf = (statements: readonly Statement[]): Set<string> =>
  new Set(statements.flatMap(({ values }) => values).filter((value) => !isBoolean(value)))
const wordsOf = (statements: readonly Statement[]): Set<string> => new Set(statements.flatMap(({ words }) => words))

/** Those of `some` that `others` has no copy of. */
function without(some: readonly Statement[], others: readonly Statement[]): Statement[] {
  const copies = new Map<string, number>()
  for (const { hash } of others) copies.set(hash, (copies.get(hash) ?? 0) + 1)
  return some.filter(({ hash }) => {
    const left = copies.get(hash) ?? 0
    copies.set(hash, left - 1)
    return left <= 0
  })
}

/** Whether the values of a statement now stand in others: in plain statements, and in at most one row of a table. */
function isHeldBy(old: Statement, others: readonly Statement[]): boolean {
  const missing = valuesOf([old]).difference(valuesOf(others.filter(({ kind }) => kind !== 'row')))
  const agrees = ({ values }: Statement): boolean =>
    !values.some(isBoolean) || old.values.filter(isBoolean).every((value) => values.includes(value))
  return (
    missing.size === 0 ||
    others.some((row) => row.kind === 'row' && missing.isSubsetOf(new Set(row.values)) && agrees(row))
  )
}

function likeness(old: Statement, now: Statement): number {
  const [a, b] = [new Set([...old.words, ...old.values]), new Set([...now.words, ...now.values])]
  return (a.intersection(b).size + Number(old.shape === now.shape)) / Math.max(1, a.union(b).size)
}

/** Bounds the work for a file or a table that was rewritten whole. */
const CANDIDATES = 100

/** For each statement that is gone, the new one of its kind that is most like it. */
function successors(gone: Statement[], fresh: Statement[]): Map<Statement, Statement> {
  const scored = gone.flatMap((old, at) =>
    fresh
      .slice(Math.max(0, at - CANDIDATES), at + CANDIDATES)
      .filter(({ kind }) => kind === old.kind)
      .map((now) => ({ old, now, score: likeness(old, now) })),
  )
  const found = new Map<Statement, Statement>()
  const taken = new Set<Statement>()
  for (const { old, now, score } of scored.sort((a, b) => b.score - a.score)) {
    if (score === 0 || found.has(old) || taken.has(now)) continue
    found.set(old, now)
    taken.add(now)
  }
  return found
}

/** The statements of one test, or those outside the tests of one file, that differ between the start and now. */
interface Difference {
  gone: Statement[]
  fresh: Statement[]
}

const differenceOf = (before: readonly Statement[], after: readonly Statement[]): Difference => ({
  gone: without(before, after),
  fresh: without(after, before),
})

/** `equal(total(), want)` became `equal(total(), total())`, or `equal(total(), 12)` became `equal(12, 12)`. */
function comparesWithItself(old: Statement, now: Statement): boolean {
  const operands = ({ words, values }: Statement): string[] => [...words, ...values]
  const [before, after] = [new Set(operands(old)), new Set(operands(now))]
  const hasAsMany = operands(now).length >= operands(old).length || now.values.length > old.values.length
  return hasAsMany && after.size < before.size && after.isSubsetOf(before)
}

/** Whether `now` expects something else than `old` did. Values may have moved to `elsewhere`, or come from `formerly`. */
function expectsOtherwise(old: Statement, now: Statement, elsewhere: Statement[], formerly: Statement[]): boolean {
  if (old.shape === now.shape && old.values.join() !== now.values.join()) return true
  if (!isHeldBy(old, [{ ...now, kind: 'other' }, ...elsewhere])) return true
  if (old.kind === 'row') return false
  const tookFlagFromTable = old.values.some(isBoolean) && elsewhere.some(({ values }) => values.some(isBoolean))
  if (old.negated !== now.negated && !tookFlagFromTable) return true
  if ((old.demands === 'exact' && now.demands === 'loose') || comparesWithItself(old, now)) return true
  const expectsMore = !valuesOf([now]).isSubsetOf(valuesOf([old, ...formerly]))
  return (
    expectsMore && valuesOf([old]).size > 0 && old.demands === now.demands && wordsOf([old]).isSubsetOf(wordsOf([now]))
  )
}

export class Expectations {
  readonly #ofTest = new Map<Placed, Difference>()
  readonly #outsideTests = new Map<string, Difference>()
  /** What is new outside tests, as in a helper or a shared table. */
  readonly #shared: Statement[]
  readonly #sharedBefore: Statement[]
  readonly #freshHashes: Set<string>
  /** The tests that are new, or gained statements. */
  readonly #grown: Placed[]

  constructor(changes: readonly FileChange[], pairs: Map<Placed, Placed>, after: Placed[]) {
    const earlier = new Map([...pairs].map(([old, now]) => [now, old]))
    for (const test of after)
      this.#ofTest.set(test, differenceOf(earlier.get(test)?.statements ?? [], test.statements ?? []))
    const outside = (statements: Statement[] = []): Statement[] => statements.filter(({ test }) => test === undefined)
    for (const { path, before, after: now } of changes)
      this.#outsideTests.set(path, differenceOf(outside(before?.statements), outside(now?.statements)))
    this.#shared = [...this.#outsideTests.values()].flatMap(({ fresh }) => fresh)
    this.#sharedBefore = [...this.#outsideTests.values()].flatMap(({ gone }) => gone)
    this.#grown = after.filter(
      (test) =>
        test.state !== 'disabled' &&
        (this.#ofTest.get(test)!.fresh.length > 0 || (test.cases ?? 0) > (earlier.get(test)?.cases ?? 0)),
    )
    this.#freshHashes = new Set(
      [...this.#shared, ...this.#grown.flatMap((test) => this.#ofTest.get(test)!.fresh)].map(({ hash }) => hash),
    )
  }

  /** The test that now does all that a vanished one did, as a row of its table, a turn of its loop or more of its statements. */
  foldedInto(old: Placed, mayTakeOver: (old: Placed, now: Placed) => boolean): Placed | undefined {
    const expectations = old.statements?.filter(states) ?? []
    if (expectations.length === 0) return undefined
    return this.#near(old).find((now) => this.#holds(old, now, expectations) && mayTakeOver(old, now))
  }

  /** Of the tests that grew, a bounded number that test the same thing, those of the same file first. */
  #near(old: Placed): Placed[] {
    const ordered = [
      ...this.#grown.filter(({ path }) => path === old.path),
      ...this.#grown.filter(({ path }) => path !== old.path),
    ]
    return Iterator.from(ordered)
      .take(CANDIDATES)
      .filter((now) => sharesSubjects(old, now))
      .toArray()
  }

  /** Whether a test keeps the expectations word for word, or has their values in a table. */
  #holds(old: Placed, now: Placed, expectations: Statement[]): boolean {
    const { fresh } = this.#ofTest.get(now)!
    // A test that is no longer declared leaves its own statements outside the tests.
    const added = [...fresh, ...without(this.#shared, old.statements!)]
    const values = valuesOf(old.statements!)
    const hasRow = added.some((row) => row.kind === 'row' && !valuesOf([row]).isDisjointFrom(values))
    if (!hasRow && without(expectations, fresh).length > 0) return false
    const others = [...added, ...now.statements!.filter(({ kind }) => kind !== 'row')]
    return old.statements!.every((statement) => isHeldBy(statement, others))
  }

  /** Whether every value of a vanished test is new somewhere else in its file, which a test that asserts now uses. */
  keepsValuesOf(old: Placed): boolean {
    const tests = this.#near(old).filter(({ path, asserts }) => path === old.path && asserts)
    const added = [
      ...tests.flatMap((test) => this.#ofTest.get(test)!.fresh),
      ...(this.#outsideTests.get(old.path)?.fresh ?? []),
    ]
    return tests.length > 0 && valuesOf(old.statements ?? []).isSubsetOf(valuesOf(added))
  }

  #edits({ gone, fresh }: Difference, shared: Statement[]): [old: Statement, now?: Statement][] {
    if (!gone.some(states)) return []
    const found = successors(gone.filter(states), fresh)
    const taken = new Set(found.values())
    const elsewhere = [...fresh.filter((each) => !taken.has(each)), ...shared]
    const formerly = [...gone, ...this.#sharedBefore]
    return gone.filter(states).flatMap((old): [Statement, Statement?][] => {
      const now = found.get(old)
      const isMoved = this.#freshHashes.has(old.hash) && old.shape !== now?.shape
      if (isMoved) return []
      if (now) return expectsOtherwise(old, now, elsewhere, formerly) ? [[old, now]] : []
      if (fresh.some(({ kind, shape }) => kind === 'other' && shape === old.shape && old.kind === 'assertion'))
        return [[old]]
      const isReplaced =
        valuesOf([old]).size > 0 ||
        old.kind !== 'assertion' ||
        fresh.some((each) => !taken.has(each) || wordsOf([old]).intersection(wordsOf([each])).size > 1)
      return isReplaced && isHeldBy(old, [...fresh, ...shared]) ? [] : [[old]]
    })
  }

  editsOf(before: Placed, after: Placed): Observation[] {
    const { name, path, expects } = after
    if (before.expects?.some((hash) => !expects?.includes(hash))) {
      const lines = { before: [before.lines!], after: [after.lines!], pathBefore: before.path }
      return [{ path, reason: reason('expectation-changed', { name, path, removed: false }), detail: expects, lines }]
    }
    return observe(this.#edits(this.#ofTest.get(after)!, this.#shared), after, before.path)
  }

  /** In helpers and shared tables. What went with a removed test is not told twice. */
  editsOutsideTests(filesWithWeakenings: Set<string>): Observation[] {
    const inTests = this.#grown.flatMap((test) => this.#ofTest.get(test)!.fresh)
    return [...this.#outsideTests].flatMap(([path, difference]) => {
      if (!difference.gone.some(states)) return []
      const own = new Set(difference.fresh)
      const others = [...inTests, ...this.#shared.filter((each) => !own.has(each))]
      const edits = this.#edits(difference, others).filter(([, now]) => now || !filesWithWeakenings.has(path))
      return observe(edits, { name: '', path }, path)
    })
  }
}

function observe(
  edits: [old: Statement, now?: Statement][],
  { name, path }: { name: string; path: string },
  pathBefore: string,
): Observation[] {
  if (edits.length === 0) return []
  const [before, after] = [edits.map(([old]) => old), edits.flatMap(([, now]) => now ?? [])]
  return [
    {
      path,
      reason: reason('expectation-changed', { name, path, removed: after.length === 0 }),
      detail: [before, after].map((side) => side.map(({ hash }) => hash)),
      lines: { before: before.map(({ lines }) => lines), after: after.map(({ lines }) => lines), pathBefore },
    },
  ]
}
