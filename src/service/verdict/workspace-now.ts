// The workspace as it is now, held against the task's start and against the contents that its evidence speaks of.
import type { Change, ChangedFile } from '../../domain/change.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { storedName } from '../../domain/redaction.ts'
import type { WorkspaceNow } from '../../domain/rules/freshness.ts'
import { languageOf, roleOf } from '../../integrity/role-of.ts'
import { isProbeScript, isTemporaryTest } from '../../workspace/probe-scripts.ts'
import { inventoryOf } from '../../workspace/snapshot-files.ts'
import { changedFiles, hashOf, type FileChange, type Snapshot } from '../../workspace/snapshot.ts'
import { pathsThatMatter } from '../../workspace/task-scope.ts'
import type { Ledger } from '../ledger.ts'
import { isSnapshot, startSnapshot, storedSnapshot, type Capture } from '../snapshots.ts'

export interface Comparison {
  /** For a declared check, any edit makes a run stale. */
  strict: WorkspaceNow
  /** For a detected check, an edit to prose that nothing reads does not. */
  lenient: WorkspaceNow
  /** Undefined where the start or today's content is not known. */
  change: Change | undefined
}

const HASH_CHARACTERS = 8

/** Whether a difference is a check's own output, or the clearing away of one that the task began without. */
function isOutputAmong(evidence: readonly Evidence[], start: Snapshot | undefined): (change: FileChange) => boolean {
  const outputs = new Set<string>()
  for (const [path, hash] of evidence.flatMap(({ workspaceState }) =>
    Object.entries(workspaceState.ownOutputs ?? {}),
  )) {
    outputs.add(`${hash} ${path}`)
    if (start && hashOf(start, path) === undefined) outputs.add(` ${path}`)
  }
  return ({ path, after = '' }) => outputs.size > 0 && outputs.has(`${after} ${storedName(path)}`)
}

/** By fingerprint: the start, and the latest contents that the evidence speaks of. */
async function differencesTo(
  ledger: Ledger,
  contract: Contract,
  evidence: readonly Evidence[],
  start: Snapshot | undefined,
  now: Snapshot,
): Promise<Map<string, FileChange[]>> {
  const matters = await pathsThatMatter(contract.scope)
  const isOutput = isOutputAmong(evidence, start)
  const contents = evidence.flatMap(
    ({ workspaceState }) => (workspaceState.fingerprint ?? workspaceState.recordedOn) || [],
  )
  const fingerprints = [...new Set([contract.baseline?.fingerprint, ...contents.reverse()])].slice(
    0,
    RUN_LIMITS.statesCompared,
  )

  const differences = new Map<string, FileChange[]>([[now.fingerprint, []]])
  for (const fingerprint of fingerprints) {
    const then = fingerprint === now.fingerprint ? undefined : await storedSnapshot(ledger, contract.id, fingerprint)
    if (then)
      differences.set(
        then.fingerprint,
        changedFiles(then, now).filter((each) => matters(each.path) && !isOutput(each)),
      )
  }
  return differences
}

const proseBySnapshot = new Map<string, Promise<string[]>>()

/** Of these paths, the text files that no code, test or setting uses. */
async function inertAmong(root: string, now: Snapshot, paths: readonly string[]): Promise<Set<string>> {
  const candidates = [...new Set(paths)].filter((path) => roleOf(path) === 'prose')
  if (candidates.length === 0) return new Set()
  const key = [root, now.fingerprint, ...candidates].join('\0')
  if (!proseBySnapshot.has(key)) {
    const { inertProse } = await import('../../workspace/related/prose.ts')
    // Finding out means reading the project, and a page asks again and again. Where it fails, the text counts as code.
    proseBySnapshot.clear()
    proseBySnapshot.set(
      key,
      inertProse(root, inventoryOf(now).paths, candidates).catch(() => []),
    )
  }
  return new Set(await proseBySnapshot.get(key))
}

function statusOf({ before, after }: FileChange): ChangedFile['status'] {
  if (before === undefined) return 'added'
  return after === undefined ? 'deleted' : 'modified'
}

function changedFile(file: FileChange, now: Snapshot, inert: ReadonlySet<string>): ChangedFile {
  const { path, after = '' } = file
  // Only a test's role depends on its neighbours, and listing those is the costly part.
  const byName = roleOf(path)
  const role = byName === 'test' ? inventoryOf(now).roleOf(path) : byName
  return {
    path,
    status: statusOf(file),
    role: role === 'prose' && !inert.has(path) ? 'source' : role,
    language: languageOf(path),
    hash: after.slice(0, HASH_CHARACTERS),
  }
}

/** A script or test for trying things out, which the task wrote and then cleared away. A failure may have been that test's. */
function isClearedAway({ path, after }: FileChange, start: Snapshot | undefined, hadFailure: boolean): boolean {
  const isGone = after === undefined && start !== undefined && hashOf(start, path) === undefined
  return isGone && (isProbeScript(path) || (isTemporaryTest(path) && !hadFailure))
}

export async function compareWorkspace(
  ledger: Ledger,
  contract: Contract,
  evidence: readonly Evidence[],
  capture: Capture,
): Promise<Comparison> {
  const root = contract.scope.workspaceRoot
  const common = { now: Date.now(), hasWorkspace: root !== '' }
  if (!isSnapshot(capture)) {
    const unknown = { ...common, problem: capture.cause, changedSince: () => undefined }
    return { strict: unknown, lenient: unknown, change: undefined }
  }

  const start = await startSnapshot(ledger, contract)
  const differences = await differencesTo(ledger, contract, evidence, start, capture)
  const inert = await inertAmong(
    root,
    capture,
    [...differences.values()].flat().map(({ path }) => path),
  )
  const changedSince =
    (counts: (change: FileChange, fingerprint: string) => boolean) =>
    (fingerprint: string): string[] | undefined =>
      differences
        .get(fingerprint)
        ?.filter((change) => counts(change, fingerprint))
        .map(({ path }) => path)
  const failing = evidence.filter(({ testRun, checkRun }) => (testRun ?? checkRun)?.outcome === 'fail')
  const failedOn = new Set(failing.map(({ workspaceState }) => workspaceState.fingerprint))
  const bearsOnTests = (change: FileChange, fingerprint: string): boolean =>
    !inert.has(change.path) && !isClearedAway(change, start, failedOn.has(fingerprint))
  return {
    strict: { ...common, changedSince: changedSince(() => true) },
    lenient: { ...common, changedSince: changedSince(bearsOnTests) },
    change: differences.get(contract.baseline?.fingerprint ?? '')?.map((each) => changedFile(each, capture, inert)),
  }
}
