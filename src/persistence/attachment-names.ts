import type { ContractId } from '../domain/ids.ts'
import type { Sql } from './sql.ts'

/** Those of a task's attachments that begin so, sorted. */
export const attachmentNames = (sql: Sql, contractId: ContractId, prefix: string): string[] =>
  sql
    .all<{ name: string }>(
      'SELECT name FROM outcome_attachments WHERE contract_id = ? AND part = 0 AND instr(name, ?) = 1 ORDER BY name',
      contractId,
      prefix,
    )
    .map(({ name }) => name)
