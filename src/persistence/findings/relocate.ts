// Takes a project's findings along when one of its repositories gets another remote.
import { derivedId, randomId, type Finding } from '../../domain/findings/records.ts'
import type { Sql } from '../sql.ts'
import { duplicatesOf, indexFinding } from './catalogue.ts'
import { givenOf, projectIdOf, putGiven, registerProject, type ProjectIdentity } from './projects.ts'
import { citations, docLinks, docLinksOf, events, eventsOf, findings, projects, relations } from './tables.ts'

function leaveCopies(sql: Sql, leaving: readonly Finding[]): void {
  const copies = new Map(leaving.map(({ id, projectId }) => [id, derivedId('finding', projectId, id)]))
  const copied = leaving.filter((finding) => {
    const copy = { ...finding, id: copies.get(finding.id) ?? '' }
    if (!findings.insert(sql, copy)) return false
    indexFinding(sql, copy)
    return true
  })
  for (const { id } of copied) {
    const findingId = copies.get(id) ?? ''
    for (const row of citations.select(sql, 'WHERE finding_id = ? ORDER BY rowid', id))
      citations.insert(sql, { ...row, findingId })
    for (const row of eventsOf(sql, id)) events.insert(sql, { ...row, findingId, id: randomId('event') })
    for (const row of docLinksOf(sql, id)) docLinks.insert(sql, { ...row, findingId, id: randomId('link') })
    for (const row of relations.select(sql, 'WHERE from_finding_id = ?', id))
      relations.insert(sql, {
        ...row,
        fromFindingId: findingId,
        toFindingId: copies.get(row.toFindingId) ?? row.toFindingId,
      })
  }
}

/** A clone that follows another to the new remote brings copies of what is there already. */
const isAlreadyIn = (sql: Sql, projectId: string, finding: Finding): boolean =>
  duplicatesOf(sql, projectId, finding).some(
    ({ createdAt, updatedAt }) => createdAt === finding.createdAt && updatedAt >= finding.updatedAt,
  )

/** The findings keep their ids. If other repositories stay with the old project, it keeps copies. */
export function relocateFindings(
  sql: Sql,
  oldKey: string,
  project: ProjectIdentity,
  othersStay: boolean,
  now: string,
): void {
  const [old] = projects.select(sql, 'WHERE identity_key = ?', oldKey)
  if (!old) return
  if (!othersStay && projectIdOf(sql, { key: project.key }) === '') {
    registerProject(sql, { ...project, formerKey: oldKey }, now)
    return
  }
  const projectId = registerProject(sql, { ...project, formerKey: undefined }, now)
  const leaving = findings
    .select(sql, 'WHERE project_id = ? ORDER BY rowid', old.id)
    .filter((finding) => !isAlreadyIn(sql, projectId, finding))
  if (othersStay) leaveCopies(sql, leaving)
  for (const finding of leaving) findings.update(sql, { ...finding, projectId })
  putGiven(sql, projectId, { ...givenOf(sql, old.id), ...givenOf(sql, projectId) })
}
