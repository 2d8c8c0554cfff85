// The first verdict on a change reads the test files and git's history, and later ones find all that in memory.
// So one is worked out, and thrown away, at a time when a person is waiting for the model anyway.
import type { Snapshot } from '../../workspace/snapshot.ts'
import { openTaskOf } from '../find-task.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureTask, isSnapshot } from '../snapshots.ts'
import { judgeTask } from './judge.ts'
import { loadTask } from './task.ts'

/** For the session's open task. `latest` spares it a capture of its own. */
export async function rehearseVerdict(ledger: Ledger, place: Place, latest?: Snapshot): Promise<void> {
  const open = await ledger.store.read(({ sidecar }) => openTaskOf(sidecar, place.sessionId ?? ''))
  if (!open || open.criteria.length === 0) return
  // A git that fails here, as when the host is shutting down, is no news for the person.
  const programs = { ...place.programs, onGit: undefined }
  const now = latest ?? (await captureTask(ledger, open, programs))
  if (!isSnapshot(now) || now.fingerprint === open.baseline?.fingerprint) return
  // The agent may change files meanwhile, so nothing that is read here may be remembered under the real fingerprint.
  const capture = { ...now, fingerprint: `rehearsal of ${now.fingerprint}` }
  await judgeTask(ledger, await loadTask(ledger, open.id, place), { ...place, programs }, { capture })
}
