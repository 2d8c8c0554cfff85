// Records a correction and retires the old finding. What still applies of the old one is offered to the new.
import { parseInput } from '../../domain/errors.ts'
import type { Finding } from '../../domain/findings/records.ts'
import { reasonSchema, type FindingRequest } from '../../domain/findings/requests.ts'
import { claimOf, sharedWeight, weightOfClaim } from '../../domain/findings/rewordings.ts'
import { dossierOf, type Dossier } from './applicability.ts'
import { enter, type Caller } from './caller.ts'
import { Environment } from './environment.ts'
import { lookUp } from './look-up.ts'
import { newFindingOf, storeFinding, type Recorded } from './record.ts'
import { evidenceViews, type EvidenceView } from './views.ts'

export interface Inheritance {
  /** The old details, unless they speak of what the correction drops. */
  details: string | null
  tags: string[]
  /** The old support that stands as it was cited, and does not show what the correction drops. */
  evidence: EvidenceView[]
}

export interface Superseded extends Recorded {
  /** What still applies, and was not taken. */
  offered: EvidenceView[]
  keptDetails: boolean
}

/** With less of the old claim left in the new, it is another explanation, and the old details were for the old one. */
const LEAST_KEPT = 0.5

async function inheritanceOf(environment: Environment, dossier: Dossier, correction: string): Promise<Inheritance> {
  const { statement, details, tags } = dossier.finding
  const [before, after] = [claimOf(statement), claimOf(correction)]
  const dropped = [...before.weights].filter(([word, weight]) => weight === 1 && !after.weights.has(word))
  const showsDropped = (text: string | null): boolean => {
    const { weights } = claimOf((text ?? '').replaceAll(/(?<=\p{L})[:=/](?=\w)/gu, ' '))
    return dropped.some(([word]) => weights.has(word))
  }
  const isSameSubject = sharedWeight(before, after) >= LEAST_KEPT * weightOfClaim(before)
  const evidence = (await evidenceViews(environment, dossier)).filter(
    ({ relation, located, stale, excerpt }) => relation === 'supports' && located && !stale && !showsDropped(excerpt),
  )
  return { details: isSameSubject && !showsDropped(details) ? details : null, tags, evidence }
}

/** What a correction with this statement could take over, for a form to show before it is sent. */
export async function previewInheritance(caller: Caller, id: string, correction: string): Promise<Inheritance> {
  const visit = await enter(caller)
  const dossier = await visit.read((book) => dossierOf(book, lookUp(book, id)))
  return inheritanceOf(new Environment(visit), dossier, correction)
}

function carriedOver(old: Finding, request: Partial<FindingRequest>, caller: Caller): object {
  const policy = old.retrievalPolicy === 'always' && caller.actor.type !== 'user' ? 'relevant' : old.retrievalPolicy
  return {
    claimKind: request.claimKind ?? old.claimKind,
    tags: request.tags ?? old.tags,
    retrievalPolicy: request.retrievalPolicy ?? policy,
    scope: {
      ...request.scope,
      match: request.scope?.match ?? old.scope.match,
      revalidate_on: request.scope?.revalidate_on ?? old.scope.revalidate_on,
    },
  }
}

/** One transaction. Kind, scope, tags, policy and details that still apply carry over unless given; evidence only with `keepEvidence`. */
export async function supersedeFinding(
  caller: Caller,
  id: string,
  { reason: why, keepEvidence, ...request }: Partial<FindingRequest> & { reason: string; keepEvidence?: boolean },
): Promise<Superseded> {
  const reason = parseInput(reasonSchema, why, 'reason')
  const visit = await enter(caller)
  const dossier = await visit.read((book) => dossierOf(book, lookUp(book, id)))
  const given = newFindingOf(caller, { ...request, ...carriedOver(dossier.finding, request, caller) })
  const inherited = await inheritanceOf(new Environment(visit), dossier, given.statement)
  const details = request.details === undefined ? (inherited.details ?? undefined) : given.details
  const applies = new Set(inherited.evidence.map((view) => view.id))
  const kept = dossier.evidence.filter(
    ({ relation, source }) => keepEvidence && relation === 'supports' && applies.has(source.id),
  )

  const recorded = await storeFinding(
    visit,
    { ...given, details },
    {
      replaced: { id: dossier.finding.id, reason, kept },
      choosesPolicy: request.retrievalPolicy !== undefined,
    },
  )
  const cited = new Set(recorded.finding.evidence.map((view) => view.id))
  return {
    ...recorded,
    offered: inherited.evidence.filter((view) => !cited.has(view.id)),
    keptDetails: !recorded.duplicate && request.details === undefined && details !== undefined,
  }
}
