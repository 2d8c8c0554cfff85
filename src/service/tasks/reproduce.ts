import { homedir } from 'node:os'
import { commandForTests } from '../../checks/select.ts'
import type { FailingTest } from '../../domain/criterion-result.ts'
import { WEB_LIMITS } from '../../domain/limits.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { snapshotFiles } from '../../workspace/snapshot-files.ts'
import type { Ledger } from '../ledger.ts'
import { storedSnapshot } from '../snapshots.ts'
import type { Task } from '../verdict/task.ts'

/** For each failure, a line that shows it again from the workspace root: the test alone if possible, else the run that showed it. */
export async function commandsToReproduce(
  ledger: Ledger,
  { contract, evidence }: Pick<Task, 'contract' | 'evidence'>,
  failures: readonly FailingTest[],
): Promise<Record<string, string>> {
  const commands: [test: string, command: string][] = []
  const byRun = Map.groupBy(failures.slice(0, WEB_LIMITS.failuresReproduced), ({ evidenceId }) => evidenceId)
  for (const [evidenceId, some] of byRun) {
    const row = evidence.find(({ id }) => id === evidenceId)
    if (!row) continue
    const snapshot = await storedSnapshot(ledger, contract.id, row.workspaceState.fingerprint)
    const project = { root: contract.scope.workspaceRoot, files: snapshotFiles(() => snapshot), home: homedir() }
    const launcher = row.testRun?.launcher
    const whole = row.testRun?.command ?? row.checkRun?.commandLabel
    for (const { test, file } of some) {
      const canNarrow = launcher && snapshot && !wasRedacted(test)
      const alone = canNarrow ? commandForTests(launcher, [{ id: test, file, status: 'failed' }], project) : undefined
      const command = alone ?? whole
      if (command) commands.push([test, command])
    }
  }
  return Object.fromEntries(commands)
}
