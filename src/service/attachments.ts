import { gunzipSync, gzipSync } from 'node:zlib'
import * as z from 'zod/mini'
import { sha256, type ContractId } from '../domain/ids.ts'
import { asStored } from '../domain/redaction.ts'
import { readAttachment, type Attachment } from '../persistence/attachments.ts'
import { inFile } from '../persistence/files.ts'
import type { Ledger } from './ledger.ts'
import { SELDOM_PARSED } from '../domain/primitives.ts'

/** Prepares a value for `attach`. It comes back as `asStored(value)`: without secrets, in its keys too. */
export function jsonAttachment(name: string, value: unknown): Attachment {
  const text = JSON.stringify(asStored(value))
  return { name, parts: [{ key: sha256(text), bytes: gzipSync(text) }] }
}

export async function readJsonAttachment<Value>(
  ledger: Ledger,
  id: ContractId,
  name: string,
  schema: z.core.$ZodType<Value>,
): Promise<Value | undefined> {
  const bytes = (await ledger.store.read(({ sql }) => readAttachment(sql, id, name)))?.parts[0]?.bytes
  const where = `${ledger.store.files.database}: table outcome_attachments, key ${id} ${name}`
  // An earlier release redacted less.
  return (
    bytes && inFile(where, () => z.parse(schema, asStored(JSON.parse(gunzipSync(bytes).toString())), SELDOM_PARSED))
  )
}
