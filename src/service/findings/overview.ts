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

export interface SessionFindings {
  recalled: FindingView[]
  recorded: FindingView[]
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

/** What the tasks of the caller's session recalled and recorded, oldest first, as it stands now. */
export async function sessionFindings(caller: Caller): Promise<SessionFindings> {
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const where = ['session_id', caller.place.sessionId ?? ''] as const
  const tasks = await visit.read((_, { sidecar }) => sidecar.contracts({ where }).reverse())
  const viewsIn = (list: keyof SessionFindings): Promise<FindingView[]> =>
    viewsOf(visit, environment, [...new Set(tasks.flatMap(({ findings }) => findings?.[list] ?? []))])
  return { recalled: await viewsIn('recalled'), recorded: await viewsIn('recorded') }
}
