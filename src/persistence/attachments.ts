import type { ContractId } from '../domain/ids.ts'
import type { Sql } from './sql.ts'

/** What is too large for a row, such as a file list. Parts are keyed by content, and shared between tasks. */
export interface Attachment {
  name: string
  parts: { key: string; bytes: Uint8Array }[]
}

export function attach(sql: Sql, contractId: ContractId, { name, parts }: Attachment): void {
  if (hasAttachment(sql, contractId, name)) return
  for (const [part, { key, bytes }] of parts.entries()) {
    sql.run('INSERT OR IGNORE INTO outcome_blobs VALUES (?, ?)', key, bytes)
    sql.run('INSERT INTO outcome_attachments VALUES (?, ?, ?, ?)', contractId, name, part, key)
  }
}

export const hasAttachment = (sql: Sql, contractId: ContractId, name: string): boolean =>
  sql.get('SELECT 1 FROM outcome_attachments WHERE contract_id = ? AND name = ?', contractId, name) !== undefined

export const readBlob = (sql: Sql, key: string): Uint8Array | undefined =>
  sql.get<{ bytes: Uint8Array }>('SELECT bytes FROM outcome_blobs WHERE key = ?', key)?.bytes

export function readAttachment(sql: Sql, contractId: ContractId, name: string): Attachment | undefined {
  const parts = sql.all<Attachment['parts'][number]>(
    'SELECT key, bytes FROM outcome_attachments JOIN outcome_blobs ON key = blob_key WHERE contract_id = ? AND name = ? ORDER BY part',
    contractId,
    name,
  )
  return parts.length > 0 ? { name, parts } : undefined
}

function dropUnusedBlobs(sql: Sql, keys: { key: string }[]): void {
  for (const { key } of keys) {
    sql.run(
      'DELETE FROM outcome_blobs WHERE key = ? AND NOT EXISTS (SELECT 1 FROM outcome_attachments WHERE blob_key = ?)',
      key,
      key,
    )
  }
}

const DETACH = 'DELETE FROM outcome_attachments WHERE contract_id = ?'

export const removeAttachments = (sql: Sql, contractId: ContractId): void =>
  dropUnusedBlobs(sql, sql.all(`${DETACH} RETURNING blob_key AS key`, contractId))

/** Does nothing if the task has been deleted meanwhile. */
export function replaceAttachment(sql: Sql, contractId: ContractId, attachment: Attachment): void {
  const old = sql.all<{ key: string }>(`${DETACH} AND name = ? RETURNING blob_key AS key`, contractId, attachment.name)
  if (old.length > 0) attach(sql, contractId, attachment)
  dropUnusedBlobs(sql, old)
}
