// A waiver stores the keys of what it covers, so a key must never change. The first release hashed each weakening's
// English sentence. Those sentences are frozen here as identifiers, apart from the catalogue, which is free to change.
import { digestOf } from '../domain/ids.ts'
import type { Reason, ReasonCode } from '../domain/reasons/reason.ts'
import { digest } from './hash.ts'

/** Lines of a file, counted from 1, both ends included. */
export type Lines = [first: number, last: number]

export interface IntegrityChange {
  /** Identifies exactly this change, so that a waiver covers it and no later one. */
  key: string
  path: string
  /** A clause that names the test or file. */
  reason: Reason
  /** Where to look. Without it, every changed line of the file is shown. */
  lines?: { before: Lines[]; after: Lines[]; pathBefore?: string }
}

/** A change before it has a key. `detail` tells it from a later change with the same reason. */
export interface Observation extends Omit<IntegrityChange, 'key'> {
  detail?: unknown
}

type Params = Record<string, string | undefined>

const HOW: Params = {
  emptied: 'was emptied',
  skipped: 'is now skipped',
  conditional: 'may now be skipped',
  'no-assertion': 'no longer asserts anything',
  focused: 'is now focused, which leaves other tests out',
  addition: 'was added',
  removal: 'was removed',
  edit: 'changed',
}

const test = ({ name, path }: Params): string => (name ? `test "${name}" in ${path}` : `the test file ${path}`)

const FROZEN: Partial<Record<ReasonCode, (params: Params) => string>> = {
  'test-weakened': (params) => `${test(params)} ${HOW[params.how ?? '']}`,
  'test-removed': ({ name, path }) =>
    name ? `test "${name}" was removed from ${path}` : `the test file ${path} was removed`,
  'test-cases-dropped': (params) => `${test(params)} went from ${params.from} cases to ${params.to}`,
  'test-module-dropped': ({ name, path, conditional }) =>
    conditional
      ? `module "${name}" in ${path} is now built under a new condition`
      : `module "${name}" is no longer declared in ${path}`,
  'test-settings-changed': ({ part, path, how = '' }) => `the ${part} of ${path} ${HOW[how]}`,
  'test-run-cut-short': ({ path }) => `${path} now skips tests or ends the run`,
  'test-helper-skips': ({ name, path }) => `${name} in ${path} may now skip the tests that use it`,
  'check-definition-changed': ({ name, path }) => (name ? `${name} in ${path} changed` : `${path} changed`),
  'tests-unlisted-at-start': ({ problem }) =>
    `the tests could not be listed when the task opened (${problem ?? 'it has no baseline'})`,
  // The line moves with any edit above it.
  'test-file-unparsed': ({ path }) => `${path} does not parse`,
  'earlier-tests-unreadable': ({ path }) => `${path} changed, and its earlier tests cannot be read`,
}

export const releasedSentence = ({ code, params }: Reason): string | undefined => FROZEN[code]?.(params as Params)

const identityOf = (reason: Reason): unknown => releasedSentence(reason) ?? reason

/** For a change to a file as a whole. */
export const keyedByFile = ({ detail, ...change }: Observation): IntegrityChange => ({
  ...change,
  key: digestOf([change.path, identityOf(change.reason), detail]).slice(0, 16),
})

/** For changes inside files. Tests may share a name, and a waiver for one must not cover the next. */
export function keyedInOrder(observations: readonly Observation[]): IntegrityChange[] {
  const seen = new Map<string, number>()
  return observations.map(({ detail, ...change }) => {
    const identity = digest([identityOf(change.reason), detail])
    seen.set(identity, (seen.get(identity) ?? 0) + 1)
    return { ...change, key: digest([identity, seen.get(identity)]) }
  })
}
