import { createHash } from 'node:crypto'
import { createReadStream, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { LedgerError } from '../../domain/errors.ts'
import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { atPath, type UserPath } from '../../persistence/out-file.ts'
import { contributionManifestSchema, type ContributionManifest } from '../../export/schema.ts'
import type { Ledger } from '../ledger.ts'
import { dataFileOf, MANIFEST_FILE, ownershipKey } from './contribution.ts'

/** A contribution that this ledger wrote, unchanged. */
export interface Dataset {
  folder: UserPath
  manifest: ContributionManifest
  exportId: string
}

async function fileDigest(file: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(file), hash)
  return hash.digest('hex')
}

export const findDataset = (ledger: Ledger, folder: UserPath): Promise<Dataset> =>
  atPath(folder, async () => {
    const refused = (why: string): LedgerError =>
      new LedgerError('policy-denied', `${folder.label} ${why}. Nothing was deleted.`)
    const statsOf = (name: string): ReturnType<typeof lstatSync> =>
      lstatSync(join(folder.path, name), { throwIfNoEntry: false })
    const stats = lstatSync(folder.path).isDirectory() ? statsOf(MANIFEST_FILE) : undefined
    const bytes =
      stats?.isFile() && stats.size <= EXPORT_LIMITS.documentBytes
        ? readFileSync(join(folder.path, MANIFEST_FILE))
        : undefined
    const known =
      bytes &&
      (await ledger.store.read(({ sql }) =>
        sql.get<{ value: string }>('SELECT value FROM outcome_meta WHERE key = ?', ownershipKey(bytes)),
      ))
    if (!known) throw refused('is no contribution that this ledger wrote')

    const manifest = contributionManifestSchema.parse(JSON.parse(bytes.toString()))
    const name = dataFileOf(manifest.summary_only)
    const data = statsOf(name)
    if (data && (!data.isFile() || (await fileDigest(join(folder.path, name))) !== manifest.preview_digest))
      throw refused(`holds another ${name} than the one that was approved`)
    return { folder, manifest, exportId: known.value }
  })

/** Deletes the dataset's two files, and the folder if that leaves it empty. Gives the number of other entries that stay. */
export const revokeDataset = (ledger: Ledger, { folder, manifest, exportId }: Dataset): Promise<number> =>
  atPath(folder, () =>
    ledger.store.write(({ sidecar }) => {
      const stored = sidecar.tables.get('exports', exportId)
      if (stored) sidecar.tables.put('exports', exportId, { ...stored, revokedAt: Date.now() })
      for (const name of [dataFileOf(manifest.summary_only), MANIFEST_FILE])
        rmSync(join(folder.path, name), { force: true })
      const others = readdirSync(folder.path).length
      if (others === 0) rmdirSync(folder.path)
      return others
    }),
  )
