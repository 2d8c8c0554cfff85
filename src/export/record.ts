import type { Contract } from '../domain/contract.ts'
import { costOf } from '../domain/cost.ts'
import type { Evidence } from '../domain/evidence.ts'
import { digestOf, sha256 } from '../domain/ids.ts'
import { VERSION } from '../domain/version.ts'
import type { PastTask } from './past-task.ts'
import { EXPORT_FORMAT, exportRecordSchema, REDACTION_VERSION, type ExportRecord } from './schema.ts'
import { scrub, type Scrubbed } from './scrub.ts'

/** Where something was removed, and by which rule. Never the value. */
export type Removal = Scrubbed['hits'][number] & { recordId: string; field: string }

/** From the goal to the last event that gave evidence. Commands give none, so previewing does not move the end. */
function seqRange(
  { sessionId, goal }: Contract,
  evidence: readonly Evidence[],
): { seq_start: number; seq_end: number } {
  const seqs = [goal.kind === 'reference' ? goal.ref : undefined, ...evidence.map(({ sourceRef }) => sourceRef)]
    .flatMap((ref) => (ref?.sessionId === sessionId ? ref.seq : []))
    .sort((a, b) => a - b)
  return { seq_start: seqs[0] ?? 0, seq_end: seqs.at(-1) ?? 0 }
}

/** Exact counts and estimates are never added up: the best kind that the task has stands alone. */
function costRecord(evidence: readonly Evidence[]): ExportRecord['cost'] {
  const byKind = Map.groupBy(evidence, ({ fact }) => fact.kind === 'usage' && fact.usageKind)
  const kind = (['exact', 'estimate'] as const).find((each) => byKind.has(each)) ?? 'unknown'
  const { inputTokens, outputTokens, totalTokens, calls } = costOf(byKind.get(kind) ?? [])
  return {
    usage_kind: kind,
    input_tokens: inputTokens || null,
    output_tokens: outputTokens || null,
    total_tokens: totalTokens || null,
    calls,
  }
}

function routesOf(evidence: readonly Evidence[]): ExportRecord['trajectory']['model_routes'] {
  const routes = evidence.flatMap(({ fact }) =>
    fact.kind === 'usage' && fact.model !== undefined ? { provider: fact.provider ?? '', model: fact.model } : [],
  )
  return [...new Map(routes.map((route) => [`${route.provider}\0${route.model}`, route])).values()]
}

/** Everything in a record comes from the task's rows, so the host and the binary write the same bytes. */
export function exportRecord(
  { contract, evidence, disposition, verdict }: PastTask,
  license = contract.privacyPolicy.dataEligibility,
): { record: ExportRecord; removals: Removal[] } {
  const { id, goal, scope, verificationPolicy } = contract
  const removals: Removal[] = []
  const clean = (field: string, text: string): string => {
    const scrubbed = scrub(text, scope.workspaceRoot)
    for (const hit of scrubbed.hits) removals.push({ recordId: id, field, ...hit })
    return scrubbed.text
  }

  const record = exportRecordSchema.parse({
    schema_version: EXPORT_FORMAT,
    record_id: id,
    task: {
      contract_id: id,
      goal_ref:
        goal.kind === 'reference'
          ? { session_id: clean('task.goal_ref.session_id', goal.ref.sessionId), seq: goal.ref.seq }
          : null,
      goal_digest: goal.kind === 'explicit' ? sha256(goal.text) : '',
      criteria: contract.criteria.map(({ id: criterionId, description, kind, required, severity }, index) => ({
        id: criterionId,
        description: clean(`task.criteria[${index}].description`, description),
        kind,
        required,
        severity,
      })),
    },
    trajectory: {
      session_id: clean('trajectory.session_id', contract.sessionId),
      ...seqRange(contract, evidence),
      model_routes: routesOf(evidence).map(({ provider, model }, index) => ({
        provider: clean(`trajectory.model_routes[${index}].provider`, provider),
        model: clean(`trajectory.model_routes[${index}].model`, model),
      })),
    },
    verification: {
      status: verdict.status,
      criteria: verdict.results.map(
        ({ criterionId, status, evidenceIds, staleEvidenceIds, conflict, note }, index) => ({
          criterion_id: criterionId,
          status,
          evidence_count: evidenceIds.length,
          stale_count: staleEvidenceIds.length,
          conflict,
          note: note === undefined ? null : clean(`verification.criteria[${index}].note`, note),
        }),
      ),
      label_strength: verdict.labelStrength,
    },
    user_disposition: {
      status: disposition?.status ?? 'none',
      revision: disposition?.revision ?? 0,
      updated_at: disposition?.updatedAt ?? 0,
    },
    cost: costRecord(evidence),
    privacy: { content_included: false, redaction_version: REDACTION_VERSION, license },
    lineage: {
      outcome_loop_version: VERSION,
      dsh_version: contract.dshVersion ?? null,
      config_digest: digestOf([verificationPolicy, scope.allowActiveVerification]).slice(0, 16),
    },
  } satisfies ExportRecord)
  return { record, removals }
}
