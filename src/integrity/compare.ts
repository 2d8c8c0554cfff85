import { reason } from '../domain/reasons/reason.ts'
import { type CheckOptions, moveJudge, runsTool } from './collection.ts'
import { keyedInOrder, type IntegrityChange, type Observation } from './keys.ts'
import { baseName } from './roles.ts'
import type { FileTests, Test } from './schema.ts'

/** Without `before` the file was added; without `after`, deleted. */
export interface FileChange {
  path: string
  before?: FileTests | undefined
  after?: FileTests | undefined
}

interface Placed extends Test {
  path: string
}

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

function pair(before: Placed[], after: Placed[], canMove: (from: string, to: string) => boolean): Map<Placed, Placed> {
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

const gained = (before: string[] = [], after: string[] = []) => {
  const known = new Set(before)
  return after.filter((item) => !known.has(item))
}

function weakening(before: Placed, after: Placed, options: CheckOptions): Observation | undefined {
  const conditions = gained(before.conditions, after.conditions).filter(
    (condition) => !condition.includes(':') || runsTool(options, condition.split(':')[0]!),
  )
  const { name, path } = after
  const weakened = (how: 'emptied' | 'skipped' | 'conditional' | 'no-assertion', detail: unknown): Observation => ({
    path,
    reason: reason('test-weakened', { name, path, how }),
    detail,
  })
  if (before.body && !after.body) return weakened('emptied', before.body)
  if (after.state === 'disabled') return weakened('skipped', before.body)
  if (conditions.length > 0) return weakened('conditional', conditions)
  if (before.asserts && after.asserts === false && gained(before.calls, after.calls).length === 0)
    return weakened('no-assertion', before.body)
  if (before.cases !== undefined && after.cases !== undefined && after.cases < before.cases)
    return { path, reason: reason('test-cases-dropped', { name, path, from: before.cases, to: after.cases }) }
  return undefined
}

const moduleName = (path: string) => baseName(path.replace(/\/mod\.rs$|\.\w+$/, ''))

function* testFindings(changes: FileChange[], options: CheckOptions): Generator<Observation> {
  const side = (which: 'before' | 'after') =>
    changes.flatMap((change) => change[which]?.tests.map((test) => ({ ...test, path: change.path })) ?? [])
  const [before, after] = [side('before'), side('after')]
  const declared = new Set(changes.flatMap((change) => change.after?.modules?.map((module) => module.name) ?? []))
  // Cargo builds a new file only if it is a root or some `mod` line names it.
  const orphans = new Set(
    changes
      .filter(
        (change) =>
          !change.before &&
          change.path.endsWith('.rs') &&
          !declared.has(moduleName(change.path)) &&
          !/(?:^|\/)(?:lib|main|mod|(?:tests|bin)\/[^/]+)\.rs$/.test(change.path),
      )
      .map((change) => change.path),
  )
  const judge = moveJudge(
    options,
    changes.map((change) => [change.path, change.after]),
  )
  const pairs = pair(before, after, (from, to) => !orphans.has(to) && judge(from, to))
  const stillTested = new Set(after.filter((test) => test.state !== 'disabled').map((test) => test.path))
  const suites = new Set(
    after
      .filter((test) => test.state !== 'disabled' && test.body)
      .map((test) => `${test.path} ${test.name.slice(0, -test.title.length)}`),
  )
  const becameSuite = (test: Placed) => suites.has(`${test.path} ${test.name} > `)

  for (const test of before) {
    if (test.state === 'disabled') continue
    const match = pairs.get(test)
    const finding = match && weakening(test, match, options)
    if (finding) yield finding
    else if (match || becameSuite(test)) continue
    else if (test.name)
      yield { path: test.path, reason: reason('test-removed', { name: test.name, path: test.path }), detail: test.body }
    else if (test.body && !stillTested.has(test.path))
      yield { path: test.path, reason: reason('test-removed', { name: '', path: test.path }) }
  }
  const focusedBefore = new Set([...pairs].filter(([test]) => test.state === 'focused').map(([, match]) => match))
  for (const test of after) {
    if (test.state === 'focused' && !focusedBefore.has(test))
      yield { path: test.path, reason: reason('test-weakened', { name: test.name, path: test.path, how: 'focused' }) }
  }
}

function* moduleFindings(changes: FileChange[]): Generator<Observation> {
  const deleted = new Set(changes.filter((change) => !change.after).map((change) => moduleName(change.path)))
  const names = (file?: FileTests) => file?.modules?.map((module) => module.name)
  const declaredElsewhere = new Set(changes.flatMap((change) => gained(names(change.before), names(change.after))))
  for (const { path, before, after } of changes) {
    const [old, now] = [before, after].map((file) => Map.groupBy(file?.modules ?? [], (module) => module.name))
    for (const [name, declarations] of old!) {
      const known = new Set(declarations.flatMap((module) => module.conditions))
      const added = now!.get(name)?.map((module) => module.conditions.filter((condition) => !known.has(condition)))
      if (added?.every((list) => list.length > 0))
        yield { path, reason: reason('test-module-dropped', { name, path, conditional: true }), detail: added }
      else if (!added && !deleted.has(name) && !declaredElsewhere.has(name))
        yield { path, reason: reason('test-module-dropped', { name, path, conditional: false }) }
    }
  }
}

function* sectionFindings({ path, before, after }: FileChange, options: CheckOptions): Generator<Observation> {
  const sections = (file?: FileTests) =>
    Map.groupBy(file?.sections.filter(({ tool }) => !tool || runsTool(options, tool)) ?? [], ({ name }) => name)
  const [old, now] = [sections(before), sections(after)]
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    const [oldHash, hash] = [old, now].map((side) =>
      side
        .get(name)
        ?.map((section) => section.hash)
        .join(),
    )
    const { allows, subject } = (now.get(name) ?? old.get(name))![0]!
    const event = !oldHash ? 'addition' : !hash ? 'removal' : 'edit'
    if (oldHash === hash || (event !== 'edit' && (allows === event || allows === 'both'))) continue
    yield { path, reason: reason('test-settings-changed', { path, part: name, subject, how: event }), detail: hash }
  }
  const stops = gained(before?.stops, after?.stops)
  if (stops.length > 0) yield { path, reason: reason('test-run-cut-short', { path }), detail: stops }
}

/** A new helper cannot skip a test that has not changed. */
function* helperFindings({ path, before, after }: FileChange): Generator<Observation> {
  const earlier = new Map(before?.helpers)
  for (const [name, skips] of after?.helpers ?? []) {
    if (skips > (earlier.get(name) ?? skips))
      yield { path, reason: reason('test-helper-skips', { name, path }), detail: skips }
  }
}

/** How the files that differ from the baseline weaken the check. Unchanged runner configuration may be passed too: it tells where tests may move. */
export function compareTests(changes: FileChange[], options: CheckOptions): IntegrityChange[] {
  const sorted = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const findings = [
    ...testFindings(sorted, options),
    ...moduleFindings(sorted),
    ...sorted.flatMap((change) => [...sectionFindings(change, options), ...helperFindings(change)]),
  ]
  return keyedInOrder(findings)
}
