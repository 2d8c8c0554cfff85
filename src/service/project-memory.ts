// What a person has decided for a whole project. It is kept in the home, so no repository can set it.
import { gateSchema, type Gate } from '../domain/config.ts'
import type { Contract } from '../domain/contract.ts'
import { redactSecrets, storedName } from '../domain/redaction.ts'
import { isRefusal } from '../domain/refusals.ts'
import type { KnownFailure } from '../domain/rules/old-failures.ts'
import { statusIn } from '../domain/rules/standing-failures.ts'
import type { TestRun } from '../domain/test-run.ts'
import type { Sql } from '../persistence/sql.ts'
import type { Ledger } from './ledger.ts'

/** A task that another writer opened has no project, and then its folder stands in. */
export const projectKeyOf = ({ scope }: Pick<Contract, 'scope'>): string => scope.project ?? scope.workspaceRoot

export function projectGate(sql: Sql, project: string): Gate | undefined {
  const row = sql.get<{ gate: string }>('SELECT gate FROM outcome_project_gates WHERE project = ?', project)
  return gateSchema.safeParse(row?.gate).data
}

export function setProjectGate(sql: Sql, project: string, gate: Gate | undefined): void {
  if (gate) sql.run('INSERT OR REPLACE INTO outcome_project_gates VALUES (?, ?)', project, gate)
  else sql.run('DELETE FROM outcome_project_gates WHERE project = ?', project)
}

/** `OUTCOME_GATE` overrides the project's gate, which overrides the settings. */
export const gateIn = (sql: Sql, { config, forcedGate }: Ledger, project: string): Gate =>
  forcedGate ?? projectGate(sql, project) ?? config.gate

export const gateOf = (ledger: Ledger, task: Pick<Contract, 'scope'>): Promise<Gate> =>
  ledger.store.read(({ sql }) => gateIn(sql, ledger, projectKeyOf(task)))

export function knownFailures(sql: Sql, project: string): KnownFailure[] {
  const rows = sql.all<{ test: string; file: string | null; cause: string | null }>(
    'SELECT test, file, cause FROM outcome_known_failures WHERE project = ?',
    project,
  )
  return rows.map(({ test, file, cause }) => ({ id: test, file: file ?? undefined, cause: cause ?? undefined }))
}

export function addKnownFailures(sql: Sql, project: string, failures: readonly KnownFailure[]): void {
  for (const { id, file, cause } of failures) {
    const values = [
      storedName(id),
      file === undefined ? null : storedName(file),
      cause === undefined ? null : redactSecrets(cause),
    ]
    sql.run('INSERT OR REPLACE INTO outcome_known_failures VALUES (?, ?, ?, ?)', project, ...values)
  }
}

/** A failure is known until its test passes once. A person's run may be outside the sandbox, and then shows no refusal fixed. */
export function forgetFixedFailures(sql: Sql, project: string, runs: readonly TestRun[], byPerson: boolean): void {
  for (const known of knownFailures(sql, project)) {
    if (byPerson && isRefusal(known.cause ?? '')) continue
    if (runs.some((run) => statusIn(run, { ...known, status: 'failed' }) === 'passed'))
      sql.run('DELETE FROM outcome_known_failures WHERE project = ? AND test = ?', project, known.id)
  }
}

/** For a repository whose key has changed. What was decided under the new key stands. */
export function moveProjectMemory(sql: Sql, from: string, to: string, { leaveCopy }: { leaveCopy: boolean }): void {
  const tables = {
    outcome_project_gates: 'gate',
    outcome_known_failures: 'test, file, cause',
    outcome_project_checks: 'command',
  }
  for (const [table, columns] of Object.entries(tables)) {
    sql.run(`INSERT OR IGNORE INTO ${table} SELECT ?, ${columns} FROM ${table} WHERE project = ?`, to, from)
    if (!leaveCopy) sql.run(`DELETE FROM ${table} WHERE project = ?`, from)
  }
}
