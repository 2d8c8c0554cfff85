// A failure without a name can be called neither old nor new, and agents often cut the names away with `tail`.
import { homedir } from 'node:os'
import { resolveCheck } from '../../checks/resolve.ts'
import { commandForFiles } from '../../checks/select.ts'
import { wasRedacted } from '../../domain/redaction.ts'
import { filesAskedFor, ranAlike, repeats } from '../../domain/rules/standing-failures.ts'
import type { RecordedRun } from '../../domain/test-run.ts'
import { snapshotFiles } from '../../workspace/snapshot-files.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'

const isAgents = ({ row }: RecordedRun): boolean => row.testRun?.startedBy === 'agent'

/**
 * The commands that repeat, with all their output, those of the agent's runs that failed without naming every failure.
 * Where the agent's way of starting the runner is not known, or is in doubt, that of one of the `checks` stands in.
 */
export function commandsToNameFailures(
  root: string,
  now: Snapshot,
  runs: readonly RecordedRun[],
  checks: readonly string[],
): string[] {
  const project = { root, files: snapshotFiles(() => now), home: homedir() }
  const launcherOf = ({ launcher, runner }: RecordedRun): string | undefined =>
    launcher && !wasRedacted(launcher)
      ? launcher
      : checks.find((check) => resolveCheck(check, root, project.files).runners.includes(runner))
  return runs.flatMap((run, index) => {
    if (run.outcome !== 'fail' || run.failuresComplete || !isAgents(run)) return []
    const settles = (later: RecordedRun): boolean =>
      (later.outcome !== 'unknown' || !isAgents(later)) && (repeats(later, run) || ranAlike(later, run))
    const launcher = runs.slice(index + 1).some(settles) ? undefined : launcherOf(run)
    // A list of every file is another command: a program that reads its own arguments will see them.
    if (launcher && run.selection.whole) return launcher
    return (launcher && commandForFiles(launcher, filesAskedFor(run), project)) ?? []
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
