import { existsSync } from 'node:fs'
import { unbound } from '../../domain/binding.ts'
import { runLimitsOf } from '../../domain/config.ts'
import type { Contract } from '../../domain/contract.ts'
import { buildCriterion, commandCheck, testIntegrityCriterion } from '../../domain/build-criterion.ts'
import { criterionResult } from '../../domain/criterion-result.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { contractIdOf, runIdOf } from '../../domain/ids.ts'
import { judgeEvidence } from '../../domain/rules/judge-evidence.ts'
import { reason, sentenceOf } from '../../domain/reasons/reason.ts'
import type { WorkspaceNow } from '../../domain/rules/freshness.ts'
import { aggregate } from '../../domain/verdict.ts'
import type { Verdict, VerificationRun } from '../../domain/verification-run.ts'
import { identifyProject } from '../../workspace/project.ts'
import { unreadable } from '../../workspace/snapshot.ts'
import type { Attachment } from '../../persistence/attachments.ts'
import type { Surroundings } from '../calls/call.ts'
import { evidenceOf } from '../calls/evidence.ts'
import { replayLogs, type Replay } from '../calls/logged-calls.ts'
import type { Proof } from '../rows.ts'
import { factRow } from '../sessions/consume.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureFolder, isSnapshot, type Capture } from '../snapshots.ts'
import { distinct, projectCriteria } from '../tasks/project-criteria.ts'
import { droppedCounts } from '../integrity/fewer-tests.ts'
import { describeWeakenings } from '../integrity/test-integrity.ts'
import type { PastSession, SessionArchive } from './session-archive.ts'

/** A past session's workspace as it is today, which is all that can be known of its checks. */
export interface Workspace {
  root: string
  programs: Place['programs']
  project?: string
  capture: Capture
  checks: Criterion[]
}

export async function surveyWorkspace(ledger: Ledger, { cwd: root, programs }: Place): Promise<Workspace> {
  if (!existsSync(root)) return { root, programs, capture: unreadable(reason('workspace-missing')), checks: [] }
  const [capture, project] = await Promise.all([
    captureFolder(ledger, root, programs),
    identifyProject(root, programs).catch(() => undefined),
  ])
  const checks = distinct((await projectCriteria(root, capture)).criteria).filter(needsRun)
  return {
    root,
    programs,
    project: project?.key,
    capture,
    checks: checks.map((check) => ({ ...check, freshness: { invalidateOnWorkspaceChange: true } })),
  }
}

/** For a workspace without checks: those of these that the log shows running. */
const USUAL_CHECKS = [
  'npm test',
  'pnpm test',
  'yarn test',
  'pytest',
  'cargo test',
  'go test ./...',
  'make test',
  'mvn test',
  'dotnet test',
].map((command) => buildCriterion(commandCheck(command), 'detection'))

/** The evidence of the logged calls. In place of a fingerprint, each row has the number of possible writes before it. */
async function replayedRows(ledger: Ledger, { programs, capture }: Workspace, { calls }: Replay): Promise<Proof> {
  const proof: Proof = { evidence: [], attachments: [] }
  for (const call of calls) {
    const codeOf: Surroundings['codeOf'] = (run) => {
      const state = call.stateOf(run)
      return { binding: state === undefined ? unbound(reason('maybe-changed-since')) : { fingerprint: String(state) } }
    }
    if (isSnapshot(capture)) call.content.snapshot = capture
    const pending = await evidenceOf(ledger, programs, { ...call, codeOf, epoch: call.writes, startedBy: 'agent' })
    const { evidence = [], attachments = [] } = pending?.(call.origin, call.sourceRef) ?? {}
    proof.evidence.push(...evidence.map((row) => ({ ...row, strength: 'weak' as const })))
    proof.attachments.push(...attachments)
  }
  return proof
}

function judgeReplay(
  contract: Contract,
  rows: readonly Evidence[],
  { writes, triedTests }: Replay,
): { criteria: Criterion[]; verdict: Verdict } {
  const workspace: WorkspaceNow = {
    now: 0,
    hasWorkspace: true,
    changedSince: (state) => (state === String(writes) ? [] : undefined),
    mayHaveChanged: true,
  }
  const criteria = [...contract.criteria]
  const results = criteria.map((criterion) => judgeEvidence(criterion, rows, workspace))
  const dropped = droppedCounts(contract, rows)
  if (dropped.length > 0) {
    const integrity = testIntegrityCriterion()
    criteria.push(integrity)
    results.push(
      criterionResult(integrity, 'unknown', sentenceOf(describeWeakenings(dropped)), {
        changes: dropped.map(({ key }) => key),
      }),
    )
  }
  const idle = writes === 0 && !triedTests ? reason('nothing-done') : undefined
  return { criteria, verdict: aggregate({ criteria }, results, { idle }) }
}

export interface RebuiltTask {
  contract: Contract
  evidence: Evidence[]
  attachments: Attachment[]
  run: VerificationRun
}

/** One closed task for a whole session, since nobody closed any in it. Undefined if no person wrote in it. */
export async function rebuildTask(
  ledger: Ledger,
  archive: SessionArchive,
  workspace: Workspace,
  tree: readonly PastSession[],
): Promise<RebuiltTask | undefined> {
  const [root] = tree
  const message = root?.observations.find(({ kind }) => kind === 'person-message')
  if (!root || !message) return undefined
  const { id: sessionId, logVersion } = root.facts
  const endedAt = tree
    .flatMap(({ observations }) => observations)
    .reduce((latest, { time }) => Math.max(latest, time), 0)
  const opened: Contract = {
    schemaVersion: 1,
    id: contractIdOf(sessionId, message.key),
    revision: 1,
    sessionId,
    goal: { kind: 'reference', ref: { sessionId, seq: message.seq, logVersion } },
    scope: {
      workspaceRoot: workspace.root,
      pathPrefixes: [],
      allowActiveVerification: false,
      project: workspace.project,
    },
    constraints: [],
    criteria: workspace.checks.length > 0 ? workspace.checks : USUAL_CHECKS,
    verificationPolicy: { autoRun: false, ...runLimitsOf(ledger.config), allowedVerifierIds: [] },
    privacyPolicy: { dataEligibility: 'private-only', exportAllowed: true, contentIncluded: false },
    createdAt: message.time,
    updatedAt: message.time,
    closedAt: endedAt + 1,
    backfilled: true,
  }
  const replay = await replayLogs(ledger, tree, archive.shellText, async () => opened)
  const { evidence: rows, attachments } = await replayedRows(ledger, workspace, replay)
  const demanded =
    workspace.checks.length > 0
      ? workspace.checks
      : USUAL_CHECKS.filter(({ id }) => rows.some(({ criterionId }) => criterionId === id))
  const { criteria, verdict } = judgeReplay({ ...opened, criteria: demanded }, rows, replay)

  const facts = tree.flatMap((session) =>
    session.observations.flatMap((observation) =>
      observation.kind === 'fact' ? factRow(opened, session.facts, observation) : [],
    ),
  )
  const runs = rows.map((row) => ({
    ...row,
    workspaceState: { epoch: row.workspaceState.epoch, ...unbound(reason('known-from-backfill')) },
  }))
  return {
    contract: { ...opened, criteria },
    evidence: [...facts, ...runs],
    attachments,
    run: {
      schemaVersion: 1,
      id: runIdOf(opened.id, 'backfill'),
      contractId: opened.id,
      contractRevision: 1,
      startedAt: endedAt,
      finishedAt: endedAt,
      ...verdict,
      source: 'passive',
    },
  }
}
