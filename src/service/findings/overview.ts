// What a page shows of many findings at once, and what it does to many.
import { setImmediate as breathe } from 'node:timers/promises'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { selectAll, selectPerishable } from '../../persistence/findings/catalogue.ts'
import { findingById } from '../../persistence/findings/tables.ts'
import { dossierOf } from './applicability.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { isVisible } from './look-up.ts'
import { viewOf, type FindingView } from './views.ts'

export interface StaleFindings {
  count: number
  /** The first page of them, newest first. */
  items: FindingView[]
  /** How many current findings the project sees in all. */
  total: number
}

async function viewsOf(visit: Visit, environment: Environment, ids: readonly string[]): Promise<FindingView[]> {
  const dossiers = await visit.read((book) =>
    ids
      .map((id) => findingById(book.sql, id))
      .flatMap((finding) => (isVisible(book, finding) ? dossierOf(book, finding) : [])),
  )
  return Promise.all(dossiers.map((dossier) => viewOf(environment, dossier)))
}

/** As the files are now. It reads only the findings that can go stale. */
export async function staleFindings(caller: Caller): Promise<StaleFindings> {
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const { ids, total } = await visit.read(({ sql, projectId }) => ({
    ids: selectPerishable(sql, projectId).ids(-1),
    total: selectAll(sql, projectId, { lifecycleState: 'current' }).count(),
  }))
  const stale: FindingView[] = []
  for (let start = 0; start < ids.length; start += FINDING_LIMITS.batchRows) {
    const views = await viewsOf(visit, environment, ids.slice(start, start + FINDING_LIMITS.batchRows))
    stale.push(...views.filter(({ applicability }) => applicability === 'needs_revalidation'))
    await breathe()
  }
  return { count: stale.length, items: stale.slice(0, FINDING_LIMITS.pageSize), total }
}

/** In the order of `ids`, less those that are gone or another project's. */
export async function findingsById(caller: Caller, ids: readonly string[]): Promise<FindingView[]> {
  const visit = await enter(caller)
  return viewsOf(visit, new Environment(visit), ids)
}
