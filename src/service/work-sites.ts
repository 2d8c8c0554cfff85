// The places where a task's work may stand: its workspace, and other checkouts. Each has a start of its own.
import { dirname, join, resolve } from 'node:path'
import type { Contract } from '../domain/contract.ts'
import { roleOf } from '../integrity/role-of.ts'
import { baseSnapshot } from '../workspace/base-commit.ts'
import { startCommitOf } from '../workspace/checkout-history.ts'
import { folderOf, modifiedAt, wasModifiedSince, type Checkout } from '../workspace/checkouts.ts'
import { looksLikeSourceOrTest } from '../workspace/file-roles.ts'
import type { Programs } from '../workspace/programs.ts'
import { hashOf, listFiles, type FileChange, type Snapshot } from '../workspace/snapshot.ts'
import type { Ledger } from './ledger.ts'
import { captureFolder, changesThatMatter, isSnapshot, startSnapshot } from './snapshots.ts'

export interface Search {
  ledger: Ledger
  programs: Programs
  /** As it is stored, with the workspace itself. */
  contract: Contract
}

export interface Site {
  /** Absent for the workspace itself. */
  checkout?: Checkout
  root: string
  start: Snapshot
  now: Snapshot
  changes: FileChange[]
  /** Those changes that tests could notice. */
  work: FileChange[]
}

/** Setting up a checkout writes these. */
const SETUP = /(?:^|\/)(?:\.gitignore|[\w.-]*[.-]lock(?:\.\w+|b)?)$/
const STARTS_REMEMBERED = 8
const starts = new Map<string, Snapshot>()

const isWork = ({ path, tracked }: FileChange): boolean =>
  roleOf(path) !== 'prose' && !SETUP.test(path) && (tracked || looksLikeSourceOrTest(path))

/** For a deleted file, its folder tells. */
const changedPath = (root: string, { path, after }: FileChange): string =>
  after === undefined ? dirname(join(root, path)) : join(root, path)

/** Undefined where the workspace cannot be compared with its start. What lies in `checkouts` is theirs. */
export async function workspaceSite(
  { ledger, programs, contract }: Search,
  checkouts: readonly Checkout[],
): Promise<Site | undefined> {
  const root = contract.scope.workspaceRoot
  const start = await startSnapshot(ledger, contract)
  const now = start && (await captureFolder(ledger, root, programs, start))
  if (!start || !isSnapshot(now)) return undefined
  const folders = checkouts.map((checkout) => `${folderOf(root, checkout)}/`)
  const all = await changesThatMatter(contract, start, now)
  const changes = all.filter(({ path }) => !folders.some((folder) => path.startsWith(folder)))
  return { root, start, now, changes, work: changes.filter(isWork) }
}

async function startOf(
  { programs, contract }: Search,
  checkout: Checkout,
  root: string,
  now: Snapshot,
): Promise<Snapshot | undefined> {
  const key = [contract.id, root, now.head, now.fingerprint].join('\0')
  if (starts.has(key)) return starts.get(key)
  const commit = await startCommitOf(checkout, { since: contract.createdAt, head: contract.baseline?.head }, programs)
  if (commit === undefined) return undefined
  starts.set(key, await baseSnapshot(root, now, commit, programs))
  if (starts.size > STARTS_REMEMBERED) starts.delete(starts.keys().next().value as string)
  return starts.get(key)
}

/** Undefined for a checkout that cannot be read, or whose whole history is younger than the task. */
export async function checkoutSite(search: Search, checkout: Checkout, prefix: string): Promise<Site | undefined> {
  const { ledger, programs, contract } = search
  const root = resolve(checkout.top, prefix)
  const now = await captureFolder(ledger, root, programs)
  const start = isSnapshot(now) ? await startOf(search, checkout, root, now).catch(() => undefined) : undefined
  if (!start || !isSnapshot(now)) return undefined
  const isRecent = (change: FileChange): boolean =>
    checkout.isNew || wasModifiedSince(changedPath(root, change), contract.createdAt)
  const changes = (await changesThatMatter(contract, start, now)).filter(isRecent)
  return { checkout, root, start, now, changes, work: changes.filter(isWork) }
}

/** A clone of another project is part of the workspace, or something that the agent only consulted. */
export function isOfProject({ checkout, start }: Site, workspaceStart: Snapshot): boolean {
  if (checkout?.isLinked) return true
  const paths = Array.from(listFiles(start), ({ path }) => path)
  return paths.filter((path) => hashOf(workspaceStart, path) !== undefined).length > paths.length / 2
}

/** The work of `other` that `site` neither has nor has built on. */
export async function workMissingFrom(site: Site, other: Site, programs: Programs): Promise<FileChange[]> {
  // Merging into the workspace may mix a file with other changes, and the work may go on there.
  const wasBroughtHome = (change: FileChange): boolean =>
    !site.checkout &&
    site.changes.some(({ path }) => path === change.path) &&
    modifiedAt(changedPath(site.root, change)) >= modifiedAt(changedPath(other.root, change))
  const missing = other.work.filter(
    (change) => hashOf(site.now, change.path) !== change.after && !wasBroughtHome(change),
  )
  if (missing.length === 0 || other.now.head === undefined) return missing
  const shared = await baseSnapshot(site.root, site.now, other.now.head, programs).catch(() => undefined)
  return shared ? missing.filter(({ path, after }) => hashOf(shared, path) !== after) : missing
}
