// Which test of today is which test of the start.
import type { FileTests, Statement, Test } from './schema.ts'

/** Without `before` the file was added; without `after`, deleted. */
export interface FileChange {
  path: string
  before?: FileTests | undefined
  after?: FileTests | undefined
}

export interface Placed extends Test {
  path: string
  /** Undefined where the first release described the file. */
  statements: Statement[] | undefined
}

export function testsOn(side: 'before' | 'after', changes: readonly FileChange[]): Placed[] {
  return changes.flatMap(({ path, [side]: file }) => {
    const byTest = file?.statements && Map.groupBy(file.statements, ({ test }) => test)
    return file?.tests.map((test, index) => ({ ...test, path, statements: byTest && (byTest.get(index) ?? []) })) ?? []
  })
}

export type CanMove = (from: string, to: string) => boolean

/** From the surest sign that two tests are the same one to the weakest. */
const IDENTITIES: ((test: Placed) => unknown[] | undefined)[] = [
  (test) => [test.path, test.name, test.body, test.state, test.conditions],
  (test) => [test.path, test.name, test.body],
  (test) => (test.body ? [test.title, test.body] : undefined),
  (test) => [test.path, test.name],
  (test) => (test.body ? [test.path, test.body] : undefined),
  (test) => (test.body ? [test.body] : undefined),
  (test) => (test.name ? [test.name] : undefined),
  (test) => [test.path, test.title],
]

export function pair(before: Placed[], after: Placed[], canMove: CanMove): Map<Placed, Placed> {
  const pairs = new Map<Placed, Placed>()
  const taken = new Set<Placed>()
  for (const identity of IDENTITIES) {
    const free = Map.groupBy(after.filter((test) => !taken.has(test)).reverse(), (test) =>
      JSON.stringify(identity(test)),
    )
    const cursors = new Map<string, number>()
    for (const test of before) {
      const id = pairs.has(test) ? undefined : identity(test)
      const candidates = (id && free.get(JSON.stringify(id))) ?? []
      // What one test of a file cannot move to, the next cannot either.
      const cursor = JSON.stringify([id, test.path])
      let at = cursors.get(cursor) ?? candidates.length - 1
      while (at >= 0 && !canMove(test.path, candidates[at]!.path)) at--
      cursors.set(cursor, at - 1)
      if (at < 0) continue
      const [match] = candidates.splice(at, 1)
      pairs.set(test, match!)
      taken.add(match!)
    }
  }
  return pairs
}

const featuresOf = ({ statements = [] }: Placed, of: 'values' | 'words'): Set<string> =>
  new Set(statements.flatMap((each) => each[of]))
const titleWords = ({ title }: Placed): Set<string> =>
  new Set(
    title
      .split(/[^\p{L}\d]+|(?<=[a-z])(?=[A-Z])/u)
      .map((word) => word.toLowerCase())
      .filter((word) => word && word !== 'test'),
  )

const share = (part: Set<string>, whole: Set<string>): number =>
  part.size > 0 ? part.intersection(whole).size / part.size : 1
const likeness = (a: Set<string>, b: Set<string>): number => a.intersection(b).size / Math.max(1, a.union(b).size)

/** Whether a test calls most of what another did. */
export const sharesSubjects = (before: Placed, after: Placed): boolean =>
  share(new Set(before.subjects), new Set(after.subjects)) >= 0.6

/** Zero unless `after` reads as `before` with another name and some edits. One with only other values is another test. */
function resemblance(before: Placed, after: Placed): number {
  const words = likeness(featuresOf(before, 'words'), featuresOf(after, 'words'))
  const title = likeness(titleWords(before), titleWords(after))
  const literals = featuresOf(before, 'values').difference(new Set(['true', 'false', 'null', 'undefined']))
  const values = literals.size > 0 ? share(literals, featuresOf(after, 'values')) : title
  const isAlike = (words >= 0.6 && values >= 0.5) || (title >= 0.6 && words >= 0.4 && values >= 0.25)
  return isAlike && sharesSubjects(before, after) ? words + values + title : 0
}

/** Bounds the work for a file that was rewritten whole. */
const CANDIDATES = 200

/** Adds the pairs whose name and body both changed, the most alike first. */
export function pairRewritten(pairs: Map<Placed, Placed>, before: Placed[], after: Placed[], canMove: CanMove): void {
  const taken = new Set(pairs.values())
  const free = after.filter((test) => !taken.has(test) && test.state !== 'disabled' && test.statements?.length)
  const lost = before.filter((test) => !pairs.has(test) && test.state !== 'disabled' && test.statements?.length)
  const scored = lost.slice(0, CANDIDATES).flatMap((old) => {
    const near = free.toSorted((a, b) => Number(b.path === old.path) - Number(a.path === old.path)).slice(0, CANDIDATES)
    return near.map((now) => ({ old, now, score: resemblance(old, now) })).filter(({ score }) => score > 0)
  })
  for (const { old, now } of scored.sort((a, b) => b.score - a.score)) {
    if (pairs.has(old) || taken.has(now) || !canMove(old.path, now.path)) continue
    pairs.set(old, now)
    taken.add(now)
  }
}
