import { parseInput } from '../../domain/errors.ts'
import { randomId, type Cited, type Finding, type Scope } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import { newFindingSchema, type FindingRequest, type NewFinding } from '../../domain/findings/requests.ts'
import { isLocatedSupport, stateAfter } from '../../domain/findings/states.ts'
import { shortId } from '../../domain/ids.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { duplicatesOf, indexFinding } from '../../persistence/findings/catalogue.ts'
import { findings } from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { cite, link, logEvent, summaryOf, type Book } from '../finding-journal/journal.ts'
import { locate } from './locate.ts'
import { lookUpCurrent } from './look-up.ts'
import { neighboursOf } from './rank.ts'
import { addRelation } from './relate.ts'
import { raiseToRule } from './standing-rules.ts'
import { noteOnTask, timeInTurn } from './tasks.ts'
import { detailOf, type FindingDetail } from './views.ts'

export interface Recorded {
  finding: FindingDetail
  /** The ledger had this claim already. `finding` is that one, with any new evidence added. */
  duplicate: boolean
  /** Current findings that say nearly the same: the new one may be their correction. */
  similar: Pick<Finding, 'id' | 'statement'>[]
  /** It has just become a standing rule, which the person should be told. */
  madeRule: boolean
}

/** Stores a finding with its evidence and its first event. */
export function createFinding(
  book: Book,
  claim: Omit<NewFinding, 'evidence' | 'scope'>,
  scope: Scope,
  evidence: readonly Cited[],
  projectId: string | null,
  why?: Reason,
): Finding {
  const { sql, actor, now } = book
  const finding: Finding = {
    id: randomId('finding'),
    projectId,
    claimKind: claim.claimKind,
    statement: claim.statement,
    details: claim.details ?? null,
    epistemicState: stateAfter('unassessed', evidence),
    lifecycleState: 'current',
    scope,
    tags: claim.tags ?? [],
    retrievalPolicy: claim.retrievalPolicy ?? 'relevant',
    createdSessionId: actor.sessionId ?? null,
    createdSeq: actor.seq ?? null,
    createdAt: now,
    updatedAt: now,
    lastValidatedAt: evidence.some(isLocatedSupport) ? now : null,
  }
  findings.insert(sql, finding)
  indexFinding(sql, finding)
  const { epistemicState, lifecycleState } = finding
  logEvent(book, finding.id, 'created', why, {
    after: { epistemicState, lifecycleState, ...summaryOf(link(book, finding.id, evidence)) },
  })
  return finding
}

async function scopeOf(
  environment: Environment,
  { match = {}, context, revalidate_on = [] }: NewFinding['scope'] = {},
): Promise<Scope> {
  const [branch, commit] = await Promise.all([
    environment.value({ kind: 'branch' }),
    environment.value({ kind: 'commit' }),
  ])
  const here = { ...(branch && { branch }), ...(commit && { commit: commit.slice(0, 12) }) }
  return { match, context: { ...here, ...context }, revalidate_on, stamps: await environment.stamps(revalidate_on) }
}

interface Circumstances {
  /** The finding that this one corrects, and the evidence that it takes over. */
  replaced?: { id: string; reason: string; kept: readonly Cited[] }
  /** The request names a policy, so the ledger does not choose one. */
  choosesPolicy: boolean
}

/** The finding that says this already. What was withdrawn does not come back because an agent says it again. */
function twinOf(book: Book, claim: Parameters<typeof duplicatesOf>[2], old: Finding | undefined): Finding | undefined {
  const twins = duplicatesOf(book.sql, old ? old.projectId : book.projectId, claim)
  const current = twins.find(({ lifecycleState }) => lifecycleState === 'current')
  if (current && current.id === old?.id) throw refusal(reason('finding-unchanged', { id: shortId(current.id) }))
  if (current || old || book.actor.type === 'user') return current
  return twins.find(({ lifecycleState }) => lifecycleState === 'withdrawn')
}

export async function storeFinding(
  visit: Visit,
  given: NewFinding,
  { replaced, choosesPolicy }: Circumstances,
): Promise<Recorded> {
  const environment = new Environment(visit)
  const scope = await scopeOf(environment, given.scope)
  const fresh = await locate(visit, environment, given.evidence)
  const evidence = [...(replaced?.kept ?? []), ...fresh]
  const { id, rule, ...outcome } = await visit.write((book, { sidecar }) => {
    const old = replaced && lookUpCurrent(book, replaced.id)
    const twin = twinOf(book, { ...given, scope }, old)
    if (twin?.lifecycleState === 'withdrawn') return { id: twin.id, duplicate: true, similar: [] }

    const mayChange = twin?.projectId !== null || book.actor.type === 'user'
    const finding = twin
      ? cite(book, twin, mayChange ? evidence : [], reason('finding-repeated'))
      : createFinding(book, given, scope, evidence, old ? old.projectId : book.projectId)
    if (old) addRelation(book, finding, 'supersedes', old, replaced.reason)
    noteOnTask(sidecar, visit.place.sessionId, 'recorded', [finding.id], timeInTurn(book.actor))
    return {
      id: finding.id,
      duplicate: twin !== undefined,
      similar: twin ? [] : neighboursOf(book, finding).map((other) => ({ id: other.id, statement: other.statement })),
      rule: choosesPolicy ? undefined : raiseToRule(book, visit, finding, fresh),
    }
  })
  if (rule) visit.onRule?.(rule)
  return { finding: await detailOf(visit, id, environment), ...outcome, madeRule: rule !== undefined }
}

export function newFindingOf(caller: Caller, request: unknown): NewFinding {
  const given = parseInput(newFindingSchema, request, 'the finding')
  if (given.retrievalPolicy === 'always') personOnly(caller, 'have a finding recalled always')
  return given
}

export async function recordFinding(caller: Caller, request: FindingRequest): Promise<Recorded> {
  const given = newFindingOf(caller, request)
  return storeFinding(await enter(caller), given, { choosesPolicy: given.retrievalPolicy !== undefined })
}
