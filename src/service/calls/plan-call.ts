import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { planLine, simpleCommandTexts, type LinePlan, type PlannedRun, type ShellState } from '../../checks/line.ts'
import type { Contract } from '../../domain/contract.ts'
import type { CommandCriterion } from '../../domain/criterion.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { realPathOf } from '../../workspace/paths.ts'
import { snapshotFiles } from '../../workspace/snapshot-files.ts'
import { checksOf } from '../check-commands.ts'
import type { Ledger } from '../ledger.ts'
import { startSnapshot } from '../snapshots.ts'
import type { PlannedCall } from './call.ts'

/** Which checks and tests a line runs, and what else it may do. `shell` is the state of a persistent shell. */
export async function planCall(
  ledger: Ledger,
  contract: Contract,
  cwd: string,
  { command, dialect, workdir }: ShellCall,
  shell?: ShellState,
): Promise<PlannedCall> {
  const root = contract.scope.workspaceRoot
  const typed = (): string[] => [command.trim(), ...simpleCommandTexts(command)]
  const checks = root ? await checksOf(contract.criteria, root, typed) : []
  const content = { snapshot: await startSnapshot(ledger, contract) }
  const plan = planLine({
    command,
    dialect,
    root,
    workdir: workdir === undefined ? cwd : await realPathOf(resolve(cwd, workdir)).catch(() => ''),
    files: snapshotFiles(() => content.snapshot),
    shell,
    home: homedir(),
    checks: checks.map((check) => ({ id: check.criterion.id, command: check.command })),
  })
  return { contract, command, plan, content }
}

/** At how many places the line may write, other than by running a check: before its checks, and after them. */
export function writesBesideChecks({ readOnly, runs }: LinePlan): number {
  if (runs.length === 0) return Number(!readOnly)
  return Number(runs.some(({ actsBefore }) => actsBefore)) + Number(runs.some(({ actsAfter }) => actsAfter))
}

export const criterionOf = ({ contract }: PlannedCall, run: PlannedRun): CommandCriterion =>
  contract.criteria.find(({ id }) => id === run.checkId) as CommandCriterion
