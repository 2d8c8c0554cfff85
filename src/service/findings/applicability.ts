// Whether a finding holds here and now. It is computed when asked for, and never stored.
import { existsSync } from 'node:fs'
import { describeLines, findLines, hashOfLines } from '../../domain/findings/cited-lines.ts'
import type { Cited, Finding } from '../../domain/findings/records.ts'
import { describeCondition, fits, holds, subjectOf, type Reason } from '../../domain/findings/scope.ts'
import { divergingRun, groundsOf } from '../../domain/findings/states.ts'
import { rootHintOf } from '../../persistence/findings/projects.ts'
import { evidenceOf } from '../../persistence/findings/tables.ts'
import type { Environment } from './environment.ts'
import type { Book } from './journal.ts'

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

async function matchReason(environment: Environment, key: string, value: string): Promise<Reason> {
  const subject = subjectOf(key)
  const actual = subject && subject.kind !== 'file' ? await environment.value(subject) : undefined
  const result =
    subject &&
    (await holds(value, (wanted) =>
      subject.kind === 'file'
        ? environment.exists(wanted)
        : actual === undefined
          ? undefined
          : fits(subject, wanted, actual),
    ))
  const condition = describeCondition(key, value)
  const here = actual === undefined ? '' : ` (here: ${actual})`
  if (result === undefined) return { applicability: 'unknown', text: `${condition} cannot be checked${here}` }
  return result
    ? { applicability: 'applicable', text: `${condition} holds${here}` }
    : { applicability: 'incompatible', text: `${condition} does not hold${here}` }
}

async function triggerReason(environment: Environment, trigger: string, then: string | undefined): Promise<Reason> {
  const now = then === undefined ? undefined : await environment.stamp(trigger)
  if (now === undefined) return { applicability: 'unknown', text: `${trigger} cannot be checked` }
  const what = trigger.replace('_', ' ')
  return now === then
    ? { applicability: 'applicable', text: `no ${what} since it was validated` }
    : { applicability: 'needs_revalidation', text: `there was a ${what} since it was validated` }
}

/** Whether one piece of evidence still stands. Undefined for a kind that cannot change. */
export async function groundReason(
  environment: Environment,
  cited: Cited,
  { evidence, elsewhere }: Dossier,
): Promise<Reason | undefined> {
  const {
    id,
    sourceRef,
    locator,
    contentHash,
    metadata: { file },
  } = cited.source
  const later = divergingRun(cited, evidence)?.source.metadata.run
  if (later)
    return {
      applicability: 'needs_revalidation',
      text: `the cited check ${sourceRef} has since ${later.outcome}ed on other code`,
    }
  if (!file) return undefined

  const place = locator ? `${sourceRef}:${locator}` : sourceRef
  const root = elsewhere.get(id)
  if (root !== undefined && !existsSync(root))
    return { applicability: 'unknown', text: `${place} is in another project, which is not here` }
  const lines = await environment.lines(sourceRef, root)
  if (!lines) return { applicability: 'needs_revalidation', text: `${sourceRef} is gone or unreadable` }
  const first =
    file === 'whole' ? (hashOfLines(lines) === contentHash ? 1 : undefined) : findLines(lines, file, contentHash ?? '')
  if (first === undefined) return { applicability: 'needs_revalidation', text: `${place} has changed` }
  const moved = file !== 'whole' && first !== file.first
  return {
    applicability: 'applicable',
    text: moved ? `${place} only moved, to ${describeLines(first, file.count)}` : `${place} is unchanged`,
  }
}

export async function reasonsFor(environment: Environment, dossier: Dossier): Promise<Reason[]> {
  const { match, revalidate_on: triggers, stamps, context: _background, ...unsupported } = dossier.finding.scope
  const reasons = await Promise.all([
    ...Object.entries(match).map(([key, value]) => matchReason(environment, key, value)),
    ...triggers.map((trigger) => triggerReason(environment, trigger, stamps?.[trigger])),
    ...groundsOf(dossier.finding, dossier.evidence).map((cited) => groundReason(environment, cited, dossier)),
    ...Object.keys(unsupported).map((key): Reason => ({
      applicability: 'unknown',
      text: `the scope's "${key}" is not understood`,
    })),
  ])
  return reasons.filter((reason) => reason !== undefined)
}
