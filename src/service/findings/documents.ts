// Links from findings to documents, and the promotion of a finding to a rule: proposed, approved, applied.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { LedgerError, messageOf, parseInput } from '../../domain/errors.ts'
import { linkTypeSchema, randomId, type DocLink, type Finding } from '../../domain/findings/records.ts'
import { labelSchema, optionalReasonSchema } from '../../domain/findings/requests.ts'
import { ruleOf, withRule } from '../../domain/findings/rules-file.ts'
import { digestOf, shortId } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { docLinks, docLinksOf, eventsOf } from '../../persistence/findings/tables.ts'
import { confinePath } from '../../workspace/paths.ts'
import { enter, personOnly, type Caller, type Visit } from './caller.ts'
import { logEvent, type Book } from './journal.ts'
import { lookUp, lookUpCurrent, lookUpToChange } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

export interface Promotion {
  id: string
  state: DocLink['promotionState']
  /** From the project's root. */
  path: string
  rule: string
  /** Unified, against the document as it is now. Empty once the rule is in it. */
  diff: string
  /** Of the path and the rule. Approval takes it, to show that this is what the person saw. */
  digest: string
}

const invalid = (message: string): LedgerError => new LedgerError('invalid-input', message)

/** A session stays inside its workspace, which may be a part of the project. */
const boundsOf = ({ project, place }: Visit): string => (place.sessionId === undefined ? project.root : place.cwd)

async function docPathOf(visit: Visit, typed: string): Promise<string> {
  return relative(visit.project.root, await confinePath(boundsOf(visit), resolve(visit.place.cwd, typed))).replaceAll(
    sep,
    '/',
  )
}

function addLink(
  book: Book,
  findingId: string,
  link: Pick<DocLink, 'docPath' | 'anchor' | 'linkType'>,
): { row: DocLink; isNew: boolean } {
  // The table's UNIQUE does not hold where the anchor is NULL.
  const known = docLinksOf(book.sql, findingId).find(
    ({ docPath, anchor, linkType }) => docPath === link.docPath && anchor === link.anchor && linkType === link.linkType,
  )
  const row = known ?? {
    id: randomId('link'),
    findingId,
    ...link,
    promotionState: 'not_applicable',
    createdAt: book.now,
    updatedAt: book.now,
  }
  return { row, isNew: !known && docLinks.insert(book.sql, row) }
}

export async function linkDocument(
  caller: Caller,
  id: string,
  request: { path: string; anchor?: string; type?: DocLink['linkType'] },
): Promise<FindingDetail> {
  const linkType = parseInput(linkTypeSchema.default('supporting_doc'), request.type, 'type')
  const anchor = parseInput(labelSchema.optional(), request.anchor, 'anchor') ?? null
  const visit = await enter(caller)
  const docPath = await docPathOf(visit, parseInput(labelSchema, request.path, 'path'))
  if (!existsSync(join(visit.project.root, docPath))) throw invalid(`${request.path} does not exist.`)
  await visit.write((book) => {
    const finding = lookUpToChange(book, id)
    if (addLink(book, finding.id, { docPath, anchor, linkType }).isNew)
      logEvent(book, finding.id, 'linked', undefined, { after: { docPath, anchor, linkType } })
  })
  return detailOf(visit, id)
}

const digestOfRule = (finding: Finding, { docPath }: DocLink): string =>
  digestOf([docPath, ruleOf(finding)]).slice(0, 12)

function promotionOf({ sql }: Book, finding: Finding): DocLink {
  const link = docLinksOf(sql, finding.id)
    .filter(({ promotionState }) => promotionState !== 'not_applicable')
    .sort((a, b) => a.updatedAt.localeCompare(b.updatedAt))
    .at(-1)
  if (!link) throw invalid(`${shortId(finding.id)} has not been proposed as a rule.`)
  return link
}

function promotable(book: Book, id: string): Finding {
  const finding = lookUpCurrent(book, id)
  if (finding.epistemicState === 'refuted' || finding.epistemicState === 'contested')
    throw invalid(`${shortId(finding.id)} is ${finding.epistemicState}, so it cannot become a rule.`)
  return finding
}

function move(
  book: Book,
  finding: Finding,
  link: DocLink,
  promotionState: DocLink['promotionState'],
  reason?: string,
): void {
  docLinks.update(book.sql, { ...link, promotionState, updatedAt: book.now })
  const after = { promotionState, docPath: link.docPath, digest: digestOfRule(finding, link) }
  logEvent(book, finding.id, `promotion_${promotionState}`, reason, {
    before: { promotionState: link.promotionState },
    after,
  })
}

async function readDocument(visit: Visit, docPath: string): Promise<{ file: string; text: string }> {
  const file = await confinePath(boundsOf(visit), join(visit.project.root, docPath))
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && !(stats.isFile() && stats.size <= FINDING_LIMITS.citedFileBytes))
    throw invalid(`${docPath} is not a file of at most ${FINDING_LIMITS.citedFileBytes / 2 ** 20} MiB.`)
  try {
    return {
      file,
      text: stats ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file)) : '',
    }
  } catch (error) {
    throw invalid(`${docPath}: ${messageOf(error)}.`)
  }
}

export async function previewPromotion(caller: Caller, id: string): Promise<Promotion> {
  const visit = await enter(caller)
  const { finding, link } = await visit.read((book) => ({
    finding: lookUp(book, id),
    link: promotionOf(book, lookUp(book, id)),
  }))
  const [{ createTwoFilesPatch }, { text }] = await Promise.all([import('diff'), readDocument(visit, link.docPath)])
  const rule = ruleOf(finding)
  const patch = text.includes(rule)
    ? ''
    : createTwoFilesPatch(`a/${link.docPath}`, `b/${link.docPath}`, text, withRule(text, rule), undefined, undefined, {
        context: 2,
      })
  return {
    id: finding.id,
    state: link.promotionState,
    path: link.docPath,
    rule,
    diff: patch.replace(/^=+\n/, ''),
    digest: digestOfRule(finding, link),
  }
}

export async function proposePromotion(
  caller: Caller,
  id: string,
  request: { path?: string; reason?: string } = {},
): Promise<Promotion> {
  const reason = parseInput(optionalReasonSchema, request.reason, 'reason')
  const visit = await enter(caller)
  const docPath = await docPathOf(
    visit,
    parseInput(labelSchema.optional(), request.path, 'path') ?? join(boundsOf(visit), 'AGENTS.md'),
  )
  const { text } = await readDocument(visit, docPath)
  await visit.write((book) => {
    const finding = promotable(book, id)
    const { row } = addLink(book, finding.id, { docPath, anchor: null, linkType: 'rule_source' })
    if (row.promotionState === 'rejected') personOnly(caller, 'propose again what a person has rejected')
    if (row.promotionState !== 'proposed' && !(row.promotionState === 'applied' && text.includes(ruleOf(finding))))
      move(book, finding, row, 'proposed', reason)
  })
  return previewPromotion(caller, id)
}

export async function approvePromotion(caller: Caller, id: string, { digest }: { digest: string }): Promise<Promotion> {
  personOnly(caller, 'approve a rule')
  await (
    await enter(caller)
  ).write((book) => {
    const finding = promotable(book, id)
    const link = promotionOf(book, finding)
    if (link.promotionState !== 'proposed' && link.promotionState !== 'approved')
      throw invalid(`the rule is ${link.promotionState}; only a proposed one can be approved.`)
    if (digest !== digestOfRule(finding, link))
      throw new LedgerError(
        'export-approval-invalid',
        'that is not the digest of the rule as it is now. Look at the diff again.',
      )
    move(book, finding, link, 'approved')
  })
  return previewPromotion(caller, id)
}

export async function rejectPromotion(
  caller: Caller,
  id: string,
  request: { reason?: string } = {},
): Promise<Promotion> {
  personOnly(caller, 'reject a rule')
  const reason = parseInput(optionalReasonSchema, request.reason, 'reason')
  await (
    await enter(caller)
  ).write((book) => {
    const finding = lookUp(book, id)
    const link = promotionOf(book, finding)
    if (link.promotionState === 'applied') throw invalid(`the rule is already in ${link.docPath}; remove it there.`)
    if (link.promotionState !== 'rejected') move(book, finding, link, 'rejected', reason)
  })
  return previewPromotion(caller, id)
}

export async function applyPromotion(caller: Caller, id: string): Promise<Promotion> {
  personOnly(caller, 'apply a rule')
  const visit = await enter(caller)
  const approved = (book: Book): { finding: Finding; link: DocLink } => {
    const finding = promotable(book, id)
    const link = promotionOf(book, finding)
    if (link.promotionState !== 'approved')
      throw invalid(`the rule is ${link.promotionState}; only an approved one can be applied.`)
    const seen = eventsOf(book.sql, finding.id).findLast(({ eventType }) => eventType === 'promotion_approved')?.after
      ?.digest
    if (seen !== digestOfRule(finding, link))
      throw new LedgerError('export-approval-invalid', 'the rule has changed since it was approved. Approve it again.')
    return { finding, link }
  }
  const { file, text } = await readDocument(visit, (await visit.read(approved)).link.docPath)
  await visit.write((book) => {
    const { finding, link } = approved(book)
    move(book, finding, link, 'applied')
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, withRule(text, ruleOf(finding)))
  })
  return previewPromotion(caller, id)
}
