import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { LinePlan, PlannedRun, ShellState } from '../../checks/line.ts'
import type { Assessment } from '../../checks/types.ts'
import { bindRun, type Binding, type LineChange } from '../../domain/binding.ts'
import type { Contract } from '../../domain/contract.ts'
import type { CommandCriterion } from '../../domain/criterion.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import type { ShellCall } from '../../domain/observation.ts'
import { isTestFile } from '../../integrity/roles.ts'
import type { Attachment } from '../../persistence/attachments.ts'
import { isKeptByRunner, looksLikeSourceOrTest } from '../../workspace/file-roles.ts'
import { confinePath, realPathOf } from '../../workspace/paths.ts'
import { projectFiles, readSmallText } from '../../workspace/project-files.ts'
import { changedFiles, listFiles, type FileChange, type Snapshot } from '../../workspace/snapshot.ts'
import { pathsThatMatter } from '../../workspace/task-scope.ts'
import type { Ledger, Place } from '../ledger.ts'
import { isSnapshot, captureTask, snapshotAttachments, storedSnapshot, type Capture } from '../snapshots.ts'
import { checksOf } from './check-commands.ts'
import { backdatedSource } from './stale-build.ts'

/** A command line, and what it means for a task's checks. */
export interface Line {
  contract: Contract
  command: string
  plan: LinePlan
}

/** `capture` supplies the test files where it is newer than the baseline. */
export async function planTaskLine(
  ledger: Ledger,
  contract: Contract,
  cwd: string,
  call: ShellCall,
  shell?: ShellState,
  capture?: Capture,
): Promise<Line> {
  const { planLine, simpleCommandTexts } = await import('../../checks/line.ts')
  const { command, dialect } = call
  const root = contract.scope.workspaceRoot
  const checks = root
    ? await checksOf(contract.criteria, root, () => [command.trim(), ...simpleCommandTexts(command)])
    : []
  const known = isSnapshot(capture)
    ? capture
    : await storedSnapshot(ledger, contract.id, contract.baseline?.fingerprint)
  const files = projectFiles(() =>
    known
      ? [...listFiles(known)].map(({ path }) => path).filter((path) => !path.startsWith('../') && isTestFile(path))
      : [],
  )
  const workdir = call.workdir === undefined ? cwd : await realPathOf(resolve(cwd, call.workdir)).catch(() => '')
  const plan = planLine({
    command,
    dialect,
    root,
    workdir,
    files,
    shell,
    home: homedir(),
    checks: checks.map((check) => ({ id: check.criterion.id, command: check.command })),
  })
  return { contract, command, plan }
}

/** At how many places the line may write, other than by running a check: before its checks, and after them. */
export const writesBesideChecks = ({ readOnly, runs }: LinePlan): number =>
  runs.length === 0
    ? Number(!readOnly)
    : Number(runs.some(({ actsBefore }) => actsBefore)) + Number(runs.some(({ actsAfter }) => actsAfter))

export const criterionOf = ({ contract }: Line, run: PlannedRun): CommandCriterion =>
  contract.criteria.find(({ id }) => id === run.checkId) as CommandCriterion

const reportPathOf = (line: Line, run: PlannedRun): string | undefined => {
  const { specification } = criterionOf(line, run)
  return specification.kind === 'test-report' ? specification.reportPath : undefined
}

async function reportFile(root: string, path: string): Promise<{ file: string; stamp: string } | undefined> {
  try {
    const file = await confinePath(root, path)
    const stats = statSync(file, { bigint: true })
    return { file, stamp: `${stats.ino}:${stats.size}:${stats.mtimeNs}` }
  } catch {
    return undefined
  }
}

async function assessReport(file: string): Promise<Assessment> {
  const text = readSmallText(file, INPUT_LIMITS.criterionFileBytes)
  if (text === undefined)
    return {
      outcome: 'unknown',
      reason: `it is unreadable or larger than ${INPUT_LIMITS.criterionFileBytes / 2 ** 20} MiB`,
    }
  if (text.trim() === '') return { outcome: 'unknown', reason: 'it is empty' }
  const { assessJunit, assessRun } = await import('../../checks/index.ts')
  return text.trimStart().startsWith('<')
    ? assessJunit(text)
    : assessRun({ command: 'tap', stdout: text, stderr: '', exitCode: 0 })
}

const mayBeOutput = ({ path, tracked }: FileChange): boolean =>
  isKeptByRunner(path) || (!tracked && !looksLikeSourceOrTest(path))

/** The workspace just before a line that holds a check. */
export interface Before {
  capture: Capture
  /** Code that was seen to differ while the line ran, though it may have been put back since. */
  disturbed?: string[]
  reports: Map<PlannedRun['checkId'], string | undefined>
}

export async function lookBefore(line: Line, capture: Capture): Promise<Before> {
  const reports: Before['reports'] = new Map()
  for (const run of line.plan.runs) {
    const path = reportPathOf(line, run)
    if (path) reports.set(run.checkId, (await reportFile(line.contract.scope.workspaceRoot, path))?.stamp)
  }
  return { capture, reports }
}

/** Call it when another call that may write has ended while the line still runs. */
export async function lookMeanwhile(ledger: Ledger, place: Place, { contract }: Line, before: Before): Promise<void> {
  if (before.disturbed?.length || !isSnapshot(before.capture)) return
  const [now, matters] = [await captureTask(ledger, contract, place.programs), await pathsThatMatter(contract.scope)]
  const changes = isSnapshot(now) ? changedFiles(before.capture, now) : []
  const code = changes.filter((change) => matters(change.path) && !mayBeOutput(change)).map(({ path }) => path)
  if (code.length > 0) before.disturbed = code
}

/** What the workspace tells about each of a line's runs, by criterion. */
export interface Aftermath {
  runs: Map<
    PlannedRun['checkId'],
    { binding: Binding & { recordedOn?: string }; report?: Assessment; backdated?: string }
  >
  attachments: Attachment[]
}

/** Call it as soon as the line has ended. `taken` is a capture that the caller has taken since. */
export async function lookAfter(
  ledger: Ledger,
  place: Place,
  line: Line,
  before: Before,
  overlapped: boolean,
  taken?: Capture,
): Promise<Aftermath> {
  const { contract, plan } = line
  const root = contract.scope.workspaceRoot
  const after = taken ?? (await captureTask(ledger, contract, place.programs))
  const matters = await pathsThatMatter(contract.scope)
  const named = new Set(plan.runs.flatMap((run) => [...run.outputFiles, join(root, reportPathOf(line, run) ?? '')]))

  function bind(run: PlannedRun, from: Snapshot, to: Snapshot): Binding {
    const changes = changedFiles(from, to)
      .filter(({ path }) => matters(path))
      .map((change): LineChange => ({
        path: change.path,
        hash: change.after ?? '',
        output: named.has(join(root, change.path)) ? 'named' : mayBeOutput(change) ? 'plausible' : undefined,
      }))
    const undone = before.disturbed?.filter((path) => !changes.some((change) => change.path === path)) ?? []
    changes.push(...undone.slice(0, 100).map((path) => ({ path, hash: '' })))
    return bindRun({ ...run, before: from.fingerprint, after: to.fingerprint, changes, overlapped })
  }

  const aftermath: Aftermath = { runs: new Map(), attachments: [] }
  for (const run of plan.runs) {
    const [from, to] = [before.capture, after]
    const binding = !isSnapshot(from)
      ? { unbound: from.problem }
      : !isSnapshot(to)
        ? { unbound: to.problem }
        : bind(run, from, to)
    const path = reportPathOf(line, run)
    const written = path === undefined ? undefined : await reportFile(root, path)
    const isThisRuns =
      written && written.stamp !== before.reports.get(run.checkId) && (!run.actsAfter || run.onlyCheckNeighbours)
    const tested = run.writesAfter ? from : to
    const backdated = isSnapshot(tested) ? await backdatedSource(ledger, contract, run, tested) : undefined
    aftermath.runs.set(run.checkId, {
      binding,
      backdated,
      report: isThisRuns ? await assessReport(written.file) : undefined,
    })
  }
  const bound = new Set([...aftermath.runs.values()].map(({ binding }) => binding.fingerprint))
  for (const capture of [after, before.capture]) {
    if (isSnapshot(capture) && bound.delete(capture.fingerprint))
      aftermath.attachments.push(...(await snapshotAttachments(ledger, contract.id, capture)))
  }
  return aftermath
}
