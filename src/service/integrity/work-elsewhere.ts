// The checks speak of the workspace's own folder. Work that stands in another checkout is not what they tested.
import { posix, relative, sep } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { advised, reason, type Reason } from '../../domain/reasons/reason.ts'
import { withReasons } from '../../domain/verdict.ts'
import { reasonsOfVerdict, type Verdict } from '../../domain/verification-run.ts'
import { roleOf } from '../../integrity/role-of.ts'
import { otherCheckouts, workIn, type Checkout } from '../../workspace/checkouts.ts'
import { looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import { changedFiles, hashOf, type Snapshot } from '../../workspace/snapshot.ts'
import { startSnapshot } from '../snapshots.ts'
import type { Inspection } from './changed-texts.ts'

const CHECKOUTS_EXAMINED = 8

interface Situation extends Inspection {
  contract: Contract
  start: Snapshot
  /** The paths that changed in the workspace itself. */
  changed: Set<string>
  /** The session wrote something, but no code of the workspace itself. */
  wroteElsewhere: boolean
}

/** The files that changed in a checkout, and that the workspace has not taken over. */
async function filesLeftIn(checkout: Checkout, folder: string, situation: Situation): Promise<string[]> {
  const { contract, programs, start, now, changed, wroteElsewhere } = situation
  // One that was there before, or that lies outside, may be a person's or another session's.
  const isTheTasks = checkout.isNew && !folder.startsWith('../')
  if (!isTheTasks && !wroteElsewhere) return []
  const { edited, untracked, began } = await workIn(checkout, contract.createdAt, programs)
  const inWorkspace = (path: string): string => posix.relative(`/${start.prefix}`, `/${path}`)
  const shared = began.filter((path) => hashOf(start, inWorkspace(path)) !== undefined)
  const isSameProject = checkout.isLinked || shared.length > began.length / 2
  // Another project is either part of the workspace, or something that the agent only consulted.
  if (!isSameProject && (!wroteElsewhere || now.nested.includes(`${now.prefix}${folder}/`))) return []
  return [...edited, ...untracked.filter(looksLikeSourceOrTest)].filter(
    (path) => roleOf(path) !== 'prose' && !changed.has(inWorkspace(path)),
  )
}

/** Why no verdict on the workspace is one on the task. `hasWritten`: a call of its session may have written something. */
export async function workElsewhere(
  inspection: Inspection,
  contract: Contract,
  hasWritten: boolean,
): Promise<Reason | undefined> {
  const root = contract.scope.workspaceRoot
  const checkouts = otherCheckouts(root, contract.createdAt).toSorted((a, b) => Number(b.isNew) - Number(a.isNew))
  const start = checkouts.length > 0 && (await startSnapshot(inspection.ledger, contract))
  if (!start) return undefined
  const folders = checkouts.map(({ top }) => relative(root, top).replaceAll(sep, '/'))
  const changed = changedFiles(start, inspection.now)
    .map(({ path }) => path)
    .filter((path) => !folders.some((folder) => path.startsWith(`${folder}/`)))
  const wroteElsewhere = hasWritten && !changed.some((path) => roleOf(path) === 'source' || roleOf(path) === 'test')
  const situation = { ...inspection, contract, start, changed: new Set(changed), wroteElsewhere }
  for (const [index, checkout] of checkouts.slice(0, CHECKOUTS_EXAMINED).entries()) {
    const folder = folders[index]!
    const paths = await filesLeftIn(checkout, folder, situation).catch(() => (checkout.isNew ? undefined : []))
    if (paths?.length === 0) continue
    const what = reason('work-in-other-checkout', {
      folder,
      linked: checkout.isLinked,
      first: paths?.[0],
      count: paths?.length ?? 0,
    })
    return advised(what, reason('step-judge-checkout', { base: start.head?.slice(0, 12) ?? 'BRANCH' }))
  }
  return undefined
}

/** A failure stands. Anything else is undecided, since the work was not what the checks saw. */
export function withWorkElsewhere(verdict: Verdict, why: Reason): Verdict {
  const reasons = verdict.status === 'not-run' ? [] : reasonsOfVerdict(verdict)
  if (verdict.status === 'failed') return { ...verdict, ...withReasons([...reasons, why]) }
  const notes = verdict.notes?.filter(({ code }) => code !== 'no-file-changed')
  return { ...verdict, status: 'inconclusive', labelStrength: 'unknown', notes, ...withReasons([why, ...reasons]) }
}
