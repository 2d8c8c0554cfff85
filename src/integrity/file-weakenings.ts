// How a file weakens the check, apart from its own tests.
import { baseName } from '../domain/paths.ts'
import { reason } from '../domain/reasons/reason.ts'
import { runsTool, type CheckOptions } from './collection.ts'
import type { Observation } from './keys.ts'
import type { FileChange } from './pairing.ts'
import type { FileTests } from './schema.ts'

export function gained(before: string[] = [], after: string[] = []): string[] {
  const known = new Set(before)
  return after.filter((item) => !known.has(item))
}

/** The first release hashed some conditions in another way, so against its descriptions only their number tells. */
export function gainedSince(
  earlier: Pick<FileTests, 'statements'> | undefined,
  before: string[] = [],
  after: string[] = [],
  later: Pick<FileTests, 'statements'> | undefined,
): string[] {
  const isReleased = earlier && !earlier.statements && later?.statements
  const comparable = after.filter((item) => !item.startsWith('+'))
  return isReleased && comparable.length <= before.length ? [] : gained(before, after)
}

export const moduleName = (path: string): string => baseName(path.replace(/\/mod\.rs$|\.\w+$/, ''))

function* moduleWeakenings(changes: FileChange[]): Generator<Observation> {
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

function* sectionWeakenings({ path, before, after }: FileChange, options: CheckOptions): Generator<Observation> {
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
    const later = hash ? 'edit' : 'removal'
    const event = oldHash ? later : 'addition'
    if (oldHash === hash || (event !== 'edit' && (allows === event || allows === 'both'))) continue
    yield { path, reason: reason('test-settings-changed', { path, part: name, subject, how: event }), detail: hash }
  }
  const stops = gainedSince(before, before?.stops, after?.stops, after)
  if (stops.length > 0) yield { path, reason: reason('test-run-cut-short', { path }), detail: stops }
}

/** A new helper cannot skip a test that has not changed. */
function* helperWeakenings({ path, before, after }: FileChange): Generator<Observation> {
  const earlier = new Map(before?.helpers)
  for (const [name, skips] of after?.helpers ?? []) {
    if (skips > (earlier.get(name) ?? skips))
      yield { path, reason: reason('test-helper-skips', { name, path }), detail: skips }
  }
}

/** Syntax that the grammar could not read before either is its own gap, and hides no change. */
function* unparsed({ path, before, after }: FileChange): Generator<Observation> {
  const known = new Set(before?.errors?.map(({ hash }) => hash))
  const fresh = after?.errors?.filter(({ hash }) => !known.has(hash)) ?? []
  const unread = [...fresh, ...(before?.errors?.filter(({ line }) => line === undefined) ?? [])]
  const [first] = unread
  const hadTests = before && (before.tests.length > 0 || Boolean(before.errors?.length))
  if (!first || !hadTests || (first.line !== undefined && !before.statements)) return
  yield {
    path,
    reason: reason('test-file-unparsed', { path, line: first.line }),
    detail: unread.map(({ hash }) => hash),
  }
}

export const fileWeakenings = (changes: FileChange[], options: CheckOptions): Observation[] => [
  ...moduleWeakenings(changes),
  ...changes.flatMap((change) => [
    ...sectionWeakenings(change, options),
    ...helperWeakenings(change),
    ...unparsed(change),
  ]),
]
