// Findings as plain data, for the commands, the tools, the web UI and other plugins.
import type { Cited, DocLink, Finding, FindingEvent, Relation, Scope, Source } from '../../domain/findings/records.ts'
import { applicabilityOf, type Applicability, type Reason } from '../../domain/findings/scope.ts'
import { docLinksOf, eventsOf, findingById, relationsOf } from '../../persistence/findings/tables.ts'
import { dossierOf, reasonsFor, type Dossier } from './applicability.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import type { Book } from './journal.ts'
import { isVisible, lookUp } from './look-up.ts'

export interface FindingView extends Pick<
  Finding,
  'id' | 'statement' | 'claimKind' | 'epistemicState' | 'lifecycleState' | 'retrievalPolicy' | 'tags' | 'updatedAt'
> {
  applicability: Applicability
  /** Each condition and each piece of evidence that was checked. None means that it holds in the whole project. */
  reasons: Reason[]
  global: boolean
}

export interface EvidenceView
  extends
    Pick<Cited, 'relation' | 'method' | 'createdAt'>,
    Pick<Source, 'id' | 'sourceKind' | 'sourceRef' | 'locator' | 'revision' | 'excerpt'> {
  note: string | null
  /** False where it is only the word of whoever cited it; `problem` says why. */
  located: boolean
  problem: string | null
}

export interface RelationView
  extends Pick<Relation, 'relation' | 'reason' | 'createdAt'>, Pick<Finding, 'id' | 'statement'> {
  /** `out`: this finding supersedes (derives from, …) the other. `in`: the other way round. */
  direction: 'out' | 'in'
}

export interface FindingDetail extends FindingView, Pick<Finding, 'details' | 'createdAt' | 'lastValidatedAt'> {
  scope: Pick<Scope, 'match' | 'context' | 'revalidate_on'>
  evidence: EvidenceView[]
  relations: RelationView[]
  links: Omit<DocLink, 'findingId'>[]
  /** Oldest first. */
  history: Omit<FindingEvent, 'findingId'>[]
}

export async function viewOf(environment: Environment, dossier: Dossier): Promise<FindingView> {
  const { id, statement, claimKind, epistemicState, lifecycleState, retrievalPolicy, tags, updatedAt, projectId } =
    dossier.finding
  const reasons = await reasonsFor(environment, dossier)
  return {
    id,
    statement,
    claimKind,
    epistemicState,
    lifecycleState,
    applicability: applicabilityOf(reasons),
    reasons,
    retrievalPolicy,
    tags,
    global: projectId === null,
    updatedAt,
  }
}

function evidenceView({ relation, method, rationale, createdAt, source }: Cited): EvidenceView {
  const {
    id,
    sourceKind,
    sourceRef,
    locator,
    revision,
    excerpt,
    metadata: { located = false, problem = null },
  } = source
  return {
    id,
    relation,
    method,
    sourceKind,
    sourceRef,
    locator,
    revision,
    excerpt,
    note: rationale,
    located,
    problem,
    createdAt,
  }
}

function relationViews(book: Book, id: string): RelationView[] {
  return relationsOf(book.sql, id).flatMap(({ fromFindingId, toFindingId, relation, reason, createdAt }) => {
    const direction = fromFindingId === id ? 'out' : 'in'
    const other = findingById(book.sql, direction === 'out' ? toFindingId : fromFindingId)
    return isVisible(book, other)
      ? { relation, direction, id: other.id, statement: other.statement, reason, createdAt }
      : []
  })
}

export const withoutOwner = <Row extends { findingId: string }>({
  findingId: _owner,
  ...rest
}: Row): Omit<Row, 'findingId'> => rest

export async function detailOf(
  visit: Visit,
  typed: string,
  environment: Environment = new Environment(visit),
): Promise<FindingDetail> {
  const { dossier, ...rest } = await visit.read((book) => {
    const finding = lookUp(book, typed)
    const links = docLinksOf(book.sql, finding.id).map(withoutOwner)
    return {
      dossier: dossierOf(book, finding),
      relations: relationViews(book, finding.id),
      links,
      history: eventsOf(book.sql, finding.id).map(withoutOwner),
    }
  })
  const {
    details,
    createdAt,
    lastValidatedAt,
    scope: { match, context, revalidate_on },
  } = dossier.finding
  const view = await viewOf(environment, dossier)
  return {
    ...view,
    details,
    scope: { match, context, revalidate_on },
    createdAt,
    lastValidatedAt,
    evidence: dossier.evidence.map(evidenceView),
    ...rest,
  }
}

export const getFinding = async (caller: Caller, id: string): Promise<FindingDetail> =>
  detailOf(await enter(caller), id)
