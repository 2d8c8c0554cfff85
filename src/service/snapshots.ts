import { problemOfBaseline, type Contract } from '../domain/contract.ts'
import type { ContractId } from '../domain/ids.ts'
import { reason } from '../domain/reasons/reason.ts'
import { hasAttachment, readAttachment, readBlob, type Attachment } from '../persistence/attachments.ts'
import { storageError } from '../persistence/files.ts'
import { folderOf, worktreesWithin } from '../workspace/checkouts.ts'
import type { Programs } from '../workspace/programs.ts'
import {
  changedFiles,
  decodeSnapshot,
  encodeSnapshot,
  takeSnapshot,
  unreadable,
  type FileChange,
  type Snapshot,
  type Unreadable,
} from '../workspace/snapshot.ts'
import { pathsThatMatter } from '../workspace/task-scope.ts'
import { followWork } from './follow-work.ts'
import type { Ledger } from './ledger.ts'

/** The workspace's content at one moment, or why it could not be read. */
export type Capture = Snapshot | Unreadable

export const isSnapshot = (capture: Capture | undefined): capture is Snapshot =>
  capture !== undefined && !('problem' in capture)

const keyOf = (contractId: ContractId, fingerprint: string): string => `${contractId} ${fingerprint}`

/** Puts a snapshot last among those held, in place of one with its key, and drops the oldest past `most`. */
function hold(held: Map<string, Snapshot>, most: number, contractId: ContractId, snapshot: Snapshot): Snapshot {
  const key = keyOf(contractId, snapshot.fingerprint)
  held.delete(key)
  held.set(key, snapshot)
  if (held.size > most) held.delete(held.keys().next().value as string)
  return snapshot
}

const REMEMBERED = 6
const recent = new Map<string, Snapshot>()

const remember = (contractId: ContractId, snapshot: Snapshot): Snapshot =>
  hold(recent, REMEMBERED, contractId, snapshot)

const STARTS_HELD = 16
const starts = new Map<string, Snapshot>()

/** The start of another checkout is read from git whenever a task follows its work there, and is never stored. */
export function holdStart(contractId: ContractId, start: Snapshot): void {
  hold(starts, STARTS_HELD, contractId, start)
}

const attachmentName = (fingerprint: string): string => `snapshot:${fingerprint}`

export async function storedSnapshot(
  ledger: Ledger,
  contractId: ContractId,
  fingerprint: string | undefined,
): Promise<Snapshot | undefined> {
  if (fingerprint === undefined) return undefined
  const known = recent.get(keyOf(contractId, fingerprint))
  if (known) return remember(contractId, known)
  const stored = await ledger.store.read(({ sql }) => readAttachment(sql, contractId, attachmentName(fingerprint)))
  if (!stored) return starts.get(keyOf(contractId, fingerprint))
  return remember(
    contractId,
    await decodeSnapshot(stored.parts.map(({ bytes }) => bytes)).catch((error: unknown) => {
      throw storageError(
        `${ledger.store.files.database}: table outcome_attachments, key ${contractId} ${stored.name}`,
        error,
      )
    }),
  )
}

/** The workspace as it was when the task opened. */
export const startSnapshot = (ledger: Ledger, { id, baseline }: Contract): Promise<Snapshot | undefined> =>
  storedSnapshot(ledger, id, baseline?.fingerprint)

/** The files that differ, less those that the task ignores or that lie outside its scope. */
export async function changesThatMatter({ scope }: Contract, before: Snapshot, after: Snapshot): Promise<FileChange[]> {
  const matters = await pathsThatMatter(scope)
  return changedFiles(before, after).filter(({ path }) => matters(path))
}

/** Prepares a snapshot for storage; nothing if the task has it already. */
export async function snapshotAttachments(
  ledger: Ledger,
  contractId: ContractId,
  snapshot: Snapshot,
): Promise<Attachment[]> {
  const name = attachmentName(snapshot.fingerprint)
  if (await ledger.store.read(({ sql }) => hasAttachment(sql, contractId, name))) return []
  const encoded = encodeSnapshot(snapshot)
  // It replaces one that was prepared earlier and never stored, which may be of another folder.
  remember(contractId, encoded.decoded)
  const parts = await Promise.all(
    encoded.parts.map(async ({ key, bytes }) => ({
      key,
      bytes: (await ledger.store.read(({ sql }) => readBlob(sql, key))) ?? (await bytes()),
    })),
  )
  return [{ name, parts }]
}

export function captureFolder(ledger: Ledger, root: string, programs: Programs, baseline?: Snapshot): Promise<Capture> {
  // A task that an earlier release opened may have one in its start.
  const isHeld = (top: string): boolean =>
    baseline?.nested.includes(`${baseline.prefix}${folderOf(root, { top })}/`) === true
  const worktrees = worktreesWithin(root).filter((top) => !isHeld(top))
  return takeSnapshot(root, { programs, baseline, exclude: [ledger.home, ...worktrees] })
}

/** The task's workspace as it is now, or the checkout that holds its work. */
export async function captureTask(ledger: Ledger, task: Contract, programs: Programs): Promise<Capture> {
  const contract = await followWork(ledger, task, programs)
  if (!contract.scope.workspaceRoot) return unreadable(reason('workspace-none'))
  // In a folder past the limits, such as a home folder, each capture would hold the host up for nothing.
  const problem = problemOfBaseline(contract)
  if (problem && contract.criteria.length === 0) return unreadable(problem)
  return captureFolder(ledger, contract.scope.workspaceRoot, programs, await startSnapshot(ledger, contract))
}
