// A project is known by its remote. When a repository's remote changes, as after a rename or a fork, its records follow it.
import { isInfrastructureFault, toLedgerError } from '../../domain/errors.ts'
import { checkoutById, checkoutsOf, putCheckout } from '../../persistence/findings/checkouts.ts'
import type { ProjectIdentity } from '../../persistence/findings/projects.ts'
import { relocateFindings } from '../../persistence/findings/relocate.ts'
import { projects } from '../../persistence/findings/tables.ts'
import type { Store, Transaction } from '../../persistence/store.ts'
import { checkoutAt, homeOf, identifyProject, type CheckoutMark } from '../../workspace/project.ts'
import type { Programs } from '../../workspace/programs.ts'
import { configText, findRepository } from '../../workspace/repository.ts'
import { moveProjectMemory } from '../project-memory.ts'

export interface LocalProject extends ProjectIdentity {
  checkout?: CheckoutMark
}

type Folder = { cwd: string; programs: Programs }

const REMEMBERED_FOLDERS = 50
const known = new Map<string, { config: string; project: ProjectIdentity }>()

/** Asks git again only when the repository's configuration has changed. */
async function identityAt({ cwd, programs }: Folder): Promise<ProjectIdentity> {
  const repository = findRepository(cwd)
  const config = repository ? `${repository.top}\n${repository.commonDir}\n${configText(repository)}` : ''
  const remembered = known.get(cwd)
  if (remembered?.config === config) return remembered.project
  const identity = await identifyProject(cwd, programs)
  const project = { ...identity, formerKey: identity.remote && repository && homeOf(repository) }
  if (known.size >= REMEMBERED_FOLDERS) known.clear()
  known.set(cwd, { config, project })
  return project
}

/** The key that this very repository was last seen with. What was recorded in its folder before it was made belongs to another. */
function lastKeyOf(
  { sql, sidecar }: Transaction,
  cwd: string,
  root: string,
  checkout: CheckoutMark,
): string | undefined {
  const noted = checkoutById(sql, checkout.id)
  if (noted) return noted.key
  const since = new Date(checkout.madeAt).toISOString()
  const [project] = projects.select(
    sql,
    'WHERE root_path_hint = ? AND updated_at >= ? ORDER BY updated_at DESC',
    root,
    since,
  )
  const [task] = sidecar.contracts({ where: ['workspace_root', cwd], since: checkout.madeAt, limit: 1 })
  return project?.identityKey ?? task?.scope.project
}

function relocate(transaction: Transaction, oldKey: string, project: LocalProject): void {
  const { sql, sidecar } = transaction
  const tasks = sidecar.contracts({ where: ['project', oldKey] })
  const folders = new Set([
    ...checkoutsOf(sql, oldKey).map(({ root }) => root),
    ...projects.select(sql, 'WHERE identity_key = ?', oldKey).flatMap(({ rootPathHint }) => rootPathHint ?? []),
    ...tasks.map(({ scope }) => scope.workspaceRoot),
  ])
  const staying = [...folders].filter((folder) => {
    const other = checkoutAt(folder)?.id
    return other !== undefined && other !== project.checkout?.id && (checkoutById(sql, other)?.key ?? oldKey) === oldKey
  })
  const gotFirstRemote = oldKey === project.formerKey
  const othersStay = staying.length > 0 && !gotFirstRemote
  relocateFindings(sql, oldKey, project, othersStay, new Date().toISOString())
  moveProjectMemory(sql, oldKey, project.key, { leaveCopy: othersStay })
  for (const task of tasks.filter(({ scope }) => !staying.includes(scope.workspaceRoot)))
    sidecar.putContract({ ...task, scope: { ...task.scope, project: project.key } }, task.revision)
}

/** Notes that the repository belongs to this project. Call it when the project's records change. */
export function noteCheckout({ sql }: Transaction, { checkout, key, root }: LocalProject): void {
  const noted = checkout && checkoutById(sql, checkout.id)
  if (checkout && (noted?.key !== key || noted.root !== root)) putCheckout(sql, { id: checkout.id, key, root })
}

/** A ledger that knows nothing of the project is not written to. */
function needsNoting(
  transaction: Transaction,
  cwd: string,
  { key, root }: LocalProject,
  checkout: CheckoutMark,
): boolean {
  const { sql } = transaction
  const noted = checkoutById(sql, checkout.id)
  if (noted) return noted.key !== key
  return (
    lastKeyOf(transaction, cwd, root, checkout) !== undefined ||
    projects.select(sql, 'WHERE identity_key = ?', key).length > 0
  )
}

/** The project of a folder, with its findings and tasks brought along if its key has changed. */
export async function projectOf({ store }: { store: Store }, place: Folder): Promise<LocalProject> {
  const checkout = checkoutAt(place.cwd)
  const project = { ...(await identityAt(place)), checkout }
  if (!checkout || !(await store.read((transaction) => needsNoting(transaction, place.cwd, project, checkout))))
    return project
  try {
    await store.write((transaction) => {
      const lastKey = lastKeyOf(transaction, place.cwd, project.root, checkout)
      if (lastKey !== undefined && lastKey !== project.key) relocate(transaction, lastKey, project)
      noteCheckout(transaction, project)
    })
  } catch (error) {
    // A full or read-only home can still be read. The next write meets the same fault, and reports it.
    if (!isInfrastructureFault(toLedgerError(error))) throw error
  }
  return project
}
