import type { WorkspaceState } from './evidence.ts'
import { RUN_LIMITS } from './limits.ts'
import { inEnglish, reason, type Reason } from './reasons/reason.ts'

export interface LineChange {
  path: string
  /** The content hash afterwards; empty for a deleted file. */
  hash: string
  /** `named`: the check's command or criterion names it as output. `plausible`: untracked and no source or test, or a lockfile that runners update as they start. */
  output?: 'named' | 'plausible'
}

export interface RunCircumstances {
  before: string
  after: string
  /** What differs between the two, less the files that the task ignores. */
  changes: readonly LineChange[]
  writesBefore: boolean
  writesAfter: boolean
  onlyCheckNeighbours: boolean
  /** Another call that may write ran at the same time. */
  overlapped: boolean
}

export type Binding = Pick<WorkspaceState, 'fingerprint' | 'unbound' | 'unboundData' | 'recordedOn' | 'ownOutputs'>

/** For a run whose code is not known. */
export const unbound = (why: Reason): Binding => ({ unbound: inEnglish(why), unboundData: why })

/** Which content a run tested, given the workspace before and after its command line. */
export function bindRun({
  before,
  after,
  changes,
  writesBefore,
  writesAfter,
  onlyCheckNeighbours,
  overlapped,
}: RunCircumstances): Binding {
  const onlyChecksWrite = (!writesBefore && !writesAfter) || onlyCheckNeighbours
  // What a script wrote before the check may be the check's input.
  const isOwn = ({ output }: LineChange): boolean =>
    output === 'named' ||
    (output === 'plausible' && !overlapped && (writesBefore ? writesAfter && onlyCheckNeighbours : onlyChecksWrite))
  const own = changes.filter(isOwn)
  const others = changes.filter((change) => !isOwn(change)).map(({ path }) => path)
  const bound = (fingerprint: string): Binding => ({
    fingerprint,
    ...(own.length > 0 && { ownOutputs: Object.fromEntries(own.map(({ path, hash }) => [path, hash])) }),
  })

  if (others.length === 0 && onlyChecksWrite) return bound(after)
  if (others.length > 0 && (overlapped || (!writesBefore && !writesAfter)))
    return unbound(reason('changed-while-running', { files: others.slice(0, RUN_LIMITS.pathsInFact) }))
  if (!writesAfter) return bound(after)
  if (!writesBefore) return bound(before)
  return unbound(reason('changed-around-run'))
}
