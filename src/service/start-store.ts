// What it takes to give any file back as it was when a task opened: git has most, and the rest is kept here.
import { lstatSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Contract } from '../domain/contract.ts'
import type { ContractId } from '../domain/ids.ts'
import { RERUN_LIMITS } from '../domain/limits.ts'
import { holdsKey } from '../domain/secret-rules.ts'
import { pruneStartFiles, readStartFile, StartFiles } from '../persistence/start-files.ts'
import { blobIdFor, filesOutsideGit, readFromGit, readListedFile, type ListedFile } from '../workspace/contents.ts'
import { Pace } from '../workspace/pace.ts'
import type { Programs } from '../workspace/programs.ts'
import { hashOf, type Snapshot } from '../workspace/snapshot.ts'
import type { Ledger } from './ledger.ts'
import { startSnapshot } from './snapshots.ts'

const SECRET_NAMES = [
  /^\.env(rc)?($|[._-])|\.env$/i,
  /^[._](netrc|npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|s3cfg|boto|dev\.vars)$/i,
  /^id_(rsa|dsa|ecdsa|ed25519)|^kubeconfig/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|asc|ovpn|tfvars|tfstate)(\.(json|backup|bak))?$/i,
  // Data and settings only: `secrets.py` and `token.go` are source.
  /(^|[._-])(secrets?|credentials?|passwords?|tokens?|auth|(api|private)[._-]?keys?|service[._-]?account)([._-].*)?\.(json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties)$/i,
  /(^|[._-])(secrets?|credentials?|passwords?|tokens?|(api|private)[._-]?keys?)$/i,
]
const SECRET_FOLDER = /[\\/](\.(ssh|aws|gnupg|kube|docker|azure)|\.?secrets)[\\/]/i

export const isNamedLikeSecret = (path: string, root: string): boolean =>
  SECRET_NAMES.some((name) => name.test(basename(path))) || SECRET_FOLDER.test(path.replace(root, ''))

function sizeOf(path: string): number {
  try {
    return lstatSync(path).size
  } catch {
    return Infinity
  }
}

/** The smallest first, since source is small and data is large. */
async function filesToKeep(root: string, snapshot: Snapshot, pace: Pace): Promise<ListedFile[]> {
  const sized: (ListedFile & { size: number })[] = []
  for (const file of filesOutsideGit(root, snapshot)) {
    if (!isNamedLikeSecret(file.path, root)) sized.push({ ...file, size: sizeOf(file.path) })
    if (pace.due) await pace.rest()
  }
  let bytes = 0
  return sized
    .sort((a, b) => a.size - b.size)
    .slice(0, RERUN_LIMITS.startFiles)
    .filter(({ size }) => size <= RERUN_LIMITS.startFileBytes && (bytes += size) <= RERUN_LIMITS.startBytes)
}

export interface Start {
  id: ContractId
  root: string
  snapshot: Snapshot
  /** The workspace's task before this one. */
  previous?: ContractId
}

/** Never throws: the task opens all the same, and a rerun that needs a lost file names it. */
export async function keepStart({ home, config }: Ledger, { id, root, snapshot, previous }: Start): Promise<void> {
  const { reruns } = config.verification
  try {
    const pace = new Pace()
    const files = reruns ? await filesToKeep(root, snapshot, pace) : []
    const store = files.length > 0 ? new StartFiles(home, id, previous) : undefined
    for (const file of files) {
      const content = store?.reuse(file.blobId) ? undefined : readListedFile(file, snapshot)
      if (content && !holdsKey(content.toString('latin1'))) store?.add(file.blobId, content)
      if (pace.due) await pace.rest()
    }
    await pruneStartFiles(home, reruns ? RERUN_LIMITS.startTasks : 0)
  } catch {
    // A full disk, most likely, which storing the task reports.
  }
}

/**
 * Files as they were when the task opened, by their path from the workspace.
 * A path is absent if there was no such file then, or if its content was not kept.
 */
export async function startContents(
  ledger: Ledger,
  contract: Contract,
  programs: Programs,
  paths: Iterable<string>,
): Promise<Map<string, Buffer>> {
  const root = contract.scope.workspaceRoot
  const start = await startSnapshot(ledger, contract)
  const contents = new Map<string, Buffer>()
  if (!start) return contents

  const inGit = new Map<string, string>()
  for (const path of paths) {
    const blobId = hashOf(start, path)
    if (blobId === undefined) continue
    const kept = await readStartFile(ledger.home, contract.id, blobId)
    if (kept && blobIdFor(kept, start) === blobId) contents.set(path, kept)
    else inGit.set(path, blobId)
  }
  const blobs = await readFromGit(root, start, programs, [...inGit.values()])
  for (const [path, blobId] of inGit) {
    const content = blobs.get(blobId) ?? readListedFile({ path: join(root, path), blobId }, start)
    if (content) contents.set(path, content)
  }
  return contents
}

/** Like `startContents`, as text. It is for showing: it belongs in no row, export or slash-command reply. */
export async function startTexts(
  ledger: Ledger,
  contract: Contract,
  programs: Programs,
  paths: Iterable<string>,
): Promise<Map<string, string>> {
  const contents = await startContents(ledger, contract, programs, paths)
  return new Map([...contents].map(([path, content]) => [path, new TextDecoder().decode(content)]))
}
