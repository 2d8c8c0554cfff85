// A verdict speaks of one checkout. It says which, and names the work that stands anywhere else.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Change } from '../../domain/change.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { WORKSPACE_LIMITS } from '../../domain/limits.ts'
import { advised, reason, type Reason } from '../../domain/reasons/reason.ts'
import { withReasons } from '../../domain/verdict.ts'
import { reasonsOfVerdict, type Verdict } from '../../domain/verification-run.ts'
import { folderOf } from '../../workspace/checkouts.ts'
import { checkoutsAround, isCheckoutOfTask, type FollowedContract, type LeftWork } from '../follow-work.ts'
import type { Inspection } from './changed-texts.ts'

interface Activity {
  evidence: readonly Evidence[]
  change: Change | undefined
  /** A call of the session may have written something. */
  hasWritten: boolean
}

function leftReason({ scope }: Contract, { checkout, paths }: LeftWork): Reason {
  const files = { first: paths[0], count: paths.length }
  if (!checkout) return reason('work-in-workspace', files)
  const folder = folderOf(scope.workspaceRoot, checkout)
  return reason('work-in-other-checkout', { ...files, folder, linked: checkout.isLinked })
}

/** A checkout that is not known to be the task's, or that holds another project, and that changed meanwhile. */
async function changedBeside(inspection: Inspection, contract: Contract): Promise<LeftWork | undefined> {
  const { ledger, programs, now } = inspection
  const candidates = checkoutsAround(contract).filter((checkout) =>
    checkout.isLinked
      ? !isCheckoutOfTask(contract, checkout)
      : !now.nested.includes(`${now.prefix}${folderOf(contract.scope.workspaceRoot, checkout)}/`),
  )
  for (const checkout of candidates.slice(0, WORKSPACE_LIMITS.checkoutsExamined)) {
    const { checkoutSite } = await import('../work-sites.ts')
    const site = await checkoutSite({ ledger, programs, contract }, checkout, checkout.isLinked ? now.prefix : '')
    if (site?.work.length) return { checkout, paths: site.work.map(({ path }) => path) }
  }
  return undefined
}

/** A checkout in which changed code was tested, and that has since been removed. */
function removedCheckout(
  { scope, baseline, checkouts = [] }: Contract,
  evidence: readonly Evidence[],
): string | undefined {
  const testedChange = evidence.some(
    ({ workspaceState: { fingerprint } }) => fingerprint !== undefined && fingerprint !== baseline?.fingerprint,
  )
  return testedChange ? checkouts.findLast((folder) => !existsSync(resolve(scope.workspaceRoot, folder))) : undefined
}

/** Where the work of a task may be, whose agent wrote something although no code has changed. */
async function workOutOfSight(
  inspection: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<Reason | undefined> {
  const beside = await changedBeside(inspection, contract)
  if (beside) {
    const base = contract.baseline?.head?.slice(0, 12) ?? 'BRANCH'
    return advised(leftReason(contract, beside), reason('step-judge-checkout', { base }))
  }
  const { branchLeftBehind } = await import('../../workspace/checkout-history.ts')
  const { scope, createdAt } = contract
  const branch = await branchLeftBehind(scope.workspaceRoot, createdAt, inspection.programs).catch(() => undefined)
  const folder = removedCheckout(contract, evidence)
  return (branch ?? folder)
    ? advised(reason('work-not-checked-out', { folder, branch }), reason('step-gather-work'))
    : undefined
}

/** Why the verdict on one checkout is none on the task. */
async function workElsewhere(
  inspection: Inspection,
  { followed: { stored, left } }: FollowedContract,
  { evidence, change, hasWritten }: Activity,
): Promise<Reason | undefined> {
  if (left[0]) return advised(leftReason(stored, left[0]), reason('step-gather-work'))
  const changesCode = change?.some(({ role }) => role === 'source' || role === 'test')
  return hasWritten && changesCode === false ? workOutOfSight(inspection, stored, evidence) : undefined
}

/** A failure stands. Anything else is undecided, since the checks did not see all of the work. */
function withWorkElsewhere(verdict: Verdict, why: Reason): Verdict {
  const reasons = verdict.status === 'not-run' ? [] : reasonsOfVerdict(verdict)
  if (verdict.status === 'failed') return { ...verdict, ...withReasons([...reasons, why]) }
  const notes = verdict.notes?.filter(({ code }) => code !== 'no-file-changed')
  return { ...verdict, status: 'inconclusive', labelStrength: 'unknown', notes, ...withReasons([why, ...reasons]) }
}

/** The first reason says where, if that is not the workspace. */
export function sayingWhere({ followed: { stored, checkout } }: FollowedContract, reasons: Reason[]): Reason[] {
  const [first, ...others] = reasons
  if (!checkout || !first) return reasons
  const where = { folder: folderOf(stored.scope.workspaceRoot, checkout), linked: checkout.isLinked }
  if (first.code !== 'advised') return [reason('in-checkout', { ...where, what: first }), ...others]
  const { what, step } = first.params as { what: Reason; step: Reason }
  return [advised(reason('in-checkout', { ...where, what }), step), ...others]
}

/** Makes the verdict on one checkout the task's. */
export async function ofAllWork(
  inspection: Inspection,
  contract: FollowedContract,
  verdict: Verdict,
  activity: Activity,
): Promise<Verdict> {
  const isElsewhere = contract.followed.checkout !== undefined && verdict.status !== 'not-run'
  const placed = isElsewhere
    ? { ...verdict, ...withReasons(sayingWhere(contract, reasonsOfVerdict(verdict))) }
    : verdict
  const elsewhere = await workElsewhere(inspection, contract, activity)
  return elsewhere ? withWorkElsewhere(placed, elsewhere) : placed
}
