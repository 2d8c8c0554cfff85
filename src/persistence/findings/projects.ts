import { randomId } from '../../domain/findings/records.ts'
import type { Sql } from '../sql.ts'
import { projects } from './tables.ts'

export interface ProjectIdentity {
  key: string
  /** The key that the repository had before it got a remote. */
  formerKey?: string
  name: string
  remote?: string
  root: string
}

const idOfKey = (sql: Sql, key: string | undefined): string | undefined =>
  projects.select(sql, 'WHERE identity_key = ?', key ?? null)[0]?.id

/** Empty for a project that has stored nothing yet. */
export const projectIdOf = (sql: Sql, { key, formerKey }: Pick<ProjectIdentity, 'key' | 'formerKey'>): string =>
  idOfKey(sql, key) ?? idOfKey(sql, formerKey) ?? ''

export const rootHintOf = (sql: Sql, id: string): string | undefined =>
  projects.select(sql, 'WHERE id = ?', id)[0]?.rootPathHint ?? undefined

/** A repository that gets a remote takes its findings along. */
export function registerProject(sql: Sql, project: ProjectIdentity, now: string): string {
  const [known] = projects.select(sql, 'WHERE id = ?', projectIdOf(sql, project))
  const names = {
    identityKey: project.key,
    displayName: project.name,
    gitRemote: project.remote ?? null,
    rootPathHint: project.root,
    updatedAt: now,
  }
  const row = { id: randomId('project'), createdAt: now, ...known, ...names }
  if (!known) projects.insert(sql, row)
  else if (known.identityKey !== project.key || known.rootPathHint !== project.root) projects.update(sql, row)
  const former = idOfKey(sql, project.formerKey)
  if (former !== undefined && former !== row.id)
    sql.run('UPDATE findings SET project_id = ? WHERE project_id = ?', row.id, former)
  return row.id
}

const givenKey = (projectId: string): string => `findings-given:${projectId}`

/** What a person has said of the scope keys that the ledger cannot read itself. */
export function givenOf(sql: Sql, projectId: string): Record<string, string> {
  const row = sql.get<{ value: string }>('SELECT value FROM outcome_meta WHERE key = ?', givenKey(projectId))
  return JSON.parse(row?.value ?? '{}') as Record<string, string>
}

export function putGiven(sql: Sql, projectId: string, given: Record<string, string>): void {
  sql.run('INSERT OR REPLACE INTO outcome_meta VALUES (?, ?)', givenKey(projectId), JSON.stringify(given))
}
