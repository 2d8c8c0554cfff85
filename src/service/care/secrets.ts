// Finds and removes the secrets that an earlier release stored.
import { gunzipSync } from 'node:zlib'
import type { ContractId } from '../../domain/ids.ts'
import { asStored } from '../../domain/redaction.ts'
import { readAttachment, readBlob, replaceAttachment, type Attachment } from '../../persistence/attachments.ts'
import { leakingRows, wipeRemains } from '../../persistence/old-secrets.ts'
import type { Sql } from '../../persistence/sql.ts'
import { secretPathsIn } from '../../workspace/secret-paths.ts'
import { decodeSnapshot, encodeSnapshot } from '../../workspace/snapshot.ts'
import { jsonAttachment } from '../attachments.ts'
import type { Ledger } from '../ledger.ts'

interface Named {
  id: ContractId
  name: string
}

const isSnapshot = (name: string): boolean => name.startsWith('snapshot:')

function holdsSecret(name: string, bytes: Uint8Array): boolean {
  const content = gunzipSync(bytes)
  if (isSnapshot(name)) return secretPathsIn(content.toString('latin1')).length > 0
  const value: unknown = JSON.parse(content.toString())
  return JSON.stringify(asStored(value)) !== JSON.stringify(value)
}

/** Tasks share parts, so each part is read once. */
function leakingAttachments(sql: Sql): Named[] {
  const parts = sql.all<{ key: string; name: string }>(
    'SELECT blob_key AS key, name FROM outcome_attachments GROUP BY blob_key',
  )
  const keys = parts
    .filter(({ key, name }) => holdsSecret(name, readBlob(sql, key) as Uint8Array))
    .map(({ key }) => key)
  return sql.all<Named>(
    'SELECT DISTINCT contract_id AS id, name FROM outcome_attachments WHERE blob_key IN (SELECT value FROM json_each(?))',
    JSON.stringify(keys),
  )
}

async function redacted({ name, parts }: Attachment): Promise<Attachment> {
  const contents = parts.map(({ bytes }) => bytes)
  if (!isSnapshot(name)) return jsonAttachment(name, JSON.parse(gunzipSync(contents[0] as Uint8Array).toString()))
  const encoded = encodeSnapshot(await decodeSnapshot(contents)).parts
  return { name, parts: await Promise.all(encoded.map(async ({ key, bytes }) => ({ key, bytes: await bytes() }))) }
}

/** How many rows and attachments hold one. */
export const countSecrets = ({ store }: Ledger): Promise<number> =>
  store.read((transaction) => leakingRows(transaction).length + leakingAttachments(transaction.sql).length)

/** Safe while hosts run, and to repeat after a kill. `wiped` is false if one of them kept the old pages in the write-ahead log. */
export async function removeSecrets({ store }: Ledger): Promise<{ redacted: number; wiped: boolean }> {
  const attachments = await store.read(({ sql }) => leakingAttachments(sql))
  for (const { id, name } of attachments) {
    const stored = await store.read(({ sql }) => readAttachment(sql, id, name))
    const safe = stored && (await redacted(stored))
    if (safe) await store.write(({ sql }) => replaceAttachment(sql, id, safe))
  }
  const rows = await store.write((transaction) => {
    const repairs = leakingRows(transaction)
    for (const repair of repairs) repair()
    return repairs.length
  })
  return { redacted: rows + attachments.length, wiped: await store.maintain(wipeRemains) }
}
