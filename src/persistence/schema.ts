import * as z from 'zod/mini'
import { contractSchema } from '../domain/contract.ts'
import { dispositionSchema } from '../domain/disposition.ts'
import { describeIssues, LedgerError } from '../domain/errors.ts'
import { evidenceSchema } from '../domain/evidence.ts'
import { exportManifestSchema } from '../domain/export-manifest.ts'
import { sessionCursorSchema } from '../domain/session-cursor.ts'
import { verificationRunSchema } from '../domain/verification-run.ts'

export const UNIT = { name: 'outcome_loop', version: 1 } as const

/** The sidecar. The schemas keep keys that they do not know, so that no other writer's field is dropped. */
export const ROW_SCHEMAS = {
  contracts: contractSchema,
  evidence: evidenceSchema,
  verification_runs: verificationRunSchema,
  dispositions: dispositionSchema,
  session_cursors: sessionCursorSchema,
  exports: exportManifestSchema,
}

export type Table = keyof typeof ROW_SCHEMAS
export type Row<T extends Table> = z.infer<(typeof ROW_SCHEMAS)[T]>
export const TABLES = Object.keys(ROW_SCHEMAS) as Table[]

/** Of the json route's file. */
export function sidecarJsonSchema(): object {
  const tables = Object.fromEntries(TABLES.map((table) => [table, z.record(z.string(), ROW_SCHEMAS[table])]))
  const unit = z.object({ name: z.literal(UNIT.name), version: z.literal(UNIT.version) })
  return z.toJSONSchema(z.looseObject({ unit, tables: z.partial(z.object(tables)) }), { unrepresentable: 'any' })
}

export type Lookup = 'contract_id' | 'session_id' | 'workspace_root' | 'project' | 'consumer'

interface Indexing<T extends Table> {
  /** Orders the table; rows of the same time keep the order in which they were first written. */
  at(row: Row<T>): number
  lookups: Partial<Record<Lookup, (row: Row<T>) => string | undefined>>
}

const byContract = { contract_id: (row: { contractId: string }): string => row.contractId }

export const INDEXING: { [T in Table]: Indexing<T> } = {
  contracts: {
    at: (row) => row.createdAt,
    lookups: {
      session_id: (row) => row.sessionId,
      workspace_root: (row) => row.scope.workspaceRoot,
      project: (row) => row.scope.project,
    },
  },
  evidence: { at: (row) => row.observedAt, lookups: byContract },
  verification_runs: { at: (row) => row.startedAt, lookups: byContract },
  dispositions: { at: (row) => row.updatedAt, lookups: {} },
  session_cursors: { at: (row) => row.updatedAt, lookups: { consumer: (row) => row.consumer?.machine } },
  exports: { at: (row) => row.createdAt, lookups: byContract },
}

/** Gives back the value itself, so that a row keeps its key order through every read and write. */
export function checkRow<T extends Table>(file: string, table: T, key: string, value: unknown): Row<T> {
  const { error } = ROW_SCHEMAS[table].safeParse(value)
  if (!error) return value as Row<T>
  const version = (value as { schemaVersion?: unknown } | null)?.schemaVersion
  const code = typeof version === 'number' && version !== 1 ? 'schema-version-unsupported' : 'storage-error'
  throw new LedgerError(code, `${file}: table ${table}, key ${key}: ${describeIssues(error)}`)
}
