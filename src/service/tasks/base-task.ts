// A task for a branch: it starts where the branch did, and asks what the project asked there.
import { isOpen, type Contract } from '../../domain/contract.ts'
import { LedgerError } from '../../domain/errors.ts'
import { oneLine } from '../../domain/wording.ts'
import { baseSnapshot } from '../../workspace/base-commit.ts'
import { modeOf, readFromGit } from '../../workspace/contents.ts'
import { ScratchCopy, type FileContent, type Variant } from '../../workspace/scratch/scratch-copy.ts'
import { changedFiles, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureFolder, isSnapshot } from '../snapshots.ts'
import { currentTask } from '../find-task.ts'
import { newTask } from './new-task.ts'

async function filesAtBase({ cwd, programs }: Place, base: Snapshot, now: Snapshot): Promise<Variant> {
  const changes = changedFiles(base, now)
  const blobs = await readFromGit(
    cwd,
    base,
    programs,
    changes.flatMap(({ before }) => before ?? []),
  )
  const files = new Map<string, FileContent | undefined>()
  for (const { path, before } of changes) {
    const bytes = before === undefined ? undefined : blobs.get(before)
    if (before !== undefined && !bytes) {
      throw new LedgerError(
        'invalid-input',
        `this clone lacks ${path} as it was at the base. Clone without --filter, or fetch what it lacks with \`git diff ${base.head} >/dev/null\`.`,
      )
    }
    files.set(path, bytes && { bytes, mode: modeOf(base, path) })
  }
  return files
}

/** The open task if it has this very base, so that its waivers hold; else a new one. */
export async function taskFromBase(ledger: Ledger, place: Place, ref: string, signal?: AbortSignal): Promise<Contract> {
  const { cwd: root, programs } = place
  const now = await captureFolder(ledger, root, programs)
  if (!isSnapshot(now)) throw new LedgerError('invalid-input', `the workspace cannot be read: ${now.problem}.`)
  const base = await baseSnapshot(root, now, ref, programs)
  const current = await ledger.store.read(({ sidecar }) => currentTask(sidecar, place))
  const { fromCommit, fingerprint } = current?.baseline ?? {}
  if (current && isOpen(current) && current.scope.workspaceRoot === root && fromCommit) {
    if (fingerprint === base.fingerprint) return current
  }

  const files = await filesAtBase(place, base, now)
  const copy = await ScratchCopy.of({ root, snapshot: now, withIgnored: false, exclude: [ledger.home], signal })
  try {
    await copy.become(files)
    return await newTask(ledger, place, `Changes since ${oneLine(ref, 100)} (${base.head?.slice(0, 7)})`, {
      awaitingSession: undefined,
      base: { snapshot: base, folder: copy.root },
    })
  } catch (error) {
    if (!(error instanceof LedgerError) || error.code !== 'invalid-input') throw error
    throw new LedgerError(error.code, `at the base, ${copy.asInOriginal(error.message)}`)
  } finally {
    await copy.remove()
  }
}
