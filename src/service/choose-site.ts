// Decides where a task's work is judged, once there are other checkouts than its workspace.
import type { Contract } from '../domain/contract.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { folderOf, type Checkout } from '../workspace/checkouts.ts'
import { isWithin } from '../workspace/paths.ts'
import { findRepository } from '../workspace/repository.ts'
import type { FollowedContract, LeftWork } from './follow-work.ts'
import { holdStart, startSnapshot } from './snapshots.ts'
import { checkoutSite, isOfProject, workMissingFrom, workspaceSite, type Search, type Site } from './work-sites.ts'

/** The task as if it had been opened at that site. */
function movedTo(contract: Contract, { checkout, root, start }: Site, left: LeftWork[] = []): FollowedContract {
  const stored = contract
  if (!checkout) return { ...contract, followed: { stored, left } }
  holdStart(contract.id, start)
  return {
    ...contract,
    scope: { ...contract.scope, workspaceRoot: root },
    baseline: { ...contract.baseline, head: start.head, fingerprint: start.fingerprint },
    followed: { stored, checkout, left },
  }
}

/** Where nothing that tests could notice has changed: where anything else has, or where the agent last ran something. */
function siteWithoutWork({ checkouts = [], scope }: Contract, sites: readonly Site[]): Site | undefined {
  const isLastVisited = ({ checkout }: Site): boolean =>
    checkout !== undefined && folderOf(scope.workspaceRoot, checkout) === checkouts.at(-1)
  return sites.find(({ changes }) => changes.some(({ path }) => path !== '.gitignore')) ?? sites.find(isLastVisited)
}

async function workLeftBy({ programs }: Search, site: Site, worked: readonly Site[]): Promise<LeftWork[]> {
  const left: LeftWork[] = []
  for (const other of worked.filter((each) => each !== site)) {
    const paths = (await workMissingFrom(site, other, programs)).map(({ path }) => path)
    if (paths.length > 0) left.push({ checkout: other.checkout, paths })
  }
  return left
}

/** The first site that holds all of the work, the workspace before any checkout. Failing that, the first with any. */
export async function chooseSite(
  search: Search,
  checkouts: readonly Checkout[],
): Promise<FollowedContract | undefined> {
  const { ledger, contract } = search
  const start = await startSnapshot(ledger, contract)
  if (!start) return undefined
  const others: Site[] = []
  const unread: LeftWork[] = []
  for (const [index, checkout] of checkouts.entries()) {
    const site =
      index < WORKSPACE_LIMITS.checkoutsExamined ? await checkoutSite(search, checkout, start.prefix) : undefined
    if (site && isOfProject(site, start)) others.push(site)
    else if (!site && checkout.isLinked) unread.push({ checkout, paths: [] })
  }
  const workspace = await workspaceSite(
    search,
    others.flatMap(({ checkout }) => checkout ?? []),
  )
  if (!workspace) return undefined

  const sites = [workspace, ...others]
  const worked = sites.filter(({ work }) => work.length > 0)
  let fallback: FollowedContract | undefined
  for (const site of worked) {
    const left = await workLeftBy(search, site, worked)
    if (left.length === 0) return movedTo(contract, site, unread)
    fallback ??= movedTo(contract, site, [...left, ...unread])
  }
  return fallback ?? movedTo(contract, siteWithoutWork(contract, sites) ?? workspace, unread)
}

/** The task in a checkout where a call runs. Undefined if what runs there says nothing of the task's work. */
export async function enterCheckout(search: Search, checkout: Checkout): Promise<FollowedContract | undefined> {
  const { ledger, contract } = search
  const root = contract.scope.workspaceRoot
  const start = await startSnapshot(ledger, contract)
  const top = findRepository(root)?.top ?? root
  const isPartOfWorkspace = start?.nested.includes(`${folderOf(top, checkout)}/`)
  const isNear = checkout.isLinked || checkout.isNew || isWithin(root, checkout.top)
  if (!start || isPartOfWorkspace || !isNear) return undefined
  const site = await checkoutSite(search, checkout, start.prefix)
  if (!site || !isOfProject(site, start)) return undefined
  // An untouched checkout beside a changed workspace may still load the change, and would make new failures look old.
  const isForComparing = site.work.length === 0 && (await workspaceSite(search, [checkout]))?.work.length !== 0
  return isForComparing ? undefined : movedTo(contract, site)
}
