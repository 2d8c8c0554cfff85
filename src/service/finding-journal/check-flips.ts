import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Cited, CitedRun, Finding } from '../../domain/findings/records.ts'
import { compareRuns, divergingRun, groundsOf } from '../../domain/findings/states.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { projectIdOf } from '../../persistence/findings/projects.ts'
import { evidenceOf, findings } from '../../persistence/findings/tables.ts'
import type { Transaction } from '../../persistence/store.ts'
import { sourceOfRun, type CheckEvidence } from './cited-runs.ts'
import { cite, type Book } from '../finding-journal/journal.ts'

const CITING_THE_CHECK = `WHERE lifecycle_state = 'current' AND id IN (
  SELECT finding_id FROM evidence JOIN finding_evidence ON evidence_id = evidence.id WHERE source_kind = 'test_result' AND metadata_json ->> '$.run.check' = ?)`

/** What a later run adds to a cited one. Each change of result is recorded once, however often the check then runs. */
function newsOf(
  finding: Finding,
  ground: Cited,
  cited: CitedRun,
  run: CitedRun,
  diverged: boolean,
): { relation: Cited['relation']; why: Reason } | undefined {
  const { outcome } = run
  const verdict = compareRuns(cited, run)
  if (verdict === 'agrees' && diverged) return { relation: 'context', why: reason('check-agreed', { outcome }) }
  if (verdict !== 'opposes') return undefined
  const sameCode = cited.fingerprint !== undefined && cited.fingerprint === run.fingerprint
  const why = reason('check-flipped', { outcome, sameCode })
  if (!sameCode) return diverged ? undefined : { relation: 'context', why }
  if (finding.epistemicState === 'contested') return undefined
  return { relation: ground.relation === 'supports' ? 'contradicts' : 'supports', why }
}

function holdAgainst(book: Book, finding: Finding, contract: Contract, later: CheckEvidence): void {
  const evidence = evidenceOf(book.sql, finding.id)
  let current = finding
  for (const ground of groundsOf(finding, evidence)) {
    const { id, capturedAt, metadata } = ground.source
    const source = sourceOfRun(contract, later, book.now, id)
    const { run } = source.metadata
    const isOurs = (finding.projectId ?? metadata.projectId) === book.projectId
    const isOlder = later.observedAt < Date.parse(capturedAt ?? '')
    if (metadata.run?.check !== run.check || metadata.repeats || !isOurs || isOlder) continue

    const news = newsOf(current, ground, metadata.run, run, divergingRun(ground, evidence) !== undefined)
    if (!news) continue
    const { relation, why } = news
    source.metadata.wordings = { ...source.metadata.wordings, rationale: why }
    const added = { source, relation, method: 'experiment', rationale: inEnglish(why), createdAt: book.now } as const
    current = cite(book, current, [added], why)
  }
}

/** The opposite of a cited result contests a finding if the code is the same. On other code it asks for revalidation. */
export function reactToCheckRun({ sql }: Transaction, contract: Contract, evidence: Evidence): void {
  const { project: key, workspaceRoot } = contract.scope
  if (!evidence.checkRun || key === undefined) return
  const later = { ...evidence, checkRun: evidence.checkRun }
  const actor = { type: 'system', sessionId: evidence.sourceRef?.sessionId, seq: evidence.sourceRef?.seq } as const
  const book = {
    sql,
    projectId: projectIdOf(sql, { key, formerKey: workspaceRoot }),
    actor,
    now: new Date().toISOString(),
  }
  const { check } = sourceOfRun(contract, later, book.now).metadata.run
  for (const finding of findings.select(sql, CITING_THE_CHECK, check)) holdAgainst(book, finding, contract, later)
}
