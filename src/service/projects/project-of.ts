// Which project a folder belongs to.
import { checkoutById, putCheckout } from '../../persistence/findings/checkouts.ts'
import type { ProjectIdentity } from '../../persistence/findings/projects.ts'
import type { Store, Transaction } from '../../persistence/store.ts'
import { checkoutAt, homeOf, identifyProject, type CheckoutMark } from '../../workspace/project.ts'
import type { Programs } from '../../workspace/programs.ts'
import { configText, findRepository } from '../../workspace/repository.ts'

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

/** Notes that the repository belongs to this project. Call it when the project's records change. */
export function noteCheckout({ sql }: Transaction, { checkout, key, root }: LocalProject): void {
  const noted = checkout && checkoutById(sql, checkout.id)
  if (checkout && (noted?.key !== key || noted.root !== root)) putCheckout(sql, { id: checkout.id, key, root })
}

/** The project of a folder, with its findings and tasks brought along if its key has changed. */
export async function projectOf({ store }: { store: Store }, place: Folder): Promise<LocalProject> {
  const checkout = checkoutAt(place.cwd)
  const project = { ...(await identityAt(place)), checkout }
  if (!checkout) return project
  const noted = await store.read(({ sql }) => checkoutById(sql, checkout.id))
  if (noted?.key !== project.key) await (await import('./follow-key.ts')).followKey(store, place.cwd, project, checkout)
  return project
}
