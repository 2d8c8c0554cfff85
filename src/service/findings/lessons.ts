// Most tasks teach nothing, so this loads little, and reaches the rest of the finding ledger only if there is a lesson.
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { revisionsOf } from '../../domain/findings/lessons.ts'
import type { Lesson } from '../../domain/findings/records.ts'
import type { VerificationRun } from '../../domain/verification-run.ts'
import { citesTestRuns } from '../../persistence/findings/presence.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recordedRuns } from '../test-runs.ts'

async function lessonsOfProject({ store }: Ledger, key: string): Promise<Lesson[]> {
  if (!(await store.read(({ sql }) => citesTestRuns(sql)))) return []
  const { heldLessons } = await import('../../persistence/findings/lessons.ts')
  const { projectIdOf } = await import('../../persistence/findings/projects.ts')
  return store.read(({ sql }) => [...heldLessons(sql, projectIdOf(sql, { key })).keys()])
}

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
  if (revisionsOf(await lessonsOfProject(ledger, contract.scope.project ?? ''), observed).length > 0)
    await (await import('./record-lessons.ts')).recordLessons(ledger, place, contract, observed)
}
