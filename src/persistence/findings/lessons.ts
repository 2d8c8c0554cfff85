import { lessonOf } from '../../domain/findings/lesson-claims.ts'
import type { Finding, Lesson } from '../../domain/findings/records.ts'
import type { Sql } from '../sql.ts'
import { evidenceOf, findings } from './tables.ts'

export type HeldLessons = Map<Lesson, Finding>

const CITING_A_LESSON = `WHERE +project_id = ? AND lifecycle_state = 'current' AND id IN (
  SELECT finding_id FROM evidence JOIN finding_evidence ON evidence_id = evidence.id
  WHERE source_kind = 'test_result' AND metadata_json ->> '$.lesson' IS NOT NULL) ORDER BY rowid DESC`

/** What the ledger has itself learned of a project, and still holds, each with the finding that states it. Newest first. */
export function heldLessons(sql: Sql, projectId: string): HeldLessons {
  const held: HeldLessons = new Map()
  for (const finding of findings.select(sql, CITING_A_LESSON, projectId)) {
    const lesson = lessonOf(finding, evidenceOf(sql, finding.id))
    if (lesson) held.set(lesson, finding)
  }
  return held
}
