// Changes of what the evidence says about a finding.
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { epistemicStateSchema, type Cited, type EpistemicState } from '../../domain/findings/records.ts'
import {
  optionalReasonSchema,
  pointersSchema,
  reasonSchema,
  type Pointer,
  type PointerRequest,
} from '../../domain/findings/requests.ts'
import {
  groundsOf,
  isLocatedSupport,
  objectionTo,
  stateAfter,
  wasRefutedSinceSupport,
} from '../../domain/findings/states.ts'
import { shortId } from '../../domain/ids.ts'
import { listed } from '../../domain/wording.ts'
import { demoteCitation, eventsOf, evidenceOf } from '../../persistence/findings/tables.ts'
import { dossierOf, groundReason } from './applicability.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { change, cite, link, summaryOf } from './journal.ts'
import { locate } from './locate.ts'
import { lookUpCurrent } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

export interface Grounds {
  reason?: string
  evidence?: PointerRequest[]
}

export async function addEvidence(caller: Caller, id: string, request: Grounds): Promise<FindingDetail> {
  const reason = parseInput(optionalReasonSchema, request.reason, 'reason')
  const pointers = parseInput(pointersSchema, request.evidence, 'evidence')
  if (pointers.length === 0)
    throw new LedgerError(
      'invalid-input',
      'evidence: give at least one file, command, commit or statement of the user.',
    )
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const evidence = await locate(visit, environment, pointers)
  await visit.write((book) => cite(book, lookUpCurrent(book, id), evidence, reason))
  return detailOf(visit, id, environment)
}

/** Evidence that is given with a refutation counts against the finding, unless it says otherwise. */
export async function assessFinding(
  caller: Caller,
  id: string,
  request: Grounds & { state: EpistemicState; reason: string },
): Promise<FindingDetail> {
  const state = parseInput(epistemicStateSchema, request.state, 'state')
  const reason = parseInput(reasonSchema, request.reason, 'reason')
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
    const objection = objectionTo(state, finding, evidenceOf(book.sql, finding.id), book.actor.type)
    if (objection)
      throw new LedgerError('invalid-input', `${shortId(finding.id)} stays ${finding.epistemicState}: ${objection}.`)
    if (
      state === 'supported' &&
      book.actor.type !== 'user' &&
      !added.some(isLocatedSupport) &&
      wasRefutedSinceSupport(eventsOf(book.sql, finding.id))
    ) {
      throw new LedgerError(
        'invalid-input',
        `${shortId(finding.id)} stays ${finding.epistemicState}: it was refuted, so cite new supporting evidence that the ledger can locate.`,
      )
    }
    change(
      book,
      finding,
      { epistemicState: state },
      state === 'refuted' ? 'refuted' : 'assessed',
      reason,
      summaryOf(added),
    )
  })
  return detailOf(visit, id, environment)
}

export const refuteFinding = (
  caller: Caller,
  id: string,
  request: Grounds & { reason: string },
): Promise<FindingDetail> => assessFinding(caller, id, { ...request, state: 'refuted' })

/** The same lines as they are now, for a person who vouches for them. */
async function citedAgain(visit: Visit, environment: Environment, { source, relation }: Cited): Promise<Cited[]> {
  if (!source.metadata.file) return []
  const pointer = {
    kind: source.sourceKind,
    ref: `${visit.project.root}/${source.sourceRef}${source.locator ? `:${source.locator}` : ''}`,
  } as Pointer
  return locate(visit, environment, [pointer], relation).catch(() => [])
}

/** Says that a finding still holds as things are now. Evidence that has gone stale is kept as background. */
export async function revalidateFinding(caller: Caller, id: string, request: Grounds = {}): Promise<FindingDetail> {
  const reason = parseInput(optionalReasonSchema, request.reason, 'reason')
  const pointers = parseInput(pointersSchema, request.evidence, 'evidence')
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const dossier = await visit.read((book) => dossierOf(book, lookUpCurrent(book, id)))
  const refuted = dossier.finding.epistemicState === 'refuted'
  const fresh = await locate(visit, environment, pointers, refuted ? 'contradicts' : 'supports')

  const stale: (Cited & { why: string })[] = []
  for (const cited of groundsOf(dossier.finding, dossier.evidence)) {
    const standing = await groundReason(environment, cited, dossier)
    if (standing?.applicability === 'needs_revalidation') stale.push({ ...cited, why: standing.text })
  }
  // The run that flipped does not renew the one that it opposes, and neither does the stale source itself.
  const isRenewal = ({
    source: {
      id: sourceId,
      metadata: { run },
    },
  }: Cited): boolean =>
    !stale.some(
      ({ source }) =>
        source.id === sourceId ||
        (run && run.check === source.metadata.run?.check && run.outcome !== source.metadata.run.outcome),
    )
  if (stale.length > 0 && !groundsOf(dossier.finding, fresh).some(isRenewal)) {
    if (caller.actor.type !== 'user') {
      throw new LedgerError(
        'invalid-input',
        `${listed(stale.map(({ why }) => why))}. Cite evidence that shows it still holds, or supersede or refute it.`,
      )
    }
    for (const cited of stale)
      if (!dossier.elsewhere.has(cited.source.id)) fresh.push(...(await citedAgain(visit, environment, cited)))
  }

  const stamps = await environment.stamps(dossier.finding.scope.revalidate_on)
  await visit.write((book) => {
    const finding = lookUpCurrent(book, id)
    for (const cited of stale) demoteCitation(book.sql, finding.id, cited)
    const added = link(book, finding.id, fresh)
    const state = stateAfter(finding.epistemicState, added)
    const epistemicState =
      state === 'supported' && !evidenceOf(book.sql, finding.id).some(isLocatedSupport) ? 'provisional' : state
    const also = { ...summaryOf(added), outdated: stale.map(({ source }) => source.id) }
    change(
      book,
      finding,
      { epistemicState, lastValidatedAt: book.now, ...(stamps && { scope: { ...finding.scope, stamps } }) },
      'revalidated',
      reason,
      also,
    )
  })
  return detailOf(visit, id, environment)
}
