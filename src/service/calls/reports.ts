// The report files that criteria name, such as JUnit XML. One counts only for the call that wrote it.
import { statSync } from 'node:fs'
import type { PlannedRun } from '../../checks/line.ts'
import type { RunAssessment } from '../../checks/types.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { confinePath } from '../../workspace/paths.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import type { PlannedCall } from './call.ts'
import { criterionOf } from './plan-call.ts'

export type ReportReading = Pick<RunAssessment, 'outcome' | 'reason' | 'passed' | 'failed' | 'skipped'>

/** By criterion. The stamp differs after any write. */
export type ReportFiles = Map<string, { file: string; stamp: string }>

export function reportPathOf(call: PlannedCall, run: PlannedRun): string | undefined {
  const { specification } = criterionOf(call, run)
  return specification.kind === 'test-report' ? specification.reportPath : undefined
}

export async function reportFilesOf(call: PlannedCall): Promise<ReportFiles> {
  const found: ReportFiles = new Map()
  for (const run of call.plan.runs) {
    const path = reportPathOf(call, run)
    if (path === undefined) continue
    try {
      const file = await confinePath(call.contract.scope.workspaceRoot, path)
      const { ino, size, mtimeNs } = statSync(file, { bigint: true })
      found.set(run.checkId, { file, stamp: `${ino}:${size}:${mtimeNs}` })
    } catch {
      // There is no such report yet.
    }
  }
  return found
}

async function readReport(file: string): Promise<ReportReading> {
  const { criterionFileBytes } = INPUT_LIMITS
  const text = readSmallText(file, criterionFileBytes)
  if (text === undefined)
    return { outcome: 'unknown', reason: reason('report-too-large', { mebibytes: criterionFileBytes / 2 ** 20 }) }
  if (text.trim() === '') return { outcome: 'unknown', reason: reason('report-blank') }
  if (text.trimStart().startsWith('<')) {
    const { outcome, reason: why, counts } = (await import('../../checks/junit.ts')).readJunit(text)
    return { outcome, reason: why, ...counts }
  }
  const { judgeRun } = await import('../../checks/run.ts')
  const { outcome, reason: why, passed, failed, skipped } = judgeRun({ command: 'tap', stdout: text, exitCode: 0 })
  return { outcome, reason: why, ...(passed !== undefined && { passed, failed, skipped }) }
}

/** The reports that a call has written, given those from before it. */
export async function reportsWrittenBy(call: PlannedCall, before: ReportFiles): Promise<Map<string, ReportReading>> {
  const after = await reportFilesOf(call)
  const reports = new Map<string, ReportReading>()
  for (const { checkId, actsAfter, onlyCheckNeighbours } of call.plan.runs) {
    const written = after.get(checkId)
    const isThisRuns = written && written.stamp !== before.get(checkId)?.stamp && (!actsAfter || onlyCheckNeighbours)
    if (isThisRuns) reports.set(checkId, await readReport(written.file))
  }
  return reports
}
