import { existsSync } from 'node:fs'
import { runLimitsOf } from '../../domain/config.ts'
import type { Contract } from '../../domain/contract.ts'
import { buildCriterion, commandCheck, testIntegrityCriterion } from '../../domain/criterion-input.ts'
import { needsRun, type Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { contractIdOf, runIdOf } from '../../domain/ids.ts'
import { judgeEvidence, type WorkspaceNow } from '../../domain/judge-evidence.ts'
import { aggregate } from '../../domain/verdict.ts'
import type { CriterionResult, Verdict, VerificationRun } from '../../domain/verification-run.ts'
import { identifyProject } from '../../workspace/project.ts'
import { factRow } from '../consume.ts'
import type { Ledger, Place } from '../ledger.ts'
import { captureFolder, type Capture } from '../snapshots.ts'
import { distinct, projectCriteria } from '../tasks/project-criteria.ts'
import { droppedCounts } from '../integrity/test-integrity.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { replayRuns, type Replay } from './replay-runs.ts'
import type { PastSession, SessionArchive } from './session-archive.ts'

/** A past session's workspace as it is today, which is all that can be known of its checks. */
export interface Workspace {
  root: string
  project?: string
  capture: Capture
  checks: Criterion[]
}

export async function surveyWorkspace(ledger: Ledger, { cwd: root, programs }: Place): Promise<Workspace> {
  if (!existsSync(root)) return { root, capture: { problem: 'it is gone' }, checks: [] }
  const [capture, project] = await Promise.all([
    captureFolder(ledger, root, programs),
    identifyProject(root, programs).catch(() => undefined),
  ])
  const checks = distinct((await projectCriteria(root, capture)).criteria).filter(needsRun)
  return {
    root,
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

function judgeReplay(contract: Contract, { runs, writes, idle }: Replay): { criteria: Criterion[]; verdict: Verdict } {
  const workspace: WorkspaceNow = {
    now: 0,
    hasWorkspace: true,
    changedSince: (state) => (state === String(writes) ? [] : ['files may have']),
  }
  const criteria = [...contract.criteria]
  const results: CriterionResult[] = criteria.map((criterion) => judgeEvidence(criterion, runs, workspace))
  const dropped = droppedCounts(contract, runs)
  if (dropped.length > 0) {
    const integrity = testIntegrityCriterion()
    const note = `${dropped.map(({ reason }) => inEnglish(reason)).join('; ')}.`
    criteria.push(integrity)
    results.push({
      criterionId: integrity.id,
      status: 'unknown',
      evidenceIds: [],
      staleEvidenceIds: [],
      conflict: false,
      note,
      changes: dropped.map(({ key }) => key),
    })
  }
  return { criteria, verdict: aggregate({ criteria }, results, idle) }
}

export interface RebuiltTask {
  contract: Contract
  evidence: Evidence[]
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
  const draft: Contract = {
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
  const replay = await replayRuns(ledger, archive, draft, workspace.capture, tree)
  const demanded =
    workspace.checks.length > 0
      ? workspace.checks
      : USUAL_CHECKS.filter(({ id }) => replay.runs.some(({ criterionId }) => criterionId === id))
  const { criteria, verdict } = judgeReplay({ ...draft, criteria: demanded }, replay)

  const facts = tree.flatMap((session) =>
    session.observations.flatMap((observation) =>
      observation.kind === 'fact' ? factRow(draft, session.facts, observation) : [],
    ),
  )
  const runs = replay.runs.map((row) => ({
    ...row,
    workspaceState: { epoch: row.workspaceState.epoch, unbound: 'known only from the session log' },
  }))
  return {
    contract: { ...draft, criteria },
    evidence: [...facts, ...runs],
    run: {
      schemaVersion: 1,
      id: runIdOf(draft.id, 'backfill'),
      contractId: draft.id,
      contractRevision: 1,
      startedAt: endedAt,
      finishedAt: endedAt,
      ...verdict,
      source: 'passive',
    },
  }
}
