import { reason } from '../domain/reasons/reason.ts'
import { moveJudge, runsTool, type CheckOptions } from './collection.ts'
import { Expectations } from './expectations.ts'
import { fileWeakenings, gained, gainedSince, moduleName } from './file-weakenings.ts'
import { callHash } from './hash.ts'
import { keyedInOrder, type IntegrityChange, type Lines, type Observation } from './keys.ts'
import { pair, pairRewritten, testsOn, type CanMove, type FileChange, type Placed } from './pairing.ts'

export interface Comparison {
  weakenings: IntegrityChange[]
  /** Edits to what the remaining tests expect. Whether they weaken anything depends on the rest of the change. */
  expectations: IntegrityChange[]
  /** How many tests now run as part of another, so that a runner may count fewer. */
  folded: number
  /** Keys of removed tests whose values all remain in their file, each with the test's name. A computed table may now declare it. */
  mayStillRun: Map<string, string>
}

const linesOf = (test: Placed | undefined): Lines[] => (test?.lines ? [test.lines] : [])

/** A test that was never edited can be weakened from outside, so its whole file is shown. */
const placeOf = (before: Placed, after?: Placed): Pick<Observation, 'path' | 'lines'> => ({
  path: (after ?? before).path,
  ...(before.lines &&
    before.body !== after?.body && {
      lines: { before: linesOf(before), after: linesOf(after), pathBefore: before.path },
    }),
})

interface Context {
  options: CheckOptions
  /** The functions of the changed files that skip the test that calls them. */
  skippingCalls: Set<string>
}

function newConditions(before: Placed, after: Placed, { options, skippingCalls }: Context): string[] {
  const applies = (condition: string): boolean =>
    !condition.includes(':') || runsTool(options, condition.split(':')[0]!)
  const conditions = gainedSince(before, before.conditions?.filter(applies), after.conditions?.filter(applies), after)
  return conditions.length > 0
    ? conditions
    : gained(before.calls, after.calls).filter((call) => skippingCalls.has(call))
}

function weakening(before: Placed, after: Placed, context: Context): Observation | undefined {
  const { name, path, cases } = after
  const weakened = (how: 'emptied' | 'skipped' | 'conditional' | 'no-assertion', detail: unknown): Observation => ({
    ...placeOf(before, after),
    reason: reason('test-weakened', { name, path, how }),
    detail,
  })
  if (before.body && !after.body) return weakened('emptied', before.body)
  if (after.state === 'disabled') return weakened('skipped', before.body)
  const conditions = newConditions(before, after, context)
  if (conditions.length > 0) return weakened('conditional', conditions)
  const lostAssertions = before.asserts && after.asserts === false && before.body !== after.body
  if (lostAssertions && gained(before.calls, after.calls).length === 0) return weakened('no-assertion', before.body)
  if (before.cases === undefined || cases === undefined || cases >= before.cases) return undefined
  return { path, reason: reason('test-cases-dropped', { name, path, from: before.cases, to: cases }) }
}

function whereTestsMayMove(changes: FileChange[], options: CheckOptions): CanMove {
  const declared = new Set(changes.flatMap(({ after }) => after?.modules?.map(({ name }) => name) ?? []))
  // Cargo builds a new file only if it is a root or some `mod` line names it.
  const isOrphan = ({ path, before }: FileChange): boolean =>
    !before &&
    path.endsWith('.rs') &&
    !declared.has(moduleName(path)) &&
    !/(?:^|\/)(?:lib|main|mod|(?:tests|bin)\/[^/]+)\.rs$/.test(path)
  const orphans = new Set(changes.filter(isOrphan).map(({ path }) => path))
  const judge = moveJudge(
    options,
    changes.map(({ path, after }) => [path, after]),
  )
  return (from, to) => !orphans.has(to) && judge(from, to)
}

/** The same for two tests of one suite that do the very same. In another suite, the set-up may differ. */
const spellingOf = ({ path, name, title, statements }: Placed): string =>
  JSON.stringify([path, name.slice(0, -title.length), statements?.map(({ hash }) => hash)])

function removals(lost: Placed[], after: Placed[]): Observation[] {
  const running = after.filter(({ state }) => state !== 'disabled')
  const stillTested = new Set(running.map(({ path }) => path))
  const suites = new Set(
    running.filter(({ body }) => body).map(({ path, name, title }) => `${path} ${name.slice(0, -title.length)}`),
  )
  return lost.flatMap((test) => {
    const { name, path, body } = test
    const becameSuite = suites.has(`${path} ${name} > `)
    if (becameSuite || (!name && (!body || stillTested.has(path)))) return []
    return { ...placeOf(test), reason: reason('test-removed', { name, path }), detail: name ? body : undefined }
  })
}

function newlyFocused(pairs: Map<Placed, Placed>, after: Placed[]): Observation[] {
  const focusedBefore = new Set([...pairs].filter(([test]) => test.state === 'focused').map(([, match]) => match))
  return after
    .filter((test) => test.state === 'focused' && !focusedBefore.has(test))
    .map(({ name, path }) => ({ path, reason: reason('test-weakened', { name, path, how: 'focused' }) }))
}

/** How the files that differ from the baseline bend the check. Unchanged runner configuration may be passed too: it tells where tests may move. */
export function compareTests(unsorted: FileChange[], options: CheckOptions): Comparison {
  const changes = unsorted.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const [before, after] = [testsOn('before', changes), testsOn('after', changes)]
  const helpers = changes.flatMap((change) => change.after?.helpers ?? [])
  const context = {
    options,
    skippingCalls: new Set(helpers.filter(([, skips]) => skips > 0).map(([name]) => callHash(name))),
  }
  const canMove = whereTestsMayMove(changes, options)
  const pairs = pair(before, after, canMove)
  const ran = before.filter(({ state }) => state !== 'disabled')

  const asFirstPaired = new Expectations(changes, pairs, after)
  const takesOver = (old: Placed, now: Placed): boolean =>
    canMove(old.path, now.path) && !weakening({ ...old, cases: undefined }, now, context)
  const copies = Map.groupBy(
    after.filter(({ statements }) => statements?.length),
    spellingOf,
  )
  const folded = new Map<Placed, Placed>()
  for (const test of ran.filter((each) => !pairs.has(each))) {
    const into =
      copies.get(spellingOf(test))?.find((copy) => takesOver(test, copy)) ?? asFirstPaired.foldedInto(test, takesOver)
    if (into) folded.set(test, into)
  }
  const foldedInto = new Set(folded.values())
  pairRewritten(
    pairs,
    ran.filter((test) => !folded.has(test)),
    after.filter((test) => !foldedInto.has(test)),
    canMove,
  )
  const expectations = new Expectations(changes, pairs, after)

  const weakened: Observation[] = []
  const edited: Observation[] = []
  for (const test of ran) {
    const match = pairs.get(test)
    const found = match && weakening(test, match, context)
    if (found) weakened.push(found)
    else if (match) edited.push(...expectations.editsOf(test, match))
  }
  const lost = ran.filter((test) => !pairs.has(test) && !folded.has(test))
  const weakenings = [
    ...weakened,
    ...removals(lost, after),
    ...newlyFocused(pairs, after),
    ...fileWeakenings(changes, options),
  ]
  const explained = new Set(weakenings.map(({ path }) => path))
  edited.push(...expectations.editsOutsideTests(explained))
  const keyed = keyedInOrder(weakenings)
  const mayStillRun = new Map(
    lost
      .filter((test) => test.name && test.statements && expectations.keepsValuesOf(test))
      .flatMap(({ name, path }) =>
        keyed
          .filter(
            (each) => each.reason.code === 'test-removed' && each.path === path && each.reason.params?.name === name,
          )
          .map(({ key }) => [key, name] as const),
      ),
  )
  return { weakenings: keyed, expectations: keyedInOrder(edited), folded: folded.size, mayStillRun }
}
