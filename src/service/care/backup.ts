import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { invalidInput } from '../../domain/errors.ts'
import { atPath, withDraft, type UserPath } from '../../persistence/out-file.ts'
import { copyLedger, restoreLedger } from '../../persistence/backup.ts'
import { filesOf, moveFile, requireWritable, timeInName } from '../../persistence/files.ts'
import type { Contents } from '../../persistence/inspect.ts'
import { realPathOf } from '../../workspace/paths.ts'
import { outputPath } from '../history/user-paths.ts'
import type { Ledger } from '../ledger.ts'

const holdsLedger = (folder: string): boolean =>
  existsSync(filesOf(folder).database) || existsSync(filesOf(folder).json)

/** Of those in the default place. What a restore replaced may be damaged, and does not count. */
export function newestBackup({ store: { files } }: Ledger): string | undefined {
  try {
    const name = readdirSync(files.backups)
      .filter((each) => /^\d/.test(each))
      .sort()
      .at(-1)
    return name && join(files.backups, name)
  } catch {
    return undefined
  }
}

/** Writes a checked copy to a new or empty folder, which appears whole or not at all. */
export async function backUp(ledger: Ledger, typed?: UserPath): Promise<Contents & { backup: string }> {
  const { backups } = ledger.store.files
  if (!holdsLedger(ledger.home)) throw invalidInput(`${ledger.home} has no ledger yet, so there is nothing to back up.`)
  if (!typed) requireWritable(backups)
  const named = join(backups, timeInName())
  const target = typed ? await outputPath(ledger, typed.path, typed.label) : { path: named, label: named }
  await atPath(target, () => {
    const stats = statSync(target.path, { throwIfNoEntry: false })
    if (stats && !(stats.isDirectory() && readdirSync(target.path).length === 0))
      throw invalidInput(`${target.label} exists. Name a new or an empty folder.`)
    if (!typed) mkdirSync(backups, { recursive: true, mode: 0o700 })
  })
  return withDraft(target, async (draft) => {
    const contents = await copyLedger(ledger.store, draft)
    if (existsSync(target.path)) rmdirSync(target.path)
    moveFile(draft, target.path)
    return { backup: target.label, ...contents }
  })
}

export async function requireBackup({ home }: Ledger, { path, label }: UserPath): Promise<void> {
  if (!holdsLedger(path))
    throw invalidInput(
      `${label} is no backup: it has no outcome-ledger/ledger.sqlite. Name a folder that \`outcome backup\` wrote.`,
    )
  if ((await realPathOf(path)) === (await realPathOf(home)))
    throw invalidInput(`${label} is the home itself. Name a folder that \`outcome backup\` wrote.`)
}

export async function restore(ledger: Ledger, backup: UserPath): ReturnType<typeof restoreLedger> {
  await requireBackup(ledger, backup)
  return restoreLedger(ledger.store, backup.path)
}
