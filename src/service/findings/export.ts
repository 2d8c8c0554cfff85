import { setImmediate as pause } from 'node:timers/promises'
import type { Finding } from '../../domain/findings/records.ts'
import { FORMAT, SOURCE_PROJECT, type WholeRow } from '../../domain/findings/transfer.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { selectAll } from '../../persistence/findings/catalogue.ts'
import { docLinksOf, eventsOf, evidenceOf, findingById, relationsOf } from '../../persistence/findings/tables.ts'
import { enter, type Caller } from './caller.ts'
import type { Book } from '../finding-journal/journal.ts'
import { isVisible } from './look-up.ts'
import { withoutOwner } from './views.ts'

function rowOf(book: Book, { projectId, id, statement, ...finding }: Finding): WholeRow {
  const { sql } = book
  const evidence = evidenceOf(sql, id).map(({ source, ...bearing }) => {
    const own = projectId !== null || source.metadata.projectId === book.projectId
    return {
      ...bearing,
      source: { ...source, metadata: { ...source.metadata, projectId: SOURCE_PROJECT[own ? 'own' : 'other'] } },
    }
  })
  const relations = relationsOf(sql, id).flatMap(({ fromFindingId, ...relation }) =>
    fromFindingId === id && isVisible(book, findingById(sql, relation.toFindingId)) ? relation : [],
  )
  return {
    format: FORMAT,
    id,
    statement,
    ...finding,
    global: projectId === null,
    evidence,
    relations,
    links: docLinksOf(sql, id).map(withoutOwner),
    history: eventsOf(sql, id).map(withoutOwner),
  }
}

/** Every finding that the project sees, oldest first, each as one line of JSON. */
export async function* exportFindings(caller: Caller): AsyncGenerator<string> {
  const visit = await enter(caller)
  const ids = (
    await visit.read(({ sql, projectId }) => selectAll(sql, projectId, { lifecycleState: 'any' }).ids(-1))
  ).reverse()
  for (let start = 0; start < ids.length; start += FINDING_LIMITS.batchRows) {
    yield* await visit.read((book) =>
      ids
        .slice(start, start + FINDING_LIMITS.batchRows)
        .flatMap((id) => findingById(book.sql, id) ?? [])
        .map((finding) => `${JSON.stringify(rowOf(book, finding))}\n`),
    )
    await pause()
  }
}

export async function exportText(caller: Caller): Promise<string> {
  let text = ''
  for await (const line of exportFindings(caller)) text += line
  return text
}
