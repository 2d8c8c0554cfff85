// Links from findings to the project's documents.
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { invalidInput, messageOf, parseInput } from '../../domain/errors.ts'
import { linkTypeSchema, randomId, type DocLink } from '../../domain/findings/records.ts'
import { labelSchema } from '../../domain/findings/requests.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { replaceFile, requireWritable } from '../../persistence/files.ts'
import { docLinks, docLinksOf } from '../../persistence/findings/tables.ts'
import { confinePath } from '../../workspace/paths.ts'
import { isUndecodable } from '../../workspace/text.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { logEvent, type Book } from '../finding-journal/journal.ts'
import { lookUpToChange } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

/** A session stays inside its workspace, which may be a part of the project. */
export const boundsOf = ({ project, place }: Visit): string =>
  place.sessionId === undefined ? project.root : place.cwd

export async function docPathOf(visit: Visit, typed: string): Promise<string> {
  return relative(visit.project.root, await confinePath(boundsOf(visit), resolve(visit.place.cwd, typed))).replaceAll(
    sep,
    '/',
  )
}

export function addLink(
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
  if (!existsSync(join(visit.project.root, docPath))) throw invalidInput(`${request.path} does not exist.`)
  await visit.write((book) => {
    const finding = lookUpToChange(book, id)
    if (addLink(book, finding.id, { docPath, anchor, linkType }).isNew)
      logEvent(book, finding.id, 'linked', undefined, { after: { docPath, anchor, linkType } })
  })
  return detailOf(visit, id)
}

export async function readDocument(visit: Visit, docPath: string): Promise<{ file: string; text: string }> {
  const file = await confinePath(boundsOf(visit), join(visit.project.root, docPath))
  const stats = statSync(file, { throwIfNoEntry: false })
  if (stats && !(stats.isFile() && stats.size <= FINDING_LIMITS.citedFileBytes))
    throw invalidInput(`${docPath} is not a file of at most ${FINDING_LIMITS.citedFileBytes / 2 ** 20} MiB.`)
  try {
    return {
      file,
      text: stats ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file)) : '',
    }
  } catch (error) {
    throw invalidInput(
      `${docPath}: ${isUndecodable(error) ? 'it is not UTF-8 text. Save it as UTF-8' : messageOf(error)}.`,
    )
  }
}

/** In one step, so that a full disk or a kill leaves the person's document whole. It keeps its permissions. */
export function writeDocument(file: string, docPath: string, text: string): void {
  try {
    const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0o644
    mkdirSync(dirname(file), { recursive: true })
    requireWritable(file)
    replaceFile(file, Buffer.from(text))
    chmodSync(file, mode)
  } catch (error) {
    throw invalidInput(`${docPath} could not be written: ${messageOf(error)}.`)
  }
}
