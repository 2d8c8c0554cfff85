// A project is known by its remote. When a repository's remote changes, as after a rename or a fork, its records follow it.
import { isInfrastructureFault, toLedgerError } from '../../domain/errors.ts'
import { checkoutById, checkoutsOf } from '../../persistence/findings/checkouts.ts'
import { relocateFindings } from '../../persistence/findings/relocate.ts'
import { projects } from '../../persistence/findings/tables.ts'
import type { Store, Transaction } from '../../persistence/store.ts'
import { checkoutAt, type CheckoutMark } from '../../workspace/project.ts'
import { moveProjectMemory } from '../project-memory.ts'
import { noteCheckout, type LocalProject } from './project-of.ts'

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

/** Takes a repository's findings, tasks and settings along to its new key. Other clones that have kept the old one keep theirs. */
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

/** For a repository that was not last seen with this key. */
export async function followKey(
  store: Store,
  cwd: string,
  project: LocalProject,
  checkout: CheckoutMark,
): Promise<void> {
  if (!(await store.read((transaction) => needsNoting(transaction, cwd, project, checkout)))) return
  try {
    await store.write((transaction) => {
      const lastKey = lastKeyOf(transaction, cwd, project.root, checkout)
      if (lastKey !== undefined && lastKey !== project.key) relocate(transaction, lastKey, project)
      noteCheckout(transaction, project)
    })
  } catch (error) {
    // A full or read-only home can still be read. The next write meets the same fault, and reports it.
    if (!isInfrastructureFault(toLedgerError(error))) throw error
  }
}
