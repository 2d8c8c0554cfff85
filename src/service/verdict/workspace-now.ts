import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { WorkspaceNow } from '../../domain/judge-evidence.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { changedFiles, hashOf } from '../../workspace/snapshot.ts'
import { hasPathFilter, pathsThatMatter } from '../../workspace/task-scope.ts'
import type { Ledger } from '../ledger.ts'
import { isSnapshot, storedSnapshot, type Capture } from '../snapshots.ts'

/** Compares the workspace as it is with the baseline, and with the contents that the evidence speaks of. */
export async function compareWorkspace(
  ledger: Ledger,
  contract: Contract,
  evidence: readonly Evidence[],
  capture: Capture,
): Promise<WorkspaceNow> {
  const workspace = { now: Date.now(), hasWorkspace: contract.scope.workspaceRoot !== '' }
  if (!isSnapshot(capture)) return { ...workspace, problem: capture.problem, changedSince: () => undefined }

  const matters = await pathsThatMatter(contract.scope)
  const baseline = await storedSnapshot(ledger, contract.id, contract.baseline?.fingerprint)
  // Clearing away an output that the task began without is no edit either.
  const outputs = new Set(
    evidence
      .flatMap(({ workspaceState }) => Object.entries(workspaceState.ownOutputs ?? {}))
      .flatMap(([path, hash]) => [
        `${hash} ${path}`,
        ...(baseline && hashOf(baseline, path) === undefined ? [` ${path}`] : []),
      ]),
  )
  const contentOf = ({ workspaceState }: Evidence): string | undefined =>
    workspaceState.fingerprint ?? workspaceState.recordedOn
  // With nothing left out, another fingerprint is other content, and only each criterion's last row needs the files' names.
  const stamped = evidence.filter(contentOf)
  const compared =
    hasPathFilter(contract.scope) || outputs.size > 0
      ? stamped
      : [...new Map(stamped.map((row) => [row.criterionId, row])).values()]
  const fingerprints = [...new Set([contract.baseline?.fingerprint, ...compared.map(contentOf).reverse()])].slice(
    0,
    RUN_LIMITS.statesCompared,
  )

  const changes = new Map<string, string[]>([[capture.fingerprint, []]])
  for (const fingerprint of fingerprints) {
    const then =
      fingerprint === capture.fingerprint ? undefined : await storedSnapshot(ledger, contract.id, fingerprint)
    if (!then) continue
    changes.set(
      then.fingerprint,
      changedFiles(then, capture)
        .filter(({ path, after = '' }) => matters(path) && !outputs.has(`${after} ${path}`))
        .map(({ path }) => path),
    )
  }
  return { ...workspace, changedSince: (fingerprint) => changes.get(fingerprint) }
}
