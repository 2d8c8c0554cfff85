// Changes of what the evidence says about a finding.
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { epistemicStateSchema, type Cited, type EpistemicState, type Finding } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import {
  optionalReasonSchema,
  pointersSchema,
  reasonSchema,
  type PointerRequest,
} from '../../domain/findings/requests.ts'
import { isLocatedSupport, objectionTo, wasRefutedSinceSupport } from '../../domain/findings/states.ts'
import { shortId } from '../../domain/ids.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { eventsOf, evidenceOf } from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller } from './caller.ts'
import { Environment } from './environment.ts'
import { change, cite, link, summaryOf, type Book } from '../finding-journal/journal.ts'
import { locate } from './locate.ts'
import { lookUpCurrent } from './look-up.ts'
import { raiseToRule } from './standing-rules.ts'
import { noteOnTask, timeInTurn } from './tasks.ts'
import { detailOf, type FindingDetail } from './views.ts'

export interface Grounds {
  reason?: string
  evidence?: PointerRequest[]
}

export async function addEvidence(caller: Caller, id: string, request: Grounds): Promise<FindingDetail> {
  const why = parseInput(optionalReasonSchema, request.reason, 'reason')
  const pointers = parseInput(pointersSchema, request.evidence, 'evidence')
  if (pointers.length === 0)
    throw new LedgerError(
      'invalid-input',
      'evidence: give at least one file, command, commit or statement of the user.',
    )
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const evidence = await locate(visit, environment, pointers)
  const rule = await visit.write((book, { sidecar }) => {
    const finding = cite(book, lookUpCurrent(book, id), evidence, why)
    const raised = raiseToRule(book, visit, finding, evidence)
    if (raised) noteOnTask(sidecar, visit.place.sessionId, 'recorded', [raised.id], timeInTurn(book.actor))
    return raised
  })
  if (rule) visit.onRule?.(rule)
  return detailOf(visit, id, environment)
}

function objectionIn(book: Book, finding: Finding, state: EpistemicState, added: readonly Cited[]): Reason | undefined {
  const objection = objectionTo(state, finding, evidenceOf(book.sql, finding.id), book.actor.type)
  if (objection || state !== 'supported' || book.actor.type === 'user' || added.some(isLocatedSupport)) return objection
  return wasRefutedSinceSupport(eventsOf(book.sql, finding.id)) ? reason('finding-was-refuted') : undefined
}

/** Evidence that is given with a refutation counts against the finding, unless it says otherwise. */
export async function assessFinding(
  caller: Caller,
  id: string,
  request: Grounds & { state: EpistemicState; reason: string },
): Promise<FindingDetail> {
  const state = parseInput(epistemicStateSchema, request.state, 'state')
  const why = parseInput(reasonSchema, request.reason, 'reason')
  const pointers = parseInput(pointersSchema, request.evidence, 'evidence')
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const evidence = await locate(
    visit,
    environment,
    pointers,
    state === 'refuted' || state === 'contested' ? 'contradicts' : 'supports',
  )
  await visit.write((book) => {
    const finding = lookUpCurrent(book, id)
    const added = link(book, finding.id, evidence)
    const objection = objectionIn(book, finding, state, added)
    if (objection)
      throw refusal(reason('finding-stays', { id: shortId(finding.id), state: finding.epistemicState, why: objection }))
    const eventType = state === 'refuted' ? 'refuted' : 'assessed'
    change(book, finding, { epistemicState: state }, eventType, why, summaryOf(added))
  })
  return detailOf(visit, id, environment)
}

export const refuteFinding = (
  caller: Caller,
  id: string,
  request: Grounds & { reason: string },
): Promise<FindingDetail> => assessFinding(caller, id, { ...request, state: 'refuted' })

/** Settles a conflict in the finding's favour. Where nothing that was located supports it, the person's reason does. */
export async function upholdFinding(
  caller: Caller,
  id: string,
  { reason: why, evidence = [] }: Grounds & { reason: string },
): Promise<FindingDetail> {
  personOnly(caller, 'uphold a finding')
  const visit = await enter(caller)
  const cited = await visit.read((book) => evidenceOf(book.sql, lookUpCurrent(book, id).id))
  const hasSupport = evidence.length > 0 || cited.some(isLocatedSupport)
  const grounds: PointerRequest[] = hasSupport ? evidence : [{ kind: 'user', ref: why }]
  return assessFinding(caller, id, { state: 'supported', reason: why, evidence: grounds })
}
