// From a call's runs to rows of evidence.
import type { Effects } from '../../checks/match/effects.ts'
import type { Binding } from '../../domain/binding.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { Origin } from '../../domain/fact.ts'
import { sha256 } from '../../domain/ids.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { LogRef } from '../../domain/primitives.ts'
import { inEnglish, withTexts, type Reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { failingTests } from '../../domain/rules/standing-failures.ts'
import { oneLine } from '../../domain/wording.ts'
import type { Attachment } from '../../persistence/attachments.ts'
import type { Programs } from '../../workspace/programs.ts'
import type { Ledger } from '../ledger.ts'
import { evidenceRow, type Proof, type RowDetails } from '../rows.ts'
import { snapshotAttachments } from '../snapshots.ts'
import { detailsAttachment } from '../test-runs.ts'
import { factOfRun } from './assess-criterion.ts'
import { buildsIn } from './builds.ts'
import type { Call } from './call.ts'
import { runsOf, type CheckOutcome, type TestOutcome } from './runs.ts'
import { ranOnlyTools, toolRunsOf } from './tool-runs.ts'

/** A call's evidence, complete but for the name of its result, which the log gives a moment later. */
export type PendingProof = (origin: Origin, sourceRef?: LogRef) => Proof

/** Redacts before it cuts: half a secret would no longer be recognised. */
const label = (text: string, most: number = RUN_LIMITS.labelCharacters): string => oneLine(redactSecrets(text), most)

/** A here-document or an inline script is code, which the ledger does not hold. */
const withoutBodies = (command: string): string => command.trim().replace(/\n[^]*/, ' …')

function reasonFields(why: Reason): { reason: string; reasonData: Reason } {
  const reasonData = withTexts(why, label)
  return { reason: label(inEnglish(reasonData), RUN_LIMITS.labelCharacters * 2), reasonData }
}

/** The host sets `TERM=dumb` and `NO_COLOR=1`, which turns the tests of many a terminal program red. Agents undo that. */
const SETS_TERMINAL = /\b(?:TERM|NO_COLOR|FORCE_COLOR|CLICOLOR_FORCE)\b(?: ?= ?\S*)?/g

function terminalOf(command: string): { terminal?: string } {
  const settings = command.match(SETS_TERMINAL)
  return settings ? { terminal: sha256(settings.join(' ')).slice(0, 16) } : {}
}

function commonDetails(
  { startedBy, observedAt, epoch, command }: Call,
  effects: Effects,
  binding: Binding,
): Omit<RowDetails, 'fact'> {
  const workspaceState: Evidence['workspaceState'] = {
    epoch: epoch + Number(effects.actsBefore),
    ...binding,
    ...terminalOf(command),
  }
  return { source: startedBy === 'agent' ? 'session-event' : 'verifier', observedAt, workspaceState }
}

function checkRow(call: Call, { criterion, effects, binding, run }: CheckOutcome): RowDetails {
  const { specification } = criterion
  const { durationMs, startedBy, job } = call
  const { outcome, narrowed, errorCode, passed, failed, skipped } = run
  const why = reasonFields(narrowed && outcome === 'pass' ? narrowed : run.reason)
  const shown =
    effects.actsBefore || effects.actsAfter ? (specification.command ?? 'the tests') : withoutBodies(call.command)
  const names = { commandLabel: label(shown), commandDigest: sha256(call.command.trim()) }
  const provesNoPass = narrowed !== undefined || binding.fingerprint === undefined
  return {
    ...commonDetails(call, effects, binding),
    criterionId: criterion.id,
    strength: run.strength,
    fact: factOfRun(specification, { ...run, reason: why.reasonData }, { ...names, durationMs, provesNoPass }),
    checkRun: {
      ...names,
      ...why,
      ...(run.complete && { passed, failed, skipped }),
      outcome,
      errorCode,
      narrowed: narrowed ? true : undefined,
      onlyTestsFailed: outcome === 'fail' && run.failedOnlyByCounts && !run.errors ? true : undefined,
      durationMs,
      startedBy,
      job,
    },
  }
}

function testRow(call: Call, { effects, binding, run, onStartWith }: TestOutcome, details: Attachment): RowDetails {
  const { runner, language, folder, outcome, passed, failed, skipped, failuresComplete, trustworthy, scratch } = run
  const { durationMs, startedBy, job } = call
  const why = reasonFields(run.reason)
  return {
    ...commonDetails(call, effects, binding),
    strength: run.strength,
    sensitivity: 'confidential',
    // To a v1 reader, a `test-report` fact would speak for the whole of any check.
    fact: { kind: 'verifier', providerId: 'test-run', verdict: outcome, detail: why.reason },
    testRun: {
      ...why,
      runner,
      language,
      command: label(withoutBodies(run.command), RUN_LIMITS.testCommandCharacters),
      launcher: run.launcher && label(run.launcher, RUN_LIMITS.testCommandCharacters),
      folder,
      details: details.name,
      outcome,
      passed,
      failed,
      skipped,
      failures: failingTests(run)
        .slice(0, RUN_LIMITS.failuresInRow)
        .map(({ id, cause }) => ({ test: id, cause })),
      failuresComplete,
      lacksOnlyNames: run.lacksOnlyNames,
      stoppedAtFailure: run.stoppedAtFailure,
      trustworthy,
      lacksOnlySummary: run.lacksOnlySummary,
      doubtData: run.doubt && withTexts(run.doubt, label),
      build: run.build,
      scratch,
      onStartWith,
      durationMs,
      startedBy,
      job,
    },
  }
}

function otherProgramsRow(call: Call, origin: Origin, ofTools: readonly CheckOutcome[]): RowDetails {
  const { plan, output, observedAt, durationMs, epoch } = call
  return {
    source: 'session-event',
    observedAt,
    workspaceState: { epoch, ...ofTools[0]?.binding },
    sensitivity: 'confidential',
    fact: {
      kind: 'tool-outcome',
      toolName: 'shell',
      callId: origin.key,
      isError: output.exitCode !== 0,
      durationMs,
      origin,
    },
    ran: plan.others.slice(0, RUN_LIMITS.failuresInRow).map((each) => label(each)),
    toolRuns: ofTools.length > 0 ? ofTools.flatMap(toolRunsOf) : undefined,
  }
}

/** Undefined for a call that ran nothing worth a row. */
export async function evidenceOf(ledger: Ledger, programs: Programs, call: Call): Promise<PendingProof | undefined> {
  const { contract } = call
  const { checks: matched, tests } = await runsOf(ledger, programs, call)
  const ofTools = matched.filter(ranOnlyTools)
  const checks = matched.filter((outcome) => !ranOnlyTools(outcome))
  const hasRuns = checks.length + tests.length > 0
  const builds = buildsIn(call)
  if (!hasRuns && call.plan.others.length + builds.length === 0) return undefined

  const snapshots = new Set([...matched, ...tests].flatMap(({ snapshot }) => snapshot ?? []))
  const attachments: Attachment[] = []
  for (const snapshot of snapshots) attachments.push(...(await snapshotAttachments(ledger, contract.id, snapshot)))
  const testRows: RowDetails[] = []
  for (const outcome of tests) {
    const details = detailsAttachment(outcome.run)
    attachments.push(details)
    testRows.push(testRow(call, outcome, details))
  }
  const checkRows = checks.map((outcome) => checkRow(call, outcome))

  return (origin, sourceRef) => {
    const rows = [
      ...checkRows.map((row) => ({ ...row, fact: { ...row.fact, origin } })),
      ...testRows.map((row, run) => ({ ...row, fact: { ...row.fact, origin: { ...origin, run } } })),
      ...(hasRuns ? [] : [otherProgramsRow(call, origin, ofTools)]),
    ]
    return {
      attachments,
      testRuns: tests.map(({ run, untouched }) => ({ ...run, selection: { ...run.selection, files: untouched } })),
      evidence: rows.map((row, at) =>
        evidenceRow(contract, { ...row, sourceRef, builds: at === 0 && builds.length > 0 ? builds : undefined }),
      ),
    }
  }
}
