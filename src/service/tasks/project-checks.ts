// Commands that a person made a check for every task of a project.
import { buildCriterion, commandCheck } from '../../domain/build-criterion.ts'
import type { Criterion } from '../../domain/criterion.ts'
import type { Sql } from '../../persistence/sql.ts'

export const projectChecks = (sql: Sql, project: string): Criterion[] =>
  sql
    .all<{ command: string }>('SELECT command FROM outcome_project_checks WHERE project = ? ORDER BY rowid', project)
    .map(({ command }) => buildCriterion(commandCheck(command), 'person'))

/** The command must hold no secret. */
export function keepProjectCheck(sql: Sql, project: string, command: string): void {
  sql.run('INSERT OR IGNORE INTO outcome_project_checks VALUES (?, ?)', project, command)
}

export function dropProjectCheck(sql: Sql, project: string, command: string): void {
  sql.run('DELETE FROM outcome_project_checks WHERE project = ? AND command = ?', project, command)
}
