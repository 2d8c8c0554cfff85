// The json route's file, in the unit format of the host's json backend.
import { readFileSync, statSync } from 'node:fs'
import * as z from 'zod'
import { describeIssues, LedgerError } from '../domain/errors.ts'
import { STORAGE_LIMITS } from '../domain/limits.ts'
import { checkRow, TABLES, UNIT } from './schema.ts'

const headerSchema = z.looseObject({ unit: z.looseObject({ name: z.literal(UNIT.name), version: z.number() }) })
const unitSchema = headerSchema.extend({ tables: z.record(z.string(), z.record(z.string(), z.unknown())) })
export type Unit = z.infer<typeof unitSchema>

export function requireJsonSize(file: string, bytes: number): void {
  if (bytes <= STORAGE_LIMITS.jsonBytes) return
  throw new LedgerError(
    'storage-error',
    `${file}: the json route holds at most ${STORAGE_LIMITS.jsonBytes / 2 ** 20} MiB, and this is ${Math.ceil(bytes / 2 ** 20)} MiB`,
  )
}

export function stampOf(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : 'absent'
}

/** Undefined without the file, which `migrate` may take away at any moment. */
export function readUnitBytes(file: string): Buffer | undefined {
  try {
    requireJsonSize(file, statSync(file).size)
    return readFileSync(file)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

export function parseUnit(file: string, bytes: Uint8Array): Unit {
  const value: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  const version = headerSchema.safeParse(value).data?.unit.version ?? UNIT.version
  if (version !== UNIT.version) {
    throw new LedgerError(
      'schema-version-unsupported',
      `${file}: it has version ${version}, and this release reads version ${UNIT.version}`,
    )
  }
  const { error } = unitSchema.safeParse(value)
  if (error) throw new LedgerError('storage-error', `${file}: ${describeIssues(error)}`)
  const unit = value as Unit
  for (const table of TABLES)
    for (const [key, row] of Object.entries(unit.tables[table] ?? {})) checkRow(file, table, key, row)
  return unit
}

/** Refuses what could not be read again. */
export function unitBytes(file: string, unit: Unit): Buffer {
  const bytes = Buffer.from(`${JSON.stringify(unit, null, 2)}\n`)
  requireJsonSize(file, bytes.length)
  return bytes
}
