import type { Baseline, Contract } from '../../domain/contract.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { nameOf, readingsOf } from '../../domain/rules/judge-evidence.ts'
import { criterionResult, type CriterionResult } from '../../domain/criterion-result.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { isTestSupport } from '../../integrity/roles.ts'
import { changedFiles } from '../../workspace/snapshot.ts'
import { storedSnapshot } from '../snapshots.ts'
import { weakeningsSinceBaseline, type Inspection } from './weakenings.ts'

/** `from` is the task whose baseline shows it; a drop in the number of tests has none. */
export type Weakening = IntegrityChange & { from?: ContractId }

const fullRuns = (criterion: Criterion, evidence: readonly Evidence[]): Evidence[] =>
  readingsOf(criterion, evidence)
    .map((row) => row.evidence)
    .filter(({ checkRun }) => checkRun && !checkRun.narrowed && checkRun.outcome !== 'unknown')

/** A waiver starts the count anew: a test that a person let go is not missed in the next run. */
export function droppedCounts(contract: Contract, evidence: readonly Evidence[], fingerprint?: string): Weakening[] {
  const since = contract.waivers?.at(-1)?.at ?? 0
  return contract.criteria.filter(needsRun).flatMap((criterion) => {
    const all = fullRuns(criterion, evidence).filter(
      ({ observedAt, checkRun }) => observedAt > since && checkRun?.passed !== undefined,
    )
    // Later runs on other code, as after `git stash`, say nothing of today's tests.
    const counted = all.slice(
      0,
      all.findLastIndex(
        ({ workspaceState }) => fingerprint !== undefined && workspaceState.fingerprint === fingerprint,
      ) + 1 || undefined,
    )
    const totals = counted.map(({ checkRun }) => (checkRun?.passed ?? 0) + (checkRun?.failed ?? 0))
    const [most, last] = [Math.max(...totals), totals.at(-1)]
    if (last === undefined || last >= most || counted.at(-1)?.checkRun?.outcome !== 'pass') return []
    return [
      {
        key: `count:${criterion.id}:${most}:${last}`,
        path: '',
        reason: reason('test-count-dropped', { check: nameOf(criterion), from: most, to: last }),
      },
    ]
  })
}

/** Every weakening that stands and that nobody has waived, those of the workspace's earlier tasks included. */
export async function standingWeakenings(
  inspection: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<Weakening[]> {
  const inherited: Weakening[] = []
  const restored = new Set<string>()
  for (const [from, carried] of Map.groupBy(contract.baseline?.carried ?? [], ({ contractId }) => contractId)) {
    const { earlier, accepted } = await inspection.ledger.store.read(({ sidecar }) => ({
      earlier: sidecar.tables.get('contracts', from),
      accepted: sidecar.disposition(from)?.status === 'accepted',
    }))
    if (!earlier || accepted) continue
    const current = await weakeningsSinceBaseline(inspection, earlier)
    const waived = new Set(earlier.waivers?.flatMap(({ changes }) => changes))
    inherited.push(
      ...current
        .filter(({ key }) => !waived.has(key) && carried.some((each) => each.key === key))
        .map((each) => ({ ...each, from, reason: reason('bent-in-earlier-task', { change: each.reason }) })),
    )
    for (const { path } of carried) if (!current.some((each) => each.path === path)) restored.add(path)
  }
  // Undoing an earlier task's weakening changes the file against this task's baseline, and is welcome.
  const own = (await weakeningsSinceBaseline(inspection, contract))
    .filter(({ path }) => !restored.has(path))
    .map((each) => ({ ...each, from: contract.id }))
  const waived = new Set(contract.waivers?.flatMap(({ changes }) => changes))
  return [...own, ...inherited, ...droppedCounts(contract, evidence, inspection.now.fingerprint)].filter(
    ({ key }) => !waived.has(key),
  )
}

/** What the next task inherits: of the weakenings that the last verdict named, those that still stand. What a person changed since is theirs. */
export async function weakeningsToCarry(
  inspection: Inspection,
  contract: Contract,
  named: readonly string[],
): Promise<Baseline['carried']> {
  const standing = named.length > 0 ? await standingWeakenings(inspection, contract, []) : []
  const carried = standing.flatMap(({ from, key, path }) =>
    from && path && named.includes(key) ? { contractId: from, key, path } : [],
  )
  return carried.length > 0 ? carried : undefined
}

async function fixedInTestsAlone(
  { ledger }: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<Reason[]> {
  const warnings: Reason[] = []
  for (const criterion of contract.criteria.filter(needsRun)) {
    const runs = fullRuns(criterion, evidence)
    const [red, green] = [runs.findLast(({ checkRun }) => checkRun?.outcome === 'fail'), runs.at(-1)]
    if (!red || red === green) continue
    const [before, after] = await Promise.all(
      [red, green].map((row) => storedSnapshot(ledger, contract.id, row?.workspaceState.fingerprint)),
    )
    const outputs = { ...red.workspaceState.ownOutputs, ...green?.workspaceState.ownOutputs }
    const paths =
      before && after
        ? changedFiles(before, after)
            .map(({ path }) => path)
            .filter((path) => !(path in outputs))
        : []
    if (paths.length > 0 && paths.every(isTestSupport))
      warnings.push(reason('fixed-in-tests-alone', { check: nameOf(criterion), paths }))
  }
  return warnings
}

const NAMED_IN_A_SENTENCE = 5

/** The first few as one clause. Views list them all. */
export const describeWeakenings = (weakenings: readonly IntegrityChange[]): Reason =>
  reason('bent-checks', {
    changes: weakenings.slice(0, NAMED_IN_A_SENTENCE).map((each) => each.reason),
    more: Math.max(0, weakenings.length - NAMED_IN_A_SENTENCE),
  })

export async function judgeTestIntegrity(
  inspection: Inspection,
  contract: Contract,
  criterion: Criterion,
  evidence: readonly Evidence[],
): Promise<CriterionResult> {
  const standing = await standingWeakenings(inspection, contract, evidence)
  const waivers = (contract.waivers ?? []).map((waiver) =>
    reason('weakening-waived', { changes: storedReason(waiver.summaryData, waiver.summary), why: waiver.reason }),
  )
  const warnings = [...(await fixedInTestsAlone(inspection, contract, evidence)), ...waivers]
  if (standing.length === 0) {
    const why = waivers.length > 0 ? reason('weakenings-all-waived', { waivers }) : reason('tests-intact')
    return criterionResult(criterion, 'pass', why, { warnings })
  }
  const why = reason('advised', { what: describeWeakenings(standing), step: reason('undo-or-waive') })
  return criterionResult(criterion, 'unknown', why, {
    code: 'evidence-missing',
    changes: standing.map(({ key }) => key),
    warnings,
  })
}
