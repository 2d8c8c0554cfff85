// Finds findings that say the same in other words, and merges them when a person agrees.
import type { Finding } from '../../domain/findings/records.ts'
import { groupRewordings } from '../../domain/findings/rewordings.ts'
import { digestOf, shortId } from '../../domain/ids.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { indexFinding } from '../../persistence/findings/catalogue.ts'
import { evidenceOf, findings, relationsOf } from '../../persistence/findings/tables.ts'
import { enter, personOnly, type Caller } from './caller.ts'
import { change, cite, type Book } from '../finding-journal/journal.ts'
import { lookUp, lookUpCurrent } from './look-up.ts'
import { addRelation } from './relate.ts'

type Brief = Pick<Finding, 'id' | 'statement'>

export interface Rewordings {
  keep: Brief
  duplicates: Brief[]
}

/** Findings under other conditions, or on the other side of a dispute, are other claims. */
export function likeWithLike({ scope, epistemicState, projectId }: Finding): string {
  const dispute = epistemicState === 'refuted' || epistemicState === 'contested' ? epistemicState : ''
  return digestOf([scope.match, dispute, projectId])
}

/** The groups of findings that say the same. One that is known to contradict another finding stays by itself. */
export function rewordingsAmong({ sql }: Book, all: readonly Finding[], kindOf = likeWithLike): Finding[][] {
  const isDisputed = ({ id }: Finding): boolean =>
    relationsOf(sql, id).some(({ relation }) => relation === 'contradicts')
  return groupRewordings(all, kindOf).flatMap((group) => {
    const apart = group.length > 1 ? group.filter(isDisputed) : []
    const together = group.filter((finding) => !apart.includes(finding))
    return [together, ...apart.map((finding) => [finding])].filter(({ length }) => length > 0)
  })
}

/** A person's choice of policy counts most, then evidence, then details. */
const merit = ({ retrievalPolicy, epistemicState, details }: Finding): number =>
  4 * Number(retrievalPolicy !== 'relevant') + 2 * Number(epistemicState === 'supported') + Number(details !== null)

const briefOf = ({ id, statement }: Finding): Brief => ({ id, statement })

/** With an id, only the group of that finding, which is then the one to keep. */
export async function findRewordings(caller: Caller, keepId?: string): Promise<Rewordings[]> {
  const visit = await enter(caller)
  return visit.read((book) => {
    const chosen = keepId === undefined ? undefined : lookUp(book, keepId).id
    const own = findings.select(
      book.sql,
      "WHERE project_id = ? AND lifecycle_state = 'current' ORDER BY rowid",
      book.projectId,
    )
    return rewordingsAmong(book, own).flatMap((group) => {
      const keep = chosen ? group.find(({ id }) => id === chosen) : group.toSorted((a, b) => merit(b) - merit(a))[0]
      const duplicates = group.filter((finding) => finding !== keep).map(briefOf)
      return keep && duplicates.length > 0 ? { keep: briefOf(keep), duplicates } : []
    })
  })
}

function absorb(book: Book, keepId: string, duplicate: Finding): void {
  const why = reason('finding-carried-over', { id: shortId(duplicate.id) })
  const own = new Set(evidenceOf(book.sql, keepId).map(({ source }) => source.id))
  const evidence = evidenceOf(book.sql, duplicate.id).filter(({ source }) => !own.has(source.id))
  const keep = cite(book, lookUpCurrent(book, keepId), evidence, why)
  const tags = [...new Set([...keep.tags, ...duplicate.tags])].slice(0, FINDING_LIMITS.tags)
  if (tags.length > keep.tags.length) indexFinding(book.sql, change(book, keep, { tags }, 'tags_changed', why))
  addRelation(book, duplicate, 'duplicate_of', keep, reason('finding-reworded'))
}

/** The finding that is kept gets the others' evidence and tags. They are archived, and can be restored. */
export async function mergeRewordings(
  caller: Caller,
  groups: readonly { keep: { id: string }; duplicates: { id: string }[] }[],
): Promise<void> {
  personOnly(caller, 'merge findings')
  const visit = await enter(caller)
  for (const { keep, duplicates } of groups)
    await visit.write((book) =>
      duplicates.forEach(({ id }) => absorb(book, lookUp(book, keep.id).id, lookUpCurrent(book, id))),
    )
}
