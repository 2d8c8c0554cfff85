// Every change of a finding goes through here, so that it commits with its event.
import { randomId, type Actor, type Cited, type Finding, type FindingEvent } from '../../domain/findings/records.ts'
import { stateAfter } from '../../domain/findings/states.ts'
import { textOf, type Wording } from '../../domain/findings/wording.ts'
import { addCitation, events, findings } from '../../persistence/findings/tables.ts'
import type { Sql } from '../../persistence/sql.ts'

/** The ledger inside one transaction, as one project sees it. */
export interface Book {
  readonly sql: Sql
  readonly projectId: string
  readonly actor: Actor
  readonly now: string
}

type Summaries = Partial<Pick<FindingEvent, 'before' | 'after'>>

export function logEvent(
  { sql, actor, now }: Book,
  findingId: string,
  eventType: string,
  reason: Wording | undefined,
  { before = null, after = null }: Summaries,
): void {
  const origin = { actorType: actor.type, sessionId: actor.sessionId ?? null, seq: actor.seq ?? null }
  events.insert(sql, {
    id: randomId('event'),
    findingId,
    eventType,
    before,
    after: typeof reason === 'object' ? { ...after, reasonData: reason } : after,
    reason: reason === undefined ? null : textOf(reason),
    ...origin,
    createdAt: now,
  })
}

/** What may change. The statement, the details and the kind may not: another meaning is another finding. */
export type Patch = Partial<
  Pick<
    Finding,
    'epistemicState' | 'lifecycleState' | 'scope' | 'tags' | 'retrievalPolicy' | 'projectId' | 'lastValidatedAt'
  >
>

export function change(
  book: Book,
  finding: Finding,
  patch: Patch,
  eventType: string,
  reason: Wording | undefined,
  also: object = {},
): Finding {
  const changed = { ...finding, ...patch, updatedAt: book.now }
  findings.update(book.sql, changed)
  const before = Object.fromEntries(Object.keys(patch).map((field) => [field, finding[field as keyof Patch]]))
  logEvent(book, finding.id, eventType, reason, { before, after: { ...patch, ...also } })
  return changed
}

/** Links the evidence, and gives what was new. */
export function link({ sql, projectId }: Book, findingId: string, evidence: readonly Cited[]): Cited[] {
  return evidence.filter((cited) =>
    addCitation(sql, findingId, {
      ...cited,
      source: { ...cited.source, metadata: { projectId, ...cited.source.metadata } },
    }),
  )
}

export const summaryOf = (evidence: readonly Cited[]): { evidence: { id: string; relation: string }[] } => ({
  evidence: evidence.map(({ source, relation }) => ({ id: source.id, relation })),
})

/** Adds evidence, and moves the state as it demands. */
export function cite(book: Book, finding: Finding, evidence: readonly Cited[], reason: Wording | undefined): Finding {
  const added = link(book, finding.id, evidence)
  return added.length === 0
    ? finding
    : change(
        book,
        finding,
        { epistemicState: stateAfter(finding.epistemicState, added) },
        'evidence_added',
        reason,
        summaryOf(added),
      )
}
