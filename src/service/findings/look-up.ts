import { LedgerError } from '../../domain/errors.ts'
import type { Finding } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import { findingsWithPrefix } from '../../persistence/findings/catalogue.ts'
import { findingById, relationsOf } from '../../persistence/findings/tables.ts'
import { personOnly } from './caller.ts'
import type { Book } from '../finding-journal/journal.ts'

export const isVisible = ({ projectId }: Book, finding: Finding | undefined): finding is Finding =>
  finding !== undefined && (finding.projectId === null || finding.projectId === projectId)

/** Takes any unambiguous beginning of the id, with or without `olf-`. Another project's finding does not exist here. */
export function lookUp(book: Book, typed: string): Finding {
  const id = String(typed).trim()
  const exact = findingById(book.sql, id)
  if (isVisible(book, exact)) return exact
  const prefix = id.toLowerCase().replace(/^olf-/, '')
  const [only, ...others] = prefix === '' ? [] : findingsWithPrefix(book.sql, book.projectId, `olf-${prefix}`)
  if (!only) throw refusal(reason('finding-unknown', { id: oneLine(id, 60) }))
  if (others.length > 0)
    throw new LedgerError(
      'invalid-input',
      `"${id}" could mean ${listed([only, ...others].map((each) => each.id))}. Give more of the id.`,
    )
  return only
}

/** A change of a global finding reaches every project, so it is a person's to make. */
export function lookUpToChange(book: Book, typed: string): Finding {
  const finding = lookUp(book, typed)
  if (finding.projectId === null)
    personOnly(book, 'change a global finding. Record what holds in this project as a new finding')
  return finding
}

export const successorOf = ({ sql }: Book, { id }: Finding): string | undefined =>
  relationsOf(sql, id).findLast(({ relation, toFindingId }) => relation === 'supersedes' && toFindingId === id)
    ?.fromFindingId

/** The end of its chain of successors, or the finding itself. */
export function latestVersionOf(book: Book, finding: Finding): Finding {
  const successor = findingById(book.sql, successorOf(book, finding) ?? '')
  return isVisible(book, successor) ? latestVersionOf(book, successor) : finding
}

export function lookUpCurrent(book: Book, typed: string): Finding {
  const finding = lookUpToChange(book, typed)
  if (finding.lifecycleState === 'current') return finding
  const successor = successorOf(book, finding)
  throw refusal(
    reason('finding-retired', {
      id: shortId(finding.id),
      state: finding.lifecycleState,
      successor: successor && shortId(successor),
    }),
  )
}
