// A change has two sides, source and tests. Each rerun puts one or both back as they were at the start.
import type { Change, ChangedFile } from '../../domain/change.ts'
import { reason } from '../../domain/reasons/reason.ts'
import type { FileContent, Variant } from '../../workspace/scratch/scratch-copy.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { doctestsIn, splitTests } from './rust-tests.ts'

/** A changed file with both of its contents. One is absent where there is no such file, or it was not kept. */
export interface Edit extends Pick<ChangedFile, 'path' | 'status' | 'role' | 'language'> {
  before?: FileContent
  after?: FileContent
}

/** One side of one changed file. */
export interface Part extends Edit {
  /** The file with only this side put back. Throws where that cannot be done. */
  undone(): FileContent | undefined
}

export interface Sides {
  edits: readonly Edit[]
  source: Part[]
  tests: Part[]
  /** They may belong to either side: a flag that is the fix, or the line that builds a new test. */
  settings: Part[]
}

/** What decides which packages are installed. The copy shares today's, so it cannot undo a change to these. */
const DEPENDENCY_FILE =
  /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|(yarn|bun|uv|poetry|pdm|pixi|Pipfile|Gemfile|composer)\.lockb?|pyproject\.toml|setup\.(py|cfg)|Pipfile|Gemfile|composer\.json|environment\.ya?ml|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/[^/]+|patches\/[^/]+\.patch)$/

export const changedDependencies = (change: Change | readonly Edit[]): string | undefined =>
  change.find(({ path }) => DEPENDENCY_FILE.test(path))?.path

export const textOf = (content: FileContent | undefined): string => Buffer.from(content?.bytes ?? []).toString()

function atStart({ path, status, before }: Edit): FileContent | undefined {
  const isPointer = before && before.bytes.length < 200 && textOf(before).startsWith('version https://git-lfs')
  if (status !== 'added' && (!before || isPointer)) throw new RerunUnavailable(reason('start-file-lost', { path }))
  return before
}

export const changesDoctests = ({ path, before, after }: Edit): boolean =>
  path.endsWith('.rs') && doctestsIn(textOf(before)) !== doctestsIn(textOf(after))

const squeezed = (text: string): string => text.replaceAll(/\n+/g, '\n')

function rustParts(edit: Edit): Pick<Sides, 'source' | 'tests'> {
  const [before, after] = [splitTests(textOf(edit.before)), splitTests(textOf(edit.after))]
  const spliced = (text: string): Part => ({ ...edit, undone: () => ({ ...edit.after, bytes: Buffer.from(text) }) })
  const tests = {
    ...spliced(after.source + before.tests),
    before: { bytes: Buffer.from(before.tests) },
    after: { bytes: Buffer.from(after.tests) },
  }
  const source = { ...spliced(before.source + after.tests), after: { bytes: Buffer.from(after.source + after.tests) } }
  return {
    source: squeezed(before.source) === squeezed(after.source) ? [] : [source],
    tests: before.tests === after.tests ? [] : [tests],
  }
}

export function sidesOf(edits: readonly Edit[]): Sides {
  const sides: Sides = { edits, source: [], tests: [], settings: [] }
  for (const edit of edits) {
    const whole = { ...edit, undone: () => atStart(edit) }
    if (edit.role === 'test' || edit.role === 'test-support') sides.tests.push(whole)
    else if (edit.role === 'settings') sides.settings.push(whole)
    else if (edit.path.endsWith('.rs') && edit.before && edit.after) {
      const { source, tests } = rustParts(edit)
      sides.source.push(...source)
      sides.tests.push(...tests)
    } else sides.source.push(whole)
  }
  return sides
}

export const startingCode = ({ edits }: Sides): Variant => new Map(edits.map((edit) => [edit.path, atStart(edit)]))

export const without = (parts: readonly Part[]): Variant => new Map(parts.map((part) => [part.path, part.undone()]))
