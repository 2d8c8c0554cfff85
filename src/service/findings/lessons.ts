// Most tasks teach nothing, so this loads little, and reaches the rest of the finding ledger only if there is a lesson.
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { revisionsOf } from '../../domain/findings/lessons.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import { heldLessons } from '../../persistence/findings/lessons.ts'
import { projectIdOf } from '../../persistence/findings/projects.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recordedRuns } from '../test-runs.ts'

/** `verdict` has just been recorded for the task, which is the newest of its workspace. */
export async function learnFromTask(
  ledger: Ledger,
  place: Place,
  { contract, evidence }: { contract: Contract; evidence: readonly Evidence[] },
  verdict: VerificationRun,
): Promise<void> {
  const observed = {
    runs: await recordedRuns(ledger, evidence),
    failures: verdict.results.flatMap(({ failures }) => failures ?? []),
    change: verdict.changes ?? [],
    startFingerprint: contract.baseline?.fingerprint,
    timeLimitMs: contract.verificationPolicy.commandTimeoutMs,
  }
  const key = contract.scope.project ?? ''
  const held = await ledger.store.read(({ sql }) => heldLessons(sql, projectIdOf(sql, { key })))
  if (revisionsOf([...held.keys()], observed).length > 0)
    await (await import('./record-lessons.ts')).recordLessons(ledger, place, contract, observed)
}
