// Finds findings: by filter, by their words, and by what they claim. A project sees its own and the global ones.
import type { Finding } from '../../domain/findings/records.ts'
import type { Filter } from '../../domain/findings/requests.ts'
import { duplicateKey } from '../../domain/findings/states.ts'
import { indexText, isUnspaced } from '../../domain/findings/terms.ts'
import type { Sql } from '../sql.ts'
import { findings } from './tables.ts'

const VISIBLE = '(project_id = ? OR project_id IS NULL)'
const POSITION = '(SELECT position FROM finding_keys WHERE finding_id = ?)'

export function indexFinding(sql: Sql, finding: Finding): void {
  const { id, statement, details, tags } = finding
  const key = duplicateKey(finding)
  if (
    sql.run('INSERT INTO finding_keys (finding_id, duplicate_key) VALUES (?, ?) ON CONFLICT DO NOTHING', id, key) === 0
  ) {
    sql.run('UPDATE finding_keys SET duplicate_key = ? WHERE finding_id = ?', key, id)
    sql.run(`DELETE FROM finding_search WHERE rowid = ${POSITION}`, id)
  }
  // With a subquery here, FTS5 would write a segment for every row.
  const position = sql.get<{ position: number }>(`SELECT ${POSITION} AS position`, id)?.position
  sql.run(
    'INSERT INTO finding_search (rowid, statement, details, tags) VALUES (?, ?, ?, ?)',
    position,
    ...[statement, details ?? '', tags.join('\n')].map(indexText),
  )
}

/** A deleted row's words stay in their segment until it is merged. */
export function unindexFinding(sql: Sql, id: string): void {
  sql.run(`DELETE FROM finding_search WHERE rowid = ${POSITION}`, id)
  sql.run('DELETE FROM finding_keys WHERE finding_id = ?', id)
  sql.run("INSERT INTO finding_search (finding_search) VALUES ('optimize')")
}

/** In every lifecycle state. */
export function duplicatesOf(sql: Sql, projectId: string | null, claim: Parameters<typeof duplicateKey>[0]): Finding[] {
  return findings.select(
    sql,
    `WHERE id IN (SELECT finding_id FROM finding_keys WHERE duplicate_key = ?) AND (+project_id = ? OR +project_id IS NULL)`,
    duplicateKey(claim),
    projectId,
  )
}

export function findingsWithPrefix(sql: Sql, projectId: string, prefix: string): Finding[] {
  return findings.select(
    sql,
    'WHERE id >= ? AND id < ? AND (+project_id = ? OR +project_id IS NULL) ORDER BY id LIMIT 4',
    prefix,
    `${prefix}~`,
    projectId,
  )
}

export function alwaysRecalled(sql: Sql, projectId: string, limit: number): Finding[] {
  const clauses = `INDEXED BY idx_findings_always WHERE retrieval_policy = 'always' AND ${VISIBLE} AND lifecycle_state = 'current' ORDER BY updated_at DESC LIMIT ?`
  return findings.select(sql, clauses, projectId, limit)
}

function conditionsOf(projectId: string, filter: Filter): [string, ...unknown[]] {
  const conditions = Object.entries({
    [VISIBLE]: projectId,
    'claim_kind = ?': filter.claimKind,
    'epistemic_state = ?': filter.epistemicState,
    'lifecycle_state = ?': filter.lifecycleState === 'any' ? undefined : filter.lifecycleState,
    'instr(?, retrieval_policy)': filter.retrievalPolicies?.join(),
    'EXISTS (SELECT 1 FROM json_each(tags_json) WHERE value = ? COLLATE NOCASE)': filter.tag,
    '(project_id IS NULL) = ?': filter.global,
    "(findings.id IN (SELECT finding_id FROM doc_links WHERE promotion_state IN ('proposed', 'approved'))) = ?":
      filter.promotionPending,
  }).filter(([, value]) => value !== undefined)
  return [
    conditions.map(([condition]) => condition).join(' AND '),
    ...conditions.map(([, value]) => (typeof value === 'boolean' ? Number(value) : value)),
  ]
}

const countOf = (sql: Sql, clauses: string, ...parameters: unknown[]): number =>
  sql.get<{ n: number }>(`SELECT count(*) AS n FROM ${clauses}`, ...parameters)?.n ?? 0

export interface Selection {
  count(): number
  ids(limit: number, offset?: number): string[]
}

function selection(sql: Sql, clauses: string, order: string, parameters: unknown[]): Selection {
  return {
    count: () => countOf(sql, clauses, ...parameters),
    ids: (limit, offset = 0) =>
      sql
        .all<{ id: string }>(
          `SELECT findings.id FROM ${clauses} ORDER BY ${order} LIMIT ? OFFSET ?`,
          ...parameters,
          limit,
          offset,
        )
        .map(({ id }) => id),
  }
}

/** Newest first. */
function selectWhere(sql: Sql, projectId: string, filter: Filter, condition: string, ...values: unknown[]): Selection {
  const [conditions, ...parameters] = conditionsOf(projectId, filter)
  const clauses = `findings WHERE ${condition} AND ${conditions}`
  return selection(sql, clauses, 'created_at DESC, rowid DESC', [...values, ...parameters])
}

export const selectAll = (sql: Sql, projectId: string, filter: Filter): Selection =>
  selectWhere(sql, projectId, filter, 'true')

export const selectByIdStart = (sql: Sql, projectId: string, filter: Filter, start: string): Selection =>
  selectWhere(sql, projectId, filter, 'id >= ? AND id < ?', start, `${start}~`)

const citing = (sources: string): string =>
  `id IN (SELECT finding_id FROM evidence JOIN finding_evidence ON evidence_id = evidence.id WHERE ${sources})`
const IS_FILE = "source_kind IN ('file', 'log', 'document', 'screenshot')"

/** Those that cite a file whose path has this part: its name with or without the extension, a folder, or all of it. */
export function selectCiting(sql: Sql, projectId: string, filter: Filter, part: string): Selection {
  const path = "lower('/' || source_ref || '/')"
  const sources = `${IS_FILE} AND (instr(${path}, lower(?)) OR instr(${path}, lower(?)))`
  return selectWhere(sql, projectId, filter, citing(sources), `/${part}/`, `/${part}.`)
}

/** The project's own findings that rest on this file. Another project's file of the same name is another file. */
export function selectCitingFile(sql: Sql, projectId: string, filter: Filter, path: string): Selection {
  const sources = `${IS_FILE} AND source_ref = ? AND relation <> 'context' AND metadata_json ->> '$.located'`
  return selectWhere(sql, projectId, { ...filter, global: false }, citing(sources), path)
}

/** Those that can go stale: by a trigger, a cited file or a cited check. */
export function selectPerishable(sql: Sql, projectId: string): Selection {
  const condition = `(json_array_length(scope_json, '$.revalidate_on') > 0 OR ${citing(`${IS_FILE} OR source_kind = 'test_result'`)})`
  return selectWhere(sql, projectId, { lifecycleState: 'current' }, condition)
}

/** Words hold only letters and digits, so quotes make them literal. A lone Han letter is found at the start of its pairs. */
const phrase = (words: readonly string[]): string =>
  `"${words.join(' ')}"${words.length === 1 && isUnspaced(words[0] ?? '') && [...(words[0] ?? '')].length === 1 ? '*' : ''}`

type Phrases = readonly (readonly string[])[]
const anyOf = (phrases: Phrases): string => `(${phrases.map(phrase).join(' OR ') || '""'})`

function selectIndexed(sql: Sql, projectId: string, filter: Filter, expression: string): Selection {
  const [conditions, ...parameters] = conditionsOf(projectId, filter)
  const tables =
    'finding_search CROSS JOIN finding_keys ON position = finding_search.rowid CROSS JOIN findings ON findings.id = finding_id'
  return selection(
    sql,
    `${tables} WHERE finding_search MATCH ? AND ${conditions}`,
    'bm25(finding_search, 2, 1, 2), position DESC',
    [expression, ...parameters],
  )
}

/** The findings that hold any of the phrases, by bm25. Those in `ordering` count for the order alone. */
export function selectMatching(
  sql: Sql,
  projectId: string,
  filter: Filter,
  phrases: Phrases,
  ordering: Phrases = [],
): Selection {
  const expression = ordering.length > 0 ? `${anyOf(phrases)} AND ${anyOf([...phrases, ...ordering])}` : anyOf(phrases)
  return selectIndexed(sql, projectId, filter, expression)
}

/** The findings with a word that begins in one of these ways, by bm25. */
export const selectStarting = (sql: Sql, projectId: string, filter: Filter, starts: readonly string[]): Selection =>
  selectIndexed(sql, projectId, filter, starts.map((start) => `"${start}"*`).join(' OR '))

/** Of these places in the index, the findings that pass the filter, in the same order. */
export function idsAt(
  sql: Sql,
  projectId: string,
  filter: Filter,
  positions: readonly number[],
  limit: number,
): string[] {
  const [conditions, ...parameters] = conditionsOf(projectId, filter)
  const tables =
    'json_each(?) AS wanted CROSS JOIN finding_keys ON position = wanted.value CROSS JOIN findings ON findings.id = finding_id'
  return sql
    .all<{ id: string }>(
      `SELECT findings.id FROM ${tables} WHERE ${conditions} LIMIT ?`,
      JSON.stringify(positions),
      ...parameters,
      limit,
    )
    .map(({ id }) => id)
}

// These two look at all projects: they measure how telling a word is, and show nothing.
export const countIndexed = (sql: Sql): number =>
  sql.get<{ n: number | null }>('SELECT max(position) AS n FROM finding_keys')?.n ?? 0

/** The places in the index of the first findings that hold the words, ascending. */
export function holdersOf(sql: Sql, words: readonly string[], limit: number): number[] {
  const query =
    'SELECT json_group_array(rowid) AS list FROM (SELECT rowid FROM finding_search WHERE finding_search MATCH ? LIMIT ?)'
  return JSON.parse(sql.get<{ list: string }>(query, phrase(words), limit)?.list ?? '[]') as number[]
}
