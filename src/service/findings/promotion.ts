// The promotion of a finding to a rule in a document: proposed, approved, applied, and later brought up to date.
import { join } from 'node:path'
import { invalidInput, LedgerError, parseInput } from '../../domain/errors.ts'
import type { DocLink, Finding } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import { labelSchema, optionalReasonSchema } from '../../domain/findings/requests.ts'
import { isRetired, ruleOf, withRuleInPlaceOf } from '../../domain/findings/rules-file.ts'
import { digestOf, shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { docLinks, docLinksOf, eventsOf, predecessorsOf } from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller, type Visit } from './caller.ts'
import { addLink, boundsOf, docPathOf, readDocument, writeDocument } from './documents.ts'
import { logEvent, type Book } from '../finding-journal/journal.ts'
import { latestVersionOf, lookUp, lookUpCurrent } from './look-up.ts'
import { ruleStateIn, type RuleState } from './rule-status.ts'

export interface Promotion {
  id: string
  state: RuleState
  /** From the project's root. */
  path: string
  rule: string
  /** Unified, against the document as it is now. Empty where the document needs no change. */
  diff: string
  /** Of the path and the rule. Approval takes it, to show that this is what the person saw. */
  digest: string
  /** The diff brings a written rule up to date: with the successor's rule, by removing it, or by putting it back. */
  update?: 'replace' | 'remove' | 'restore'
}

/** What is to be done to the document. */
interface Plan extends Pick<Promotion, 'state' | 'digest' | 'update'> {
  finding: Finding
  link: DocLink
  /** The finding whose rule the document should have, if any. */
  wanted?: Finding
  after: string
}

const isSound = (finding: Finding): boolean =>
  finding.lifecycleState === 'current' && finding.epistemicState !== 'refuted' && finding.epistemicState !== 'contested'

function promotionOf({ sql }: Book, finding: Finding): DocLink {
  const link = docLinksOf(sql, finding.id)
    .filter(({ promotionState }) => promotionState !== 'not_applicable')
    .sort((a, b) => a.updatedAt.localeCompare(b.updatedAt))
    .at(-1)
  if (!link) throw invalidInput(`${shortId(finding.id)} has not been proposed as a rule.`)
  return link
}

function promotable(book: Book, id: string): Finding {
  const finding = lookUpCurrent(book, id)
  if (isSound(finding)) return finding
  throw refusal(reason('rule-not-sound', { id: shortId(finding.id), state: finding.epistemicState }))
}

function planOf(book: Book, finding: Finding, link: DocLink, document: string): Plan {
  const state = ruleStateIn(document, finding, link)
  const planFor = (wanted: Finding | undefined, update?: Plan['update']): Plan => {
    const rule = wanted && ruleOf(wanted)
    const replaced = [finding.id, ...predecessorsOf(book.sql, finding.id)]
    const digest = digestOf([link.docPath, rule ?? finding.id]).slice(0, 12)
    return { finding, link, state, wanted, update, digest, after: withRuleInPlaceOf(document, replaced, rule) }
  }
  if (state === 'applied' && isRetired(finding)) {
    const heir = latestVersionOf(book, finding)
    return isSound(heir) ? planFor(heir, 'replace') : planFor(undefined, 'remove')
  }
  if (state === 'removed' && isSound(finding)) return planFor(finding, 'restore')
  return state === 'applied' || state === 'removed' ? { ...planFor(finding), after: document } : planFor(finding)
}

/** Reads the document, so that a transaction can then plan on it. */
async function documentOf(
  visit: Visit,
  id: string,
): Promise<{ file: string; text: string; plan: (book: Book) => Plan }> {
  const { docPath } = await visit.read((book) => promotionOf(book, lookUp(book, id)))
  const { file, text } = await readDocument(visit, docPath)
  const plan = (book: Book): Plan => {
    const finding = lookUp(book, id)
    const link = promotionOf(book, finding)
    if (link.docPath !== docPath) throw refusal(reason('rule-changed'), 'export-approval-invalid')
    return planOf(book, finding, link, text)
  }
  return { file, text, plan }
}

function move(
  book: Book,
  link: DocLink,
  promotionState: DocLink['promotionState'],
  digest: string,
  why?: string,
): void {
  docLinks.update(book.sql, { ...link, promotionState, updatedAt: book.now })
  logEvent(book, link.findingId, `promotion_${promotionState}`, why, {
    before: { promotionState: link.promotionState },
    after: { promotionState, docPath: link.docPath, digest },
  })
}

export async function previewPromotion(caller: Caller, id: string): Promise<Promotion> {
  const visit = await enter(caller)
  const [{ createTwoFilesPatch }, { text, plan }] = await Promise.all([import('diff'), documentOf(visit, id)])
  const { finding, link, state, wanted = finding, after, digest, update } = await visit.read(plan)
  const path = link.docPath
  const patch =
    after === text
      ? ''
      : createTwoFilesPatch(`a/${path}`, `b/${path}`, text, after, undefined, undefined, { context: 2 })
  return { id: finding.id, state, path, rule: ruleOf(wanted), diff: patch.replace(/^=+\n/, ''), digest, update }
}

export async function proposePromotion(
  caller: Caller,
  id: string,
  request: { path?: string; reason?: string } = {},
): Promise<Promotion> {
  const why = parseInput(optionalReasonSchema, request.reason, 'reason')
  const visit = await enter(caller)
  const typed = parseInput(labelSchema.optional(), request.path, 'path') ?? join(boundsOf(visit), 'AGENTS.md')
  const docPath = await docPathOf(visit, typed)
  const { text } = await readDocument(visit, docPath)
  await visit.write((book) => {
    const finding = promotable(book, id)
    const { row } = addLink(book, finding.id, { docPath, anchor: null, linkType: 'rule_source' })
    if (row.promotionState === 'rejected') personOnly(caller, 'propose again what a person has rejected')
    const isWritten = row.promotionState === 'applied' && text.includes(ruleOf(finding))
    if (row.promotionState !== 'proposed' && !isWritten)
      move(book, row, 'proposed', planOf(book, finding, row, text).digest, why)
  })
  return previewPromotion(caller, id)
}

export async function approvePromotion(caller: Caller, id: string, request: { digest: string }): Promise<Promotion> {
  personOnly(caller, 'approve a rule')
  const visit = await enter(caller)
  const { plan } = await documentOf(visit, id)
  await visit.write((book) => {
    const { finding, link, update, digest } = plan(book)
    const stored = link.promotionState
    if (!update) promotable(book, id)
    if (!update && stored !== 'proposed' && stored !== 'approved')
      throw invalidInput(`the rule is ${stored}; only a proposed one can be approved.`)
    if (request.digest !== digest) throw refusal(reason('rule-changed'), 'export-approval-invalid')
    if (update)
      logEvent(book, finding.id, 'promotion_approved', undefined, { after: { docPath: link.docPath, digest } })
    else move(book, link, 'approved', digest)
  })
  return previewPromotion(caller, id)
}

export async function rejectPromotion(
  caller: Caller,
  id: string,
  request: { reason?: string } = {},
): Promise<Promotion> {
  personOnly(caller, 'reject a rule')
  const why = parseInput(optionalReasonSchema, request.reason, 'reason')
  const visit = await enter(caller)
  const { plan } = await documentOf(visit, id)
  await visit.write((book) => {
    const { link, state, digest } = plan(book)
    if (state === 'applied') throw invalidInput(`the rule is already in ${link.docPath}; remove it there.`)
    if (state !== 'rejected') move(book, link, 'rejected', digest, why)
  })
  return previewPromotion(caller, id)
}

/** An update may come with its digest, and then needs no approval of its own. */
function requireApproval(book: Book, { finding, link, update, digest }: Plan, given: string | undefined): void {
  if (!update) promotable(book, finding.id)
  if (!update && link.promotionState !== 'approved')
    throw invalidInput(`the rule is ${link.promotionState}; only an approved one can be applied.`)
  const approval = eventsOf(book.sql, finding.id).findLast(({ eventType }) => eventType === 'promotion_approved')
  if ((update && given === digest) || approval?.after?.digest === digest) return
  throw new LedgerError('export-approval-invalid', 'the rule has changed since it was approved. Approve it again.')
}

export async function applyPromotion(
  caller: Caller,
  id: string,
  request: { digest?: string } = {},
): Promise<Promotion> {
  personOnly(caller, 'apply a rule')
  const visit = await enter(caller)
  const { file, plan } = await documentOf(visit, id)
  await visit.write((book) => {
    const planned = plan(book)
    const { finding, link, wanted, digest, after } = planned
    const { docPath } = link
    requireApproval(book, planned, request.digest)
    if (wanted?.id !== finding.id) {
      docLinks.update(book.sql, { ...link, promotionState: 'applied', updatedAt: book.now })
      logEvent(book, finding.id, 'promotion_removed', undefined, { after: { docPath } })
    }
    if (wanted)
      move(book, addLink(book, wanted.id, { docPath, anchor: null, linkType: 'rule_source' }).row, 'applied', digest)
    writeDocument(file, docPath, after)
  })
  return previewPromotion(caller, id)
}
