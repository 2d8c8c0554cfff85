import type { RunOutput } from '../../checks/types.ts'
import type { CheckRun, Evidence } from '../../domain/evidence.ts'
import type { Origin } from '../../domain/fact.ts'
import { sha256 } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { LogRef } from '../../domain/primitives.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { oneLine } from '../../domain/wording.ts'
import { evidenceRow, type Proof } from '../rows.ts'
import { againstLimits, factOfRun, type RunAssessment, withReport } from './assess-criterion.ts'
import { whyHollow, withKnownEnd } from './hollow-pass.ts'
import { criterionOf, type Aftermath, type Line } from './watch-line.ts'

export interface Ending {
  output: RunOutput
  observedAt: number
  durationMs?: number
  /** How many calls that may write came before the line. */
  epoch: number
  startedBy: CheckRun['startedBy']
  job?: string
  /** A read-only sandbox refused a write, which fails a check that is sound. */
  denied?: boolean
  /** Why there is no result, whatever the output says. */
  fault?: Pick<RunAssessment, 'reason' | 'errorCode'>
}

/** A line's evidence, complete but for the name of its result, which the log gives a moment later. */
export type Draft = (origin: Origin, sourceRef?: LogRef) => Proof

/** Redacts before it cuts: half a secret would no longer be recognised. */
const label = (text: string, most: number): string => oneLine(redactSecrets(text), most)

/** A here-document or an inline script is code, which the ledger does not hold. */
const withoutBodies = (command: string): string => command.trim().replace(/\n[^]*/, ' …')

export async function proveLine(line: Line, { runs, attachments }: Aftermath, ending: Ending): Promise<Draft> {
  const { assessPlannedRun } = await import('../../checks/assess.ts')
  const { output, observedAt, durationMs, epoch, startedBy, job, denied, fault } = ending
  const rows: Parameters<typeof evidenceRow>[1][] = []

  for (const planned of line.plan.runs) {
    const { id: criterionId, specification } = criterionOf(line, planned)
    const { binding, report, backdated } = runs.get(planned.checkId) ?? { binding: {} }
    const assessed = assessPlannedRun(
      planned,
      withKnownEnd(planned, output),
      specification.kind === 'command-exit' ? { expectExitCode: specification.expectExitCode } : {},
    )
    let run: RunAssessment = { ...assessed, reason: inEnglish(assessed.reason) }
    if (fault) run = { ...run, ...fault, outcome: 'unknown', complete: false }
    else if (!run.executed) continue
    if (denied && run.outcome === 'fail' && !run.failed)
      run = {
        ...run,
        outcome: 'unknown',
        errorCode: 'verification-command-failed',
        reason: 'the read-only sandbox refused a write',
      }
    if (specification.kind === 'test-report' && specification.reportPath) {
      // With another writer in the line, only the check's own status shows that the report is its work.
      run = withReport(
        run,
        specification.reportPath,
        planned.actsBefore && run.ownExitCode === undefined && run.outcome === 'unknown' ? undefined : report,
      )
    }
    const hollow =
      run.outcome === 'pass' && planned.narrowed === undefined
        ? whyHollow(planned, output, run.passed, backdated)
        : undefined
    if (hollow) run = { ...run, outcome: 'unknown', complete: false, reason: hollow }
    run = againstLimits(specification, run)

    const narrowed = planned.narrowed !== undefined
    run = {
      ...run,
      reason: label(
        planned.narrowed && run.outcome === 'pass' ? inEnglish(planned.narrowed) : run.reason,
        RUN_LIMITS.labelCharacters * 2,
      ),
    }
    const shown =
      planned.actsBefore || planned.actsAfter ? (specification.command ?? 'the tests') : withoutBodies(line.command)
    const names = { commandLabel: label(shown, RUN_LIMITS.labelCharacters), commandDigest: sha256(line.command.trim()) }
    const counts = run.complete ? { passed: run.passed, failed: run.failed, skipped: run.skipped } : {}
    rows.push({
      criterionId,
      source: startedBy === 'agent' ? 'session-event' : 'verifier',
      observedAt,
      strength: run.strength,
      workspaceState: { epoch: epoch + Number(planned.actsBefore), ...binding } satisfies Evidence['workspaceState'],
      fact: factOfRun(specification, run, {
        ...names,
        durationMs,
        provesNoPass: narrowed || binding.fingerprint === undefined,
      }),
      checkRun: {
        ...names,
        outcome: run.outcome,
        reason: run.reason,
        errorCode: run.errorCode,
        ...counts,
        narrowed: narrowed || undefined,
        startedBy,
        job,
      },
    })
  }
  return (origin, sourceRef) => ({
    attachments,
    evidence: rows.map((row) => evidenceRow(line.contract, { ...row, sourceRef, fact: { ...row.fact, origin } })),
  })
}
