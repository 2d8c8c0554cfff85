// An agent may do its work in a worktree or a clone. The task then follows it: in memory, its workspace and its start
// become those of that checkout. Evidence speaks of content, not of a folder, so it still holds once the work is merged.
import type { Contract } from '../domain/contract.ts'
import { checkoutAround, folderOf, otherCheckouts, type Checkout } from '../workspace/checkouts.ts'
import { isWithin } from '../workspace/paths.ts'
import type { Programs } from '../workspace/programs.ts'
import type { Ledger } from './ledger.ts'

/** Work that stands apart from the rest. */
export interface LeftWork {
  /** Absent for the workspace itself. */
  checkout?: Checkout | undefined
  /** Empty where the checkout cannot be read. */
  paths: string[]
}

/** Never stored. */
export interface FollowedContract extends Contract {
  followed: {
    stored: Contract
    /** Absent where the work is in the workspace. */
    checkout?: Checkout
    left: LeftWork[]
  }
}

const isFollowed = (contract: Contract): contract is FollowedContract => 'followed' in contract

/** The contract with the workspace that the task was opened in. */
export const asOpened = (contract: Contract): Contract => (isFollowed(contract) ? contract.followed.stored : contract)

export const checkoutOf = (contract: Contract): Checkout | undefined =>
  isFollowed(contract) ? contract.followed.checkout : undefined

/** For a call that runs in the workspace, wherever the task's work is. */
export const inWorkspace = (contract: Contract): FollowedContract =>
  isFollowed(contract) ? contract : { ...contract, followed: { stored: contract, left: [] } }

/** Any other checkout may be a person's or another session's. */
export function isCheckoutOfTask({ scope, checkouts = [] }: Contract, checkout: Checkout): boolean {
  const root = scope.workspaceRoot
  return (checkout.isNew && isWithin(root, checkout.top)) || checkouts.includes(folderOf(root, checkout))
}

export const checkoutsAround = ({ scope, createdAt, checkouts, baseline }: Contract): Checkout[] =>
  scope.workspaceRoot && baseline?.fingerprint ? otherCheckouts(scope.workspaceRoot, createdAt, checkouts) : []

/** The task where its work is now. Without a checkout of its own, this starts no program. */
export async function followWork(ledger: Ledger, contract: Contract, programs: Programs): Promise<FollowedContract> {
  if (isFollowed(contract)) return contract
  const checkouts = checkoutsAround(contract).filter((checkout) => isCheckoutOfTask(contract, checkout))
  if (checkouts.length === 0) return inWorkspace(contract)
  const { chooseSite } = await import('./choose-site.ts')
  return (await chooseSite({ ledger, programs, contract }, checkouts)) ?? inWorkspace(contract)
}

/** The task for a call of its agent that runs something in `folder`, if that is in another checkout. It is the task's from then on. */
export async function followCall(
  ledger: Ledger,
  contract: Contract,
  programs: Programs,
  folder: string | undefined,
): Promise<FollowedContract | undefined> {
  const root = contract.scope.workspaceRoot
  const checkout = root && folder && folder !== root ? checkoutAround(folder, root, contract.createdAt) : undefined
  if (!checkout) return undefined
  const { enterCheckout } = await import('./choose-site.ts')
  const followed = await enterCheckout({ ledger, programs, contract }, checkout)
  const visited = folderOf(root, checkout)
  if (followed && contract.checkouts?.at(-1) !== visited) {
    await ledger.store.write(({ sidecar }) => {
      const stored = sidecar.contract(contract.id)
      const earlier = (stored.checkouts ?? []).filter((each) => each !== visited)
      sidecar.putContract({ ...stored, checkouts: [...earlier, visited] }, stored.revision)
    })
  }
  return followed
}
