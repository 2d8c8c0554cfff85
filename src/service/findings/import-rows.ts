// Stores one line of an imported file: as a new finding, or merged into the one that the project has.
import { mergeSides, newsIn } from '../../domain/findings/merging.ts'
import { derivedId, randomId, type Cited, type Finding } from '../../domain/findings/records.ts'
import { isLocatedSupport } from '../../domain/findings/states.ts'
import { SOURCE_PROJECT, type ClaimRow, type WholeRow } from '../../domain/findings/transfer.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { duplicatesOf, indexFinding } from '../../persistence/findings/catalogue.ts'
import {
  addCitation,
  demoteCitation,
  docLinks,
  docLinksOf,
  events,
  eventsOf,
  evidenceOf,
  findingById,
  findings,
  leadsTo,
  relations,
} from '../../persistence/findings/tables.ts'
import { change, type Book, type Patch } from '../finding-journal/journal.ts'
import { isVisible } from './look-up.ts'
import { createFinding } from './record.ts'

/** What the rows of one import share. */
export interface Importing {
  /** The person has seen what the file makes global or recalls always. */
  readonly trusted: boolean
  /** The file's ids, and the ledger's for them. */
  readonly placed: Map<string, string>
  readonly ofFile: Set<string>
  /** The findings that the file would have made global or recalled always. */
  readonly heldBack: Finding[]
}

export type Stored = 'imported' | 'updated' | 'unchanged'
type Reach = Pick<Patch, 'retrievalPolicy' | 'projectId'>

/** What a row asks for beyond an ordinary finding of this project. */
export function reachOf(row: ClaimRow | WholeRow): Reach {
  const whole = 'format' in row
  const always = (whole ? row.retrievalPolicy : row.retrieval_policy) === 'always'
  return { ...(always && { retrievalPolicy: 'always' }), ...(whole && row.global && { projectId: null }) }
}

const isWide = (reach: Reach): boolean => Object.keys(reach).length > 0

/** The history shows what the file asked for, so that a later, trusted import can still grant it. */
function holdBack(book: Book, importing: Importing, finding: Finding, { retrievalPolicy, projectId }: Reach): void {
  const ordinary: Reach = {
    ...(retrievalPolicy && { retrievalPolicy: 'relevant' }),
    ...(projectId === null && { projectId: book.projectId }),
  }
  if (isWide(ordinary))
    importing.heldBack.push(change(book, finding, ordinary, 'held_back', reason('finding-held-back')))
}

const REACH_EVENTS = ['held_back', 'policy_changed', 'made_global', 'made_local']

/** False unless the finding is still as an earlier import left it. */
function grantHeldBack(book: Book, importing: Importing, finding: Finding, reach: Reach): boolean {
  if (!isWide(reach)) return false
  const latest = eventsOf(book.sql, finding.id).findLast(({ eventType }) => REACH_EVENTS.includes(eventType))
  if (latest?.eventType !== 'held_back') return false
  if (!importing.trusted) importing.heldBack.push(finding)
  else
    change(
      book,
      finding,
      reach,
      reach.projectId === null ? 'made_global' : 'policy_changed',
      reason('finding-imported'),
    )
  return importing.trusted
}

export function storeClaim(book: Book, importing: Importing, row: ClaimRow): Stored {
  const { statement, claim_kind: claimKind, details, tags, scope: given, retrieval_policy: policy } = row
  const scope = { match: given?.match ?? {}, context: given?.context ?? {}, revalidate_on: [] }
  const [twin] = duplicatesOf(book.sql, book.projectId, { statement, claimKind, scope })
  if (twin) return grantHeldBack(book, importing, twin, reachOf(row)) ? 'updated' : 'unchanged'
  const claim = { statement, claimKind, details, tags, retrievalPolicy: policy ?? undefined }
  const finding = createFinding(book, claim, scope, [], book.projectId, reason('finding-imported'))
  if (!importing.trusted) holdBack(book, importing, finding, reachOf(row))
  return 'imported'
}

/** An id stays, unless another project of this home has it. */
function localId(book: Book, id: string): string {
  const holder = findingById(book.sql, id)
  return !holder || isVisible(book, holder) ? id : derivedId('finding', book.projectId, id)
}

function attach(
  { sql, projectId: own }: Book,
  id: string,
  parts: Pick<WholeRow, 'evidence' | 'history' | 'links'>,
): void {
  for (const { source, ...bearing } of parts.evidence) {
    const projectId = source.metadata.projectId === SOURCE_PROJECT.own ? own : SOURCE_PROJECT.other
    addCitation(sql, id, { ...bearing, source: { ...source, metadata: { ...source.metadata, projectId } } })
  }
  for (const event of parts.history)
    if (!events.insert(sql, { ...event, findingId: id }))
      events.insert(sql, { ...event, findingId: id, id: randomId('event') })
  for (const link of parts.links)
    if (!docLinks.insert(sql, { ...link, findingId: id }))
      docLinks.insert(sql, { ...link, findingId: id, id: randomId('link') })
}

/** Takes over their new events with the evidence and links that came with them. What either side found outdated stays background. */
function attachNews(book: Book, id: string, row: WholeRow, history: WholeRow['history']): void {
  const cited = evidenceOf(book.sql, id)
  const outdated = history.flatMap(({ after }) => after?.outdated ?? [])
  const isBackground = (evidence: readonly Cited[], sourceId: string): boolean =>
    evidence.some(({ source, relation }) => source.id === sourceId && relation === 'context')
  for (const each of cited)
    if (outdated.includes(each.source.id) && isBackground(row.evidence, each.source.id))
      demoteCitation(book.sql, id, each)
  const paths = docLinksOf(book.sql, id).map(({ docPath, linkType }) => `${linkType} ${docPath}`)
  attach(book, id, {
    history,
    evidence: row.evidence.filter(
      ({ source, relation }) => relation === 'contradicts' || !isBackground(cited, source.id),
    ),
    links: row.links.filter(({ docPath, linkType }) => !paths.includes(`${linkType} ${docPath}`)),
  })
}

function mergeInto(book: Book, importing: Importing, known: Finding, row: WholeRow): Stored {
  const ours = eventsOf(book.sql, known.id)
  const news = newsIn(row.history, ours).filter(({ eventType }) => eventType !== 'held_back')
  if (news.length === 0) return grantHeldBack(book, importing, known, reachOf(row)) ? 'updated' : 'unchanged'
  // A change of a global finding reaches every project.
  if (known.projectId === null && !importing.trusted) {
    importing.heldBack.push(known)
    return 'unchanged'
  }
  attachNews(book, known.id, row, news)
  const fields = mergeSides({ finding: known, news: newsIn(ours, row.history) }, { finding: row, news })
  const lacksSupport = fields.epistemicState === 'supported' && !evidenceOf(book.sql, known.id).some(isLocatedSupport)
  const epistemicState = lacksSupport ? 'provisional' : fields.epistemicState
  const isConflict =
    epistemicState === 'contested' && row.epistemicState !== 'contested' && known.epistemicState !== 'contested'

  let merged: Finding = {
    ...known,
    ...fields,
    epistemicState: isConflict ? known.epistemicState : epistemicState,
    updatedAt: book.now,
  }
  findings.update(book.sql, merged)
  indexFinding(book.sql, merged)
  if (isConflict) merged = change(book, merged, { epistemicState }, 'merged', reason('finding-assessed-apart'))
  if (!importing.trusted && merged.retrievalPolicy === 'always' && known.retrievalPolicy !== 'always')
    holdBack(book, importing, merged, { retrievalPolicy: 'always' })
  else grantHeldBack(book, importing, merged, reachOf(row))
  return 'updated'
}

/** The finding that a row speaks of: by its id, or because both sides recorded the same claim. */
function knownAs(book: Book, { ofFile }: Importing, row: WholeRow, id: string): Finding | undefined {
  const twins = duplicatesOf(book.sql, book.projectId, row).filter((twin) => !ofFile.has(twin.id))
  // A history may hold one claim twice, as when a change was taken back.
  return (
    findingById(book.sql, id) ??
    twins.find((twin) => eventsOf(book.sql, twin.id).some((event) => event.id === row.history[0]?.id)) ??
    twins.find((twin) => twin.lifecycleState === row.lifecycleState)
  )
}

export function storeWhole(book: Book, importing: Importing, row: WholeRow): Stored {
  const {
    format: _format,
    global,
    evidence: _evidence,
    relations: _later,
    links: _links,
    history: _history,
    ...columns
  } = row
  const id = localId(book, row.id)
  importing.ofFile.add(id)
  const known = knownAs(book, importing, row, id)
  importing.placed.set(row.id, known?.id ?? id)
  if (known) return mergeInto(book, importing, known, row)

  const finding = { ...columns, id, projectId: global ? null : book.projectId }
  findings.insert(book.sql, finding)
  indexFinding(book.sql, finding)
  attach(book, id, row)
  if (!importing.trusted) holdBack(book, importing, finding, reachOf(row))
  return 'imported'
}

/** A relation whose other end is neither in the file nor in the project is left out. */
export function storeRelations(book: Book, { placed, trusted }: Importing, row: WholeRow): void {
  const fromFindingId = placed.get(row.id) ?? ''
  for (const { toFindingId, ...relation } of row.relations) {
    const to = findingById(book.sql, placed.get(toFindingId) ?? localId(book, toFindingId))
    const supersedes = relation.relation === 'supersedes'
    if (!isVisible(book, to) || to.id === fromFindingId || !findingById(book.sql, fromFindingId)) continue
    if (to.projectId === null && supersedes && !trusted) continue
    // What the ledger says already outweighs a file that says the reverse.
    if (supersedes && leadsTo(book.sql, to.id, 'supersedes', fromFindingId)) continue
    relations.insert(book.sql, { ...relation, fromFindingId, toFindingId: to.id })
    if (supersedes && to.lifecycleState === 'current') {
      const also = { relation: 'supersedes', from: fromFindingId }
      change(
        book,
        to,
        { lifecycleState: 'superseded' },
        'superseded',
        relation.reason ?? reason('finding-imported'),
        also,
      )
    }
  }
}
