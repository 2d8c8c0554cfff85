import { LedgerError, parseInput } from '../../domain/errors.ts'
import { relationKindSchema, type Finding, type Relation } from '../../domain/findings/records.ts'
import { optionalReasonSchema, reasonSchema } from '../../domain/findings/requests.ts'
import { textOf, type Wording } from '../../domain/findings/wording.ts'
import { shortId } from '../../domain/ids.ts'
import { leadsTo, relations } from '../../persistence/findings/tables.ts'
import { enter, type Caller } from './caller.ts'
import { change, logEvent, type Book } from '../finding-journal/journal.ts'
import { lookUpCurrent, lookUpToChange } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

const DIRECTED: readonly Relation['relation'][] = ['supersedes', 'derived_from', 'duplicate_of']

/** Writes the relation, an event at both ends, and what follows for the lifecycle. A contradiction decides nothing. */
export function addRelation(
  book: Book,
  from: Finding,
  relation: Relation['relation'],
  to: Finding,
  reason: Wording | undefined,
): void {
  const refuse = (cause: string): LedgerError =>
    new LedgerError('invalid-input', `${shortId(from.id)} ${relation} ${shortId(to.id)}: ${cause}.`)
  if (from.id === to.id) throw refuse('a finding has no relation to itself')
  if (DIRECTED.includes(relation) && leadsTo(book.sql, to.id, relation, from.id))
    throw refuse('that would close a cycle')
  if (relation === 'supersedes') {
    lookUpCurrent(book, from.id)
    if (to.projectId === null && from.projectId !== null)
      throw refuse('only a global finding can supersede a global one')
  }
  if (relation === 'duplicate_of') lookUpCurrent(book, to.id)
  if (
    !relations.insert(book.sql, {
      fromFindingId: from.id,
      relation,
      toFindingId: to.id,
      reason: reason === undefined ? null : textOf(reason),
      createdAt: book.now,
    })
  )
    return

  const [outward, inward] = [
    { relation, to: to.id },
    { relation, from: from.id },
  ]
  if (relation === 'duplicate_of' && from.lifecycleState === 'current')
    change(book, from, { lifecycleState: 'archived' }, 'related', reason, outward)
  else logEvent(book, from.id, 'related', reason, { after: outward })
  if (relation === 'supersedes') change(book, to, { lifecycleState: 'superseded' }, 'superseded', reason, inward)
  else logEvent(book, to.id, 'related', reason, { after: inward })
}

export interface RelationRequest {
  relation: Relation['relation']
  to: string
  /** Needed for `supersedes`. */
  reason?: string
}

export async function relateFindings(caller: Caller, id: string, request: RelationRequest): Promise<FindingDetail> {
  const relation = parseInput(relationKindSchema, request.relation, 'relation')
  const reason = parseInput(relation === 'supersedes' ? reasonSchema : optionalReasonSchema, request.reason, 'reason')
  const visit = await enter(caller)
  await visit.write((book) =>
    addRelation(book, lookUpToChange(book, id), relation, lookUpToChange(book, request.to), reason),
  )
  return detailOf(visit, id)
}
