// Findings as plain data, for the commands, the tools, the web UI and other plugins.
// Where the text of a field is the ledger's own, the field of the same name with `Data` has it as a reason.
import type { Cited, Finding, FindingEvent, Relation, Scope, Source } from '../../domain/findings/records.ts'
import { applicabilityOf, type Applicability, type ApplicabilityReason } from '../../domain/findings/scope.ts'
import { isStandingRule } from '../../domain/findings/standing-rules.ts'
import { dataBehind } from '../../domain/findings/wording.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { docLinksOf, eventsOf, findingById, relationsOf } from '../../persistence/findings/tables.ts'
import { dossierOf, isStale, reasonsFor, sourceNow, type Dossier, type SourceNow } from './applicability.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { describeFindings } from '../finding-journal/describe.ts'
import type { Book } from '../finding-journal/journal.ts'
import { isVisible, lookUp } from './look-up.ts'
import { linksNow, type LinkView } from './rule-status.ts'

export interface FindingView extends Pick<
  Finding,
  'id' | 'statement' | 'claimKind' | 'epistemicState' | 'lifecycleState' | 'retrievalPolicy' | 'tags' | 'updatedAt'
> {
  applicability: Applicability
  /** Each condition and each piece of evidence that was checked. None means that it holds in the whole project. */
  reasons: ApplicabilityReason[]
  global: boolean
  /** It rests on the user's own words, and is recalled with every task. */
  standingRule: boolean
  /** Only for a finding that the ledger wrote itself. */
  statementData?: Reason
}

export interface EvidenceView
  extends
    Pick<Cited, 'relation' | 'method' | 'createdAt'>,
    Pick<Source, 'id' | 'sourceKind' | 'sourceRef' | 'locator' | 'revision' | 'excerpt'> {
  note: string | null
  /** False where it is only the word of whoever cited it; `problem` says why. */
  located: boolean
  problem: string | null
  /** The lines have changed, or the check has flipped. Lines that only moved have their new numbers in `locator`. */
  stale: boolean
  problemData?: Reason
  noteData?: Reason
  excerptData?: Reason
}

export interface RelationView
  extends Pick<Relation, 'relation' | 'reason' | 'createdAt'>, Pick<Finding, 'id' | 'statement'> {
  /** `out`: this finding supersedes (derives from, …) the other. `in`: the other way round. */
  direction: 'out' | 'in'
  reasonData?: Reason
  statementData?: Reason
}

type EventView = Omit<FindingEvent, 'findingId'> & { reasonData?: Reason }

export interface FindingDetail extends FindingView, Pick<Finding, 'details' | 'createdAt' | 'lastValidatedAt'> {
  scope: Pick<Scope, 'match' | 'context' | 'revalidate_on'>
  evidence: EvidenceView[]
  relations: RelationView[]
  links: LinkView[]
  /** Oldest first. */
  history: EventView[]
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
    standingRule: isStandingRule(dossier.finding, dossier.evidence),
    statementData: dataBehind(statement, dossier.evidence[0]?.source.metadata.wordings?.statement),
    updatedAt,
  }
}

function evidenceView({ relation, method, rationale, createdAt, source }: Cited, now?: SourceNow): EvidenceView {
  const { id, sourceKind, sourceRef, locator, revision, excerpt } = source
  const { located = false, problem = null, wordings } = source.metadata
  return {
    id,
    relation,
    method,
    sourceKind,
    sourceRef,
    locator: now?.movedTo ?? locator,
    revision,
    excerpt,
    note: rationale,
    located,
    problem,
    stale: isStale(now),
    createdAt,
    problemData: dataBehind(problem, wordings?.problem),
    noteData: dataBehind(rationale, wordings?.rationale),
    excerptData: dataBehind(excerpt, wordings?.excerpt),
  }
}

export const evidenceViews = (environment: Environment, dossier: Dossier): Promise<EvidenceView[]> =>
  Promise.all(dossier.evidence.map(async (cited) => evidenceView(cited, await sourceNow(environment, cited, dossier))))

/** The event that came with a relation has its reason as data. */
function relationViews(book: Book, id: string, history: readonly EventView[]): RelationView[] {
  return relationsOf(book.sql, id).flatMap(({ fromFindingId, toFindingId, relation, reason, createdAt }) => {
    const direction = fromFindingId === id ? 'out' : 'in'
    const other = findingById(book.sql, direction === 'out' ? toFindingId : fromFindingId)
    const reasonData = history.find((event) => event.reason === reason)?.reasonData
    return isVisible(book, other)
      ? describeFindings(book, [other.id]).map((named) => ({
          relation,
          direction,
          ...named,
          reason,
          reasonData,
          createdAt,
        }))
      : []
  })
}

/** By time, because an import appends the events of another ledger. */
function historyOf({ sql }: Book, id: string): EventView[] {
  return eventsOf(sql, id)
    .map((event) => ({ ...withoutOwner(event), reasonData: dataBehind(event.reason, event.after?.reasonData) }))
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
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
  const { dossier, links, ...rest } = await visit.read((book) => {
    const finding = lookUp(book, typed)
    const history = historyOf(book, finding.id)
    return {
      dossier: dossierOf(book, finding),
      relations: relationViews(book, finding.id, history),
      links: docLinksOf(book.sql, finding.id),
      history,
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
    evidence: await evidenceViews(environment, dossier),
    links: await linksNow(environment, dossier.finding, links),
    ...rest,
  }
}

export const getFinding = async (caller: Caller, id: string): Promise<FindingDetail> =>
  detailOf(await enter(caller), id)
