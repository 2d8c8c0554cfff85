import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Cited, Finding } from '../../domain/findings/records.ts'
import { compareRuns, divergingRun, groundsOf } from '../../domain/findings/states.ts'
import { projectIdOf } from '../../persistence/findings/projects.ts'
import { evidenceOf, findings } from '../../persistence/findings/tables.ts'
import type { Transaction } from '../../persistence/store.ts'
import { sourceOfRun, type CheckEvidence } from './cited-runs.ts'
import { cite, type Book } from './journal.ts'

const CITING_THE_CHECK = `WHERE lifecycle_state = 'current' AND id IN (
  SELECT finding_id FROM evidence JOIN finding_evidence ON evidence_id = evidence.id WHERE source_kind = 'test_result' AND metadata_json ->> '$.run.check' = ?)`

/** Each change of result is recorded once, however often the check then runs. */
function holdAgainst(book: Book, finding: Finding, contract: Contract, later: CheckEvidence): void {
  const evidence = evidenceOf(book.sql, finding.id)
  let current = finding
  for (const ground of groundsOf(finding, evidence)) {
    const {
      id,
      capturedAt,
      metadata: { run: cited, projectId, repeats },
    } = ground.source
    const source = sourceOfRun(contract, later, book.now, id)
    const { run } = source.metadata
    if (
      cited?.check !== run.check ||
      repeats ||
      (finding.projectId ?? projectId) !== book.projectId ||
      later.observedAt < Date.parse(capturedAt ?? '')
    )
      continue

    const verdict = compareRuns(cited, run)
    const add = (relation: Cited['relation'], rationale: string): void => {
      current = cite(
        book,
        current,
        [{ source, relation, method: 'experiment', rationale, createdAt: book.now }],
        rationale,
      )
    }
    const diverged = divergingRun(ground, evidence) !== undefined
    const sameCode = cited.fingerprint !== undefined && cited.fingerprint === run.fingerprint
    if (verdict === 'opposes' && sameCode) {
      if (current.epistemicState !== 'contested')
        add(
          ground.relation === 'supports' ? 'contradicts' : 'supports',
          `the cited check ${run.outcome}ed on the same code`,
        )
    } else if (verdict === 'opposes' && !diverged) add('context', `the cited check ${run.outcome}ed on other code`)
    else if (verdict === 'agrees' && diverged) add('context', `the cited check ${run.outcome}ed again`)
  }
}

/** The opposite of a cited result contests a finding if the code is the same. On other code it asks for revalidation. */
export function reactToCheckRun({ sql }: Transaction, contract: Contract, evidence: Evidence): void {
  const { project: key, workspaceRoot } = contract.scope
  if (!evidence.checkRun || key === undefined || !sql.get("SELECT 1 FROM evidence WHERE source_kind = 'test_result'"))
    return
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
