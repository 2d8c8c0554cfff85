import { LedgerError, parseInput } from '../../domain/errors.ts'
import { randomId, type Cited, type Finding, type Scope } from '../../domain/findings/records.ts'
import { draftSchema, reasonSchema, type Draft, type DraftRequest } from '../../domain/findings/requests.ts'
import { isLocatedSupport, stateAfter } from '../../domain/findings/states.ts'
import { shortId } from '../../domain/ids.ts'
import { duplicatesOf, indexFinding } from '../../persistence/findings/catalogue.ts'
import { findings } from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { cite, link, logEvent, summaryOf, type Book } from './journal.ts'
import { locate } from './locate.ts'
import { lookUp, lookUpCurrent } from './look-up.ts'
import { neighboursOf } from './rank.ts'
import { addRelation } from './relate.ts'
import { noteOnTask } from './tasks.ts'
import { detailOf, type FindingDetail } from './views.ts'

export interface Recorded {
  finding: FindingDetail
  /** The ledger had this claim already. `finding` is that one, with any new evidence added. */
  duplicate: boolean
  /** Current findings that say nearly the same: the new one may be their correction. */
  similar: Pick<Finding, 'id' | 'statement'>[]
}

/** Stores a finding with its evidence and its first event. */
export function createFinding(
  book: Book,
  draft: Omit<Draft, 'evidence' | 'scope'>,
  scope: Scope,
  evidence: readonly Cited[],
  projectId: string | null,
  reason?: string,
): Finding {
  const { sql, actor, now } = book
  const finding: Finding = {
    id: randomId('finding'),
    projectId,
    claimKind: draft.claimKind,
    statement: draft.statement,
    details: draft.details ?? null,
    epistemicState: stateAfter('unassessed', evidence),
    lifecycleState: 'current',
    scope,
    tags: draft.tags ?? [],
    retrievalPolicy: draft.retrievalPolicy ?? 'relevant',
    createdSessionId: actor.sessionId ?? null,
    createdSeq: actor.seq ?? null,
    createdAt: now,
    updatedAt: now,
    lastValidatedAt: evidence.some(isLocatedSupport) ? now : null,
  }
  findings.insert(sql, finding)
  indexFinding(sql, finding)
  const { epistemicState, lifecycleState } = finding
  logEvent(book, finding.id, 'created', reason, {
    after: { epistemicState, lifecycleState, ...summaryOf(link(book, finding.id, evidence)) },
  })
  return finding
}

async function scopeOf(
  environment: Environment,
  { match = {}, context, revalidate_on = [] }: Draft['scope'] = {},
): Promise<Scope> {
  const [branch, commit] = await Promise.all([
    environment.value({ kind: 'branch' }),
    environment.value({ kind: 'commit' }),
  ])
  const here = { ...(branch && { branch }), ...(commit && { commit: commit.slice(0, 12) }) }
  return { match, context: { ...here, ...context }, revalidate_on, stamps: await environment.stamps(revalidate_on) }
}

async function store(visit: Visit, draft: Draft, replaced?: { id: string; reason: string }): Promise<Recorded> {
  const environment = new Environment(visit)
  const scope = await scopeOf(environment, draft.scope)
  const evidence = await locate(visit, environment, draft.evidence)
  const stored = await visit.write((book, { sidecar }) => {
    const old = replaced && lookUpCurrent(book, replaced.id)
    const projectId = old ? old.projectId : book.projectId
    const twins = duplicatesOf(book.sql, projectId, { ...draft, scope })
    const twin = twins.find(({ lifecycleState }) => lifecycleState === 'current')
    if (twin && twin.id === old?.id)
      throw new LedgerError(
        'invalid-input',
        `that is what ${shortId(twin.id)} says already. To confirm it, revalidate it.`,
      )
    // What was withdrawn does not come back because an agent says it again.
    const withdrawn =
      !twin && !old && book.actor.type !== 'user' && twins.find(({ lifecycleState }) => lifecycleState === 'withdrawn')
    if (withdrawn) return { id: withdrawn.id, duplicate: true, similar: [] }

    const mayChange = twin?.projectId !== null || book.actor.type === 'user'
    const finding = twin
      ? cite(book, twin, mayChange ? evidence : [], 'recorded again')
      : createFinding(book, draft, scope, evidence, projectId)
    if (old) addRelation(book, finding, 'supersedes', old, replaced.reason)
    noteOnTask(sidecar, visit.place.sessionId, 'recorded', [finding.id])
    return {
      id: finding.id,
      duplicate: twin !== undefined,
      similar: twin ? [] : neighboursOf(book, finding).map(({ id, statement }) => ({ id, statement })),
    }
  })
  return {
    finding: await detailOf(visit, stored.id, environment),
    duplicate: stored.duplicate,
    similar: stored.similar,
  }
}

function draftOf(caller: Caller, request: unknown): Draft {
  const draft = parseInput(draftSchema, request, 'the finding')
  if (draft.retrievalPolicy === 'always') personOnly(caller, 'have a finding recalled always')
  return draft
}

export async function recordFinding(caller: Caller, request: DraftRequest): Promise<Recorded> {
  const draft = draftOf(caller, request)
  return store(await enter(caller), draft)
}

/** Records a correction and retires the old finding, in one transaction. Kind, scope, tags and policy carry over unless given. */
export async function supersedeFinding(
  caller: Caller,
  id: string,
  { reason: why, ...request }: Partial<DraftRequest> & { reason: string },
): Promise<Recorded> {
  const reason = parseInput(reasonSchema, why, 'reason')
  const visit = await enter(caller)
  const {
    claimKind,
    scope: { match, revalidate_on },
    tags,
    retrievalPolicy,
    id: old,
  } = await visit.read((book) => lookUp(book, id))
  const policy = retrievalPolicy === 'always' && caller.actor.type !== 'user' ? 'relevant' : retrievalPolicy
  const draft = draftOf(caller, {
    ...request,
    claimKind: request.claimKind ?? claimKind,
    tags: request.tags ?? tags,
    retrievalPolicy: request.retrievalPolicy ?? policy,
    scope: {
      ...request.scope,
      match: request.scope?.match ?? match,
      revalidate_on: request.scope?.revalidate_on ?? revalidate_on,
    },
  })
  return store(visit, draft, { id: old, reason })
}
