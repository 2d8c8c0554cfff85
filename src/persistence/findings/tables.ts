import {
  citationSchema,
  docLinkSchema,
  eventSchema,
  findingSchema,
  projectSchema,
  relationSchema,
  sourceSchema,
  type Cited,
  type DocLink,
  type Finding,
  type FindingEvent,
  type Relation,
} from '../../domain/findings/records.ts'
import type { Sql } from '../sql.ts'
import { defineTable } from './table.ts'

export const projects = defineTable('projects', projectSchema)
export const findings = defineTable('findings', findingSchema, ['scope', 'tags'])
export const sources = defineTable('evidence', sourceSchema, ['metadata'])
export const citations = defineTable('finding_evidence', citationSchema)
export const relations = defineTable('finding_relations', relationSchema)
export const events = defineTable('finding_events', eventSchema, ['before', 'after'])
export const docLinks = defineTable('doc_links', docLinkSchema)

export const findingById = (sql: Sql, id: string): Finding | undefined => findings.select(sql, 'WHERE id = ?', id)[0]

// Each of these is in the order of writing.
export const eventsOf = (sql: Sql, id: string): FindingEvent[] =>
  events.select(sql, 'WHERE finding_id = ? ORDER BY rowid', id)
export const docLinksOf = (sql: Sql, id: string): DocLink[] =>
  docLinks.select(sql, 'WHERE finding_id = ? ORDER BY rowid', id)
export const relationsOf = (sql: Sql, id: string): Relation[] =>
  relations.select(sql, 'WHERE from_finding_id = ? OR to_finding_id = ? ORDER BY rowid', id, id)

export function evidenceOf(sql: Sql, id: string): Cited[] {
  return citations
    .select(sql, 'WHERE finding_id = ? ORDER BY rowid', id)
    .flatMap(({ evidenceId, relation, method, rationale, createdAt }) =>
      sources
        .select(sql, 'WHERE id = ?', evidenceId)
        .map((source) => ({ relation, method, rationale, createdAt, source })),
    )
}

/** False if the finding already cites the source in this way. */
export function addCitation(sql: Sql, findingId: string, { source, ...bearing }: Cited): boolean {
  sources.insert(sql, source)
  return citations.insert(sql, { findingId, evidenceId: source.id, ...bearing })
}

/** Keeps a source as background only. */
export function demoteCitation(sql: Sql, findingId: string, { source, relation }: Cited): void {
  sql.run(
    "UPDATE OR REPLACE finding_evidence SET relation = 'context' WHERE finding_id = ? AND evidence_id = ? AND relation = ?",
    findingId,
    source.id,
    relation,
  )
}

/** Whether a chain of one relation leads from one finding to another. */
export function leadsTo(sql: Sql, from: string, relation: Relation['relation'], to: string): boolean {
  const chain = `WITH RECURSIVE chain(id) AS (SELECT ? UNION SELECT to_finding_id FROM finding_relations JOIN chain ON from_finding_id = id WHERE relation = ?)`
  return sql.get(`${chain} SELECT 1 FROM chain WHERE id = ?`, from, relation, to) !== undefined
}

/** The findings that this one supersedes, directly or through others. */
export function predecessorsOf(sql: Sql, id: string): string[] {
  const chain = `WITH RECURSIVE chain(id) AS (SELECT ? UNION SELECT to_finding_id FROM finding_relations JOIN chain ON from_finding_id = id WHERE relation = 'supersedes')`
  return sql.all<{ id: string }>(`${chain} SELECT id FROM chain WHERE id <> ?`, id, id).map((row) => row.id)
}

/** Whether a person has set the policy of this finding, or of any other that cites this source. */
export function wasPolicyChosen(sql: Sql, findingId: string, sourceId: string): boolean {
  const citing = 'SELECT ? UNION SELECT finding_id FROM finding_evidence WHERE evidence_id = ?'
  const query = `SELECT 1 FROM finding_events WHERE event_type = 'policy_changed' AND finding_id IN (${citing})`
  return sql.get(query, findingId, sourceId) !== undefined
}
