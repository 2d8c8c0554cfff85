// A failure without a name can be called neither old nor new, and agents often cut the names away with `tail`.
import { homedir } from 'node:os'
import { commandForFiles } from '../../checks/select.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { filesAskedFor, repeats } from '../../domain/rules/standing-failures.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { snapshotFiles } from '../../workspace/snapshot-files.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'

/** The commands that repeat, with all their output, those of the agent's runs that failed without naming every failure. */
export function commandsToNameFailures(root: string, now: Snapshot, runs: readonly RecordedRun[]): string[] {
  const project = { root, files: snapshotFiles(() => now), home: homedir() }
  const isAgents = ({ row }: RecordedRun): boolean => row.testRun?.startedBy === 'agent'
  return runs.flatMap((run, index) => {
    const { outcome, failuresComplete, launcher } = run
    if (outcome !== 'fail' || failuresComplete || !isAgents(run) || !launcher || wasRedacted(launcher)) return []
    const settles = (later: RecordedRun): boolean =>
      (later.outcome !== 'unknown' || !isAgents(later)) && repeats(later, run)
    if (runs.slice(index + 1).some(settles)) return []
    return commandForFiles(launcher, filesAskedFor(run), project) ?? []
  })
}

/** Old failures are excused only beside tests that passed, and without `-v` Go does not say that any did. */
export function commandsToCountPasses(runs: readonly RecordedRun[]): string[] {
  return runs.flatMap((run, index) => {
    const { runner, outcome, passed, launcher = '', command } = run
    if (runner !== 'go test' || outcome !== 'fail' || passed !== undefined || / -(v|json)\b/.test(command)) return []
    if (runs.slice(index + 1).some((later) => repeats(later, run)) || wasRedacted(launcher + command)) return []
    const start = launcher.lastIndexOf('go test')
    return start >= 0 && command.startsWith('go test')
      ? launcher.slice(0, start) + command.replace('go test', '$& -v')
      : []
  })
}
