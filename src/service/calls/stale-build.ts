import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { PlannedTests } from '../../checks/line.ts'
import { mayBuild } from '../../checks/runs/suite.ts'
import { relativePath } from '../../checks/shell/context.ts'
import { leavesOf } from '../../checks/shell/flow.ts'
import type { Contract } from '../../domain/contract.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import { changedFiles, type Snapshot } from '../../workspace/snapshot.ts'
import { unbuiltSource } from '../integrity/unbuilt-source.ts'
import type { Ledger } from '../ledger.ts'
import { startSnapshot, storedSnapshot } from '../snapshots.ts'
import type { PlannedCall } from './call.ts'

const BUILDS_BY_TIME = /(?:^|\/)(?:g?make|ninja|meson|cmake|ctest|cargo)$/
const COMPILED = /\.(?:c|cc|cpp|cxx|h|hh|hpp|rs)$/

/** Its content was replaced after that moment, but its date is earlier, as after `mv a.c.bak a.c` or `cp -p`. */
function isDatedBefore(file: string, moment: number): boolean {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats !== undefined && stats.mtimeMs < moment && stats.ctimeMs > moment
}

/** A source that a build tool which compares times may have passed over, so that the run tested an old binary. */
export async function backdatedSource(
  ledger: Ledger,
  contract: Contract,
  programs: readonly string[],
  now: Snapshot,
): Promise<string | undefined> {
  if (!programs.some((program) => BUILDS_BY_TIME.test(program))) return undefined
  const evidence = await ledger.store.read(({ sidecar }) => sidecar.evidence(contract.id))
  const lastSeen = new Map([[contract.baseline?.fingerprint, contract.createdAt]])
  for (const {
    checkRun,
    testRun,
    workspaceState: { fingerprint },
    observedAt,
  } of evidence) {
    if (!(checkRun ?? testRun) || fingerprint === undefined) continue
    lastSeen.delete(fingerprint)
    lastSeen.set(fingerprint, observedAt)
  }
  lastSeen.delete(now.fingerprint)
  for (const [fingerprint, moment] of [...lastSeen].slice(-RUN_LIMITS.earlierBuilds)) {
    const earlier = await storedSnapshot(ledger, contract.id, fingerprint)
    const found =
      earlier &&
      changedFiles(earlier, now).find(
        ({ path, before }) =>
          before !== undefined &&
          COMPILED.test(path) &&
          isDatedBefore(join(contract.scope.workspaceRoot, path), moment),
      )
    if (found) return found.path
  }
  return undefined
}

/** As in `npm test && npm run build`. */
function precedesItsBuild({ execution: { line, step, project } }: PlannedTests): boolean {
  const builds = leavesOf(line).filter((each) => each !== step && mayBuild(each, project))
  return builds.length > 0 && builds.every(({ index }) => index > step.index)
}

/** Asked before the line runs: by its end, its build will have made the old one look fresh. */
export async function unbuiltUntilLater(
  ledger: Ledger,
  { contract, plan }: PlannedCall,
  tested: Snapshot,
): Promise<Map<number, Reason>> {
  const reasons = new Map<number, Reason>()
  for (const { execution } of plan.tests.filter((each) => each.likely && precedesItsBuild(each))) {
    const { step } = execution
    const start = await startSnapshot(ledger, contract)
    const folder = relativePath(contract.scope.workspaceRoot, step.cwd)
    const whole = { step, folder, selection: { whole: true, files: [], partOf: [] }, results: [] }
    const why = start && (await unbuiltSource({ contract, start, tested }, [whole]))
    if (why) reasons.set(step.index, why)
  }
  return reasons
}
