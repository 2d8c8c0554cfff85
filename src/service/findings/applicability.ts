// Whether a finding holds here and now. It is computed when asked for, and never stored.
import { existsSync } from 'node:fs'
import { describeLines, findLines, hashOfLines, placeOf } from '../../domain/findings/cited-lines.ts'
import type { Cited, Finding, Source } from '../../domain/findings/records.ts'
import {
  because,
  describeCondition,
  fits,
  fitsGiven,
  holds,
  subjectOf,
  type ApplicabilityReason,
} from '../../domain/findings/scope.ts'
import { divergingRun, groundsOf } from '../../domain/findings/states.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { storedName } from '../../domain/redaction.ts'
import { rootHintOf } from '../../persistence/findings/projects.ts'
import { evidenceOf } from '../../persistence/findings/tables.ts'
import type { Environment } from './environment.ts'
import type { Book } from '../finding-journal/journal.ts'

/** A finding with all that judging it needs from the database. */
export interface Dossier {
  finding: Finding
  evidence: Cited[]
  /** For a global finding, the folder of each source that belongs to another project; empty where it is not known. */
  elsewhere: Map<string, string>
}

export function dossierOf({ sql, projectId }: Book, finding: Finding): Dossier {
  const evidence = evidenceOf(sql, finding.id)
  const foreign =
    finding.projectId === null ? evidence.filter(({ source }) => source.metadata.projectId !== projectId) : []
  return {
    finding,
    evidence,
    elsewhere: new Map(
      foreign.map(({ source }) => [source.id, rootHintOf(sql, source.metadata.projectId ?? '') ?? '']),
    ),
  }
}

/** How to test one alternative of a condition, and the value that it is tested against. */
async function testFor(
  environment: Environment,
  key: string,
): Promise<{ actual?: string; test: Parameters<typeof holds>[1] }> {
  const subject = subjectOf(key)
  if (subject?.kind === 'file') return { test: (path) => environment.exists(path) }
  const actual = await (subject ? environment.value(subject) : environment.given(key))
  if (actual === undefined) return { test: () => undefined }
  const compare = (wanted: string): boolean | undefined =>
    subject ? fits(subject, wanted, actual) : fitsGiven(wanted, actual)
  // A branch whose name holds a secret was stored without it.
  return { actual, test: (wanted) => wanted === storedName(actual) || compare(wanted) }
}

async function matchReason(environment: Environment, key: string, value: string): Promise<ApplicabilityReason> {
  const { actual, test } = await testFor(environment, key)
  const result = await holds(value, test)
  const params = { condition: describeCondition(key, value), actual }
  if (result === undefined) return because('unknown', reason('condition-unknown', params))
  return result
    ? because('applicable', reason('condition-holds', params))
    : because('incompatible', reason('condition-fails', params))
}

async function triggerReason(
  environment: Environment,
  trigger: string,
  then: string | undefined,
): Promise<ApplicabilityReason> {
  const now = then === undefined ? undefined : await environment.stamp(trigger)
  if (now === undefined) return because('unknown', reason('condition-unknown', { condition: trigger }))
  return now === then
    ? because('applicable', reason('trigger-quiet', { trigger }))
    : because('needs_revalidation', reason('trigger-fired', { trigger }))
}

export interface SourceNow {
  why: ApplicabilityReason
  /** Where cited lines are now, if they only moved. */
  movedTo?: string
}

async function fileNow(environment: Environment, source: Source, root: string | undefined): Promise<SourceNow> {
  const { sourceRef: path, contentHash, metadata } = source
  const place = placeOf(source)
  if (root !== undefined && !existsSync(root)) return { why: because('unknown', reason('cited-elsewhere', { place })) }
  const lines = await environment.lines(path, root)
  if (!lines) return { why: because('needs_revalidation', reason('cited-gone', { path })) }

  const changed = { why: because('needs_revalidation', reason('cited-changed', { place })) }
  const unchanged = { why: because('applicable', reason('cited-unchanged', { place })) }
  if (typeof metadata.file !== 'object') return hashOfLines(lines) === contentHash ? unchanged : changed
  const first = findLines(lines, metadata.file, contentHash ?? '')
  if (first === undefined) return changed
  if (first === metadata.file.first) return unchanged
  const movedTo = describeLines(first, metadata.file.count)
  return { why: because('applicable', reason('cited-moved', { place, lines: movedTo })), movedTo }
}

/** Whether one piece of evidence still stands. Undefined for a kind that cannot change. */
export async function sourceNow(
  environment: Environment,
  cited: Cited,
  { evidence, elsewhere }: Dossier,
): Promise<SourceNow | undefined> {
  const { source } = cited
  const outcome = divergingRun(cited, evidence)?.source.metadata.run?.outcome
  if (outcome)
    return {
      why: because('needs_revalidation', reason('cited-check-diverged', { command: source.sourceRef, outcome })),
    }
  return source.metadata.file && fileNow(environment, source, elsewhere.get(source.id))
}

export const isStale = (
  now: SourceNow | undefined,
): now is SourceNow & { why: { applicability: 'needs_revalidation' } } =>
  now?.why.applicability === 'needs_revalidation'

export async function reasonsFor(environment: Environment, dossier: Dossier): Promise<ApplicabilityReason[]> {
  const { match, revalidate_on: triggers, stamps, context: _background, ...unsupported } = dossier.finding.scope
  const grounds = groundsOf(dossier.finding, dossier.evidence)
  const reasons = await Promise.all([
    ...Object.entries(match).map(([key, value]) => matchReason(environment, key, value)),
    ...triggers.map((trigger) => triggerReason(environment, trigger, stamps?.[trigger])),
    ...grounds.map(async (cited) => (await sourceNow(environment, cited, dossier))?.why),
    ...Object.keys(unsupported).map((key) => because('unknown', reason('scope-not-understood', { key }))),
  ])
  return reasons.filter((each) => each !== undefined)
}
