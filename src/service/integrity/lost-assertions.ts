// Beside a change to source, a lost assertion is only noted. One that went because its test failed is a weakening.
import type { Contract } from '../../domain/contract.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { failingTests, filesAskedFor } from '../../domain/rules/standing-failures.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { isTestSupport } from '../../integrity/roles.ts'
import { changedFiles } from '../../workspace/snapshot.ts'
import { storedSnapshot } from '../snapshots.ts'
import type { Inspection } from './changed-texts.ts'
import { isNamed } from './test-names.ts'

const isRemoval = ({ reason: { code, params } }: IntegrityChange): boolean =>
  code === 'expectation-changed' && params?.removed === true && params.name !== ''

/** `editedSince` are the files that differ between the run and now. */
function failedIn(run: RecordedRun, { path, reason: { params } }: IntegrityChange, editedSince: string[]): boolean {
  if (!editedSince.includes(path)) return false
  // A test that a mixin declares fails under the name of another class.
  const title = String(params?.name).split(' > ').at(-1)!
  if (failingTests(run).some((result) => isNamed(result, title, path))) return true
  return !run.failuresComplete && filesAskedFor(run).includes(path) && editedSince.every(isTestSupport)
}

export async function removedAfterFailure(
  { ledger, now }: Inspection,
  contract: Contract,
  runs: readonly RecordedRun[],
  expectations: readonly IntegrityChange[],
): Promise<IntegrityChange[]> {
  const removals = expectations.filter(isRemoval)
  const blamed = new Set<IntegrityChange>()
  for (const run of removals.length > 0 ? runs.filter(({ outcome }) => outcome === 'fail') : []) {
    const then = await storedSnapshot(ledger, contract.id, run.row.workspaceState.fingerprint)
    const editedSince = then ? changedFiles(then, now).map(({ path }) => path) : []
    for (const removal of removals) if (failedIn(run, removal, editedSince)) blamed.add(removal)
  }
  return Array.from(blamed, (each) => ({ ...each, reason: reason('bent-after-failure', { change: each.reason }) }))
}
