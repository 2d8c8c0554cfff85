import type { Baseline, Contract } from '../../domain/contract.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { ContractId } from '../../domain/ids.ts'
import { nameOf } from '../../domain/rules/judge-evidence.ts'
import { criterionResult, type CriterionResult } from '../../domain/criterion-result.ts'
import type { Note } from '../../domain/notes.ts'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { storedReason } from '../../domain/reasons/stored.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { isTestSupport } from '../../integrity/roles.ts'
import { changedFiles } from '../../workspace/snapshot.ts'
import { storedSnapshot } from '../snapshots.ts'
import { recordedRuns } from '../test-runs.ts'
import type { Bends } from './bent-files.ts'
import type { Inspection } from './changed-texts.ts'
import { droppedCounts, fullRuns, skippedInRuns } from './fewer-tests.ts'
import { removedAfterFailure } from './lost-assertions.ts'
import { isNamed } from './test-names.ts'
import { isWaived } from './waivers.ts'
import { bendsSinceBaseline } from './weakenings.ts'

/** `from` is the task whose baseline shows it; a drop in the number of tests has none. */
export type Weakening = IntegrityChange & { from?: ContractId }

/** An earlier task, to be held against the files that this one works on. */
export const inCheckoutOf = ({ scope: { workspaceRoot } }: Contract, earlier: Contract): Contract => ({
  ...earlier,
  scope: { ...earlier.scope, workspaceRoot },
})

/** The weakenings that earlier tasks handed on and that still stand, and the files in which none is left. */
async function inheritedWeakenings(
  inspection: Inspection,
  contract: Contract,
): Promise<{ inherited: Weakening[]; restored: Set<string> }> {
  const inherited: Weakening[] = []
  const restored = new Set<string>()
  for (const [from, carried] of Map.groupBy(contract.baseline?.carried ?? [], ({ contractId }) => contractId)) {
    const { earlier, accepted } = await inspection.ledger.store.read(({ sidecar }) => ({
      earlier: sidecar.tables.get('contracts', from),
      accepted: sidecar.disposition(from)?.status === 'accepted',
    }))
    if (!earlier || accepted) continue
    // An expectation that was bent stays so, whatever source has changed since.
    const { weakenings, expectations } = await bendsSinceBaseline(inspection, inCheckoutOf(contract, earlier))
    const current = [...weakenings, ...expectations]
    const isCarried = ({ key, path, reason: { code } }: IntegrityChange): boolean =>
      carried.some((each) => each.key === key || (code === 'earlier-tests-unreadable' && each.path === path))
    for (const each of current.filter(isCarried).filter((change) => !isWaived(earlier, change)))
      inherited.push({ ...each, from, reason: reason('bent-in-earlier-task', { change: each.reason }) })
    for (const { path } of carried) if (!current.some((each) => each.path === path)) restored.add(path)
  }
  return { inherited, restored }
}

/** The keys of tests that look removed, although a run on today's code names them as passed. */
async function seenToPass(
  { ledger, now }: Inspection,
  evidence: readonly Evidence[],
  weakenings: readonly IntegrityChange[],
  names: Bends['mayStillRun'],
): Promise<Set<string>> {
  if (names.size === 0) return new Set()
  const runs = await recordedRuns(
    ledger,
    evidence.filter(({ workspaceState }) => workspaceState.fingerprint === now.fingerprint),
  )
  const passed = runs.flatMap(({ trustworthy, results }) =>
    trustworthy ? results.filter(({ status }) => status === 'passed') : [],
  )
  const wasSeen = ({ key, path }: IntegrityChange): boolean =>
    names.has(key) && passed.some((result) => isNamed(result, names.get(key)!, path))
  return new Set(weakenings.filter(wasSeen).map(({ key }) => key))
}

/** Beside one of these, a skip that the runs show would be said twice. */
const TELLS_OF_SKIP = new Set(['test-weakened', 'test-helper-skips', 'test-run-cut-short', 'test-count-dropped'])

/** Every bend that stands and that nobody has waived, the weakenings of the workspace's earlier tasks included. */
export async function standingBends(
  inspection: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<Pick<Bends, 'expectations' | 'suppressions' | 'sourcesWithTests'> & { weakenings: Weakening[] }> {
  const { inherited, restored } = await inheritedWeakenings(inspection, contract)
  const bends = await bendsSinceBaseline(inspection, contract)
  const { weakenings, expectations, suppressions, sourcesWithTests, folded, mayStillRun } = bends
  const today = inspection.now.fingerprint
  const hasRunsToCompare = evidence.filter(({ testRun }) => testRun).length > 1
  const runs = hasRunsToCompare ? await recordedRuns(inspection.ledger, evidence) : []
  const stillRun = await seenToPass(inspection, evidence, weakenings, mayStillRun)
  const removed = await removedAfterFailure(inspection, contract, runs, expectations)
  // Undoing an earlier task's weakening changes the file against this task's baseline, and is welcome.
  const own = [...weakenings, ...removed]
    .filter(({ key, path }) => !restored.has(path) && !stillRun.has(key))
    .map((each) => ({ ...each, from: contract.id }))
  const dropped = droppedCounts(contract, evidence, runs, today, folded)
  const stands = (change: IntegrityChange): boolean => !isWaived(contract, change)
  const seen = [...own, ...inherited, ...dropped].filter(stands)
  const isSkipSeen = seen.some((each) => TELLS_OF_SKIP.has(each.reason.code))
  return {
    weakenings: isSkipSeen ? seen : [...seen, ...skippedInRuns(contract, runs, today)],
    sourcesWithTests,
    expectations: expectations.filter((each) => stands(each) && !removed.some(({ key }) => key === each.key)),
    suppressions,
  }
}

export const standingWeakenings = async (
  inspection: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
): Promise<Weakening[]> => (await standingBends(inspection, contract, evidence)).weakenings

/** What the next task inherits: of the weakenings that the last verdict named, those that still stand. What a person changed since is theirs. */
export async function weakeningsToCarry(
  inspection: Inspection,
  contract: Contract,
  evidence: readonly Evidence[],
  named: readonly string[],
): Promise<Baseline['carried']> {
  const standing = named.length > 0 ? await standingWeakenings(inspection, contract, evidence) : []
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
  const bends = await standingBends(inspection, contract, evidence)
  const { weakenings: standing, expectations, suppressions, sourcesWithTests } = bends
  const notes: Note[] = []
  if (sourcesWithTests.length > 0)
    notes.push({ code: 'tests-in-source', reason: reason('tests-in-source', { paths: sourcesWithTests }) })
  if (expectations.length > 0)
    notes.push({
      code: 'expectations-changed',
      reason: reason('expectations-followed-source', { changes: describeWeakenings(expectations) }),
    })
  if (suppressions.length > 0)
    notes.push({
      code: 'suppressions-added',
      reason: reason('suppressions-unchecked', { changes: describeWeakenings(suppressions) }),
    })
  const waivers = (contract.waivers ?? []).map((waiver) =>
    reason('weakening-waived', { changes: storedReason(waiver.summaryData, waiver.summary), why: waiver.reason }),
  )
  const warnings = [...(await fixedInTestsAlone(inspection, contract, evidence)), ...waivers]
  if (standing.length === 0) {
    const why = waivers.length > 0 ? reason('weakenings-all-waived', { waivers }) : reason('tests-intact')
    return criterionResult(criterion, 'pass', why, { warnings, notes })
  }
  const why = reason('advised', { what: describeWeakenings(standing), step: reason('undo-or-waive') })
  return criterionResult(criterion, 'unknown', why, {
    code: 'evidence-missing',
    changes: standing.map(({ key }) => key),
    warnings,
    notes,
  })
}
