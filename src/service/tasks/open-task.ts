import { runLimitsOf } from '../../domain/config.ts'
import type { Baseline, Contract } from '../../domain/contract.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import { contractIdOf } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import type { Verdict } from '../../domain/verification-run.ts'
import { attach, type Attachment } from '../../persistence/attachments.ts'
import type { Transaction } from '../../persistence/store.ts'
import { unreadable, type Snapshot } from '../../workspace/snapshot.ts'
import { followWork } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recentEvidence } from '../recent-evidence.ts'
import { gateIn } from '../project-memory.ts'
import { noteCheckout, projectOf, type LocalProject } from '../projects/project-of.ts'
import { isSnapshot, captureFolder, captureTask, snapshotAttachments, type Capture } from '../snapshots.ts'
import { keepStart } from '../start-store.ts'
import { judgeTask, type Judgement } from '../verdict/judge.ts'
import { readTask, type Task } from '../verdict/task.ts'
import { recordRun } from '../verdict/record-run.ts'
import { definitionAttachments, testsAttachment } from '../integrity/test-baseline.ts'
import { weakeningsToCarry } from '../integrity/test-integrity.ts'
import { newestOfWorkspace } from '../find-task.ts'
import { projectChecks } from './project-checks.ts'
import { guarded, projectCriteria, type ProjectCriteria } from './project-criteria.ts'

export interface TaskRequest
  extends
    Pick<Contract, 'sessionId' | 'goal' | 'createdAt'>,
    Partial<Pick<Contract, 'externalKey' | 'constraints' | 'awaitingSession'>> {
  /** Makes the id, together with the session. */
  seed: unknown
  /** Instead of the project's. */
  criteria?: Criterion[]
  verificationPolicy?: Partial<Contract['verificationPolicy']>
  privacyPolicy?: Partial<Contract['privacyPolicy']>
  /** An imported contract permits no command, whatever the gate. */
  imported?: boolean
  /** Refuse a project file with a mistake, instead of opening a task that names it. */
  strict?: boolean
  /** Start from a commit instead of the workspace as it is. `folder` holds the commit's files for now. */
  base?: { snapshot: Snapshot; folder: string }
}

/** A task with its baseline taken, ready to be stored. */
export interface Opening {
  contract: Contract
  attachments: Attachment[]
  project?: LocalProject
  /** The last verdict of the task that this one supersedes, where its latest run is out of date. */
  farewell?: { contract: Contract; judgement: Judgement }
}

const objectionsIn = (verdict: Verdict | undefined): string[] =>
  verdict?.results.flatMap(({ changes }) => changes ?? []) ?? []

/** What a later verdict adds to that of the agent's last turn is a person's doing, such as a switch to an older branch. */
async function objectionsToAgent(ledger: Ledger, task: Task, latest: Verdict | undefined): Promise<string[]> {
  const objections = objectionsIn(latest)
  if (objections.length === 0) return []
  const runs = await ledger.store.read(({ sidecar }) => sidecar.runs(task.contract.id))
  const ofTurn = runs.findLast(({ turn }) => turn !== undefined)
  const wentOn = task.evidence.some(
    ({ fact, observedAt }) => fact.kind === 'usage' && observedAt > (ofTurn?.finishedAt ?? 0),
  )
  return ofTurn && !wentOn ? objectionsIn(ofTurn) : objections
}

/** The workspace's newest task keeps its last run from now on, so that run must cover all its evidence. */
async function handOver(
  ledger: Ledger,
  place: Place,
  capture: Capture,
): Promise<Pick<Opening, 'farewell'> & Pick<Baseline, 'carried'>> {
  const previous = await ledger.store.read(({ sidecar }) => {
    const newest = newestOfWorkspace(sidecar, place.cwd)
    return newest?.baseline && readTask(sidecar, newest.id, undefined)
  })
  if (!previous?.isLive || !isSnapshot(capture)) return {}
  const { contract, evidence, lastRun, disposition } = previous
  const outdated =
    !lastRun ||
    lastRun.contractRevision !== contract.revision ||
    evidence.some(
      ({ observedAt, fact }) =>
        observedAt > (lastRun.finishedAt ?? 0) && fact.kind !== 'feedback' && fact.kind !== 'decision',
    )
  const judgement = outdated ? await judgeTask(ledger, previous, place) : undefined
  const named =
    disposition?.status === 'accepted' ? [] : await objectionsToAgent(ledger, previous, judgement?.verdict ?? lastRun)
  // Through that task's own baseline, which keeps files in that git has since been told to ignore.
  const followed = named.length > 0 ? await followWork(ledger, contract, place.programs) : contract
  const now = named.length > 0 ? await captureTask(ledger, followed, place.programs) : capture
  const carried = isSnapshot(now)
    ? await weakeningsToCarry({ ledger, programs: place.programs, now }, followed, named)
    : undefined
  return { farewell: judgement && { contract, judgement }, carried }
}

/** Fills the start store, and gives the attachments that describe the starting code. `folder` holds that code. */
async function recordStart(ledger: Ledger, contract: Contract, start: Snapshot, folder: string): Promise<Attachment[]> {
  const { id, criteria, goal, scope } = contract
  // A folder with neither git nor a check may be anything, such as a person's documents.
  if (start.git || criteria.length > 0 || goal.kind === 'explicit') {
    const previous = await ledger.store.read(({ sidecar }) => newestOfWorkspace(sidecar, scope.workspaceRoot)?.id)
    await keepStart(ledger, { id, root: folder, snapshot: start, previous })
  }
  return [
    ...(await snapshotAttachments(ledger, id, start)),
    await testsAttachment(folder, start, { home: ledger.home, id }),
  ]
}

/** `place.cwd` becomes the workspace; it may be empty for another plugin's contract. */
export async function prepareTask(ledger: Ledger, place: Place, request: TaskRequest): Promise<Opening> {
  const { cwd: root, programs } = place
  const id = contractIdOf(request.sessionId, request.seed)
  const [capture, project] = root
    ? await Promise.all([captureFolder(ledger, root, programs), projectOf(ledger, place).catch(() => undefined)])
    : [unreadable(reason('workspace-none'))]
  const { snapshot: start, folder: startFolder } = request.base ?? { snapshot: capture, folder: root }
  const earlier = await recentEvidence(ledger, root)
  const found: ProjectCriteria = root
    ? await projectCriteria(startFolder, start, undefined, earlier)
    : { criteria: [], ignore: [] }
  const problem = request.criteria ? undefined : found.problem
  if (problem && request.strict) throw new LedgerError('invalid-input', problem)
  const { farewell, carried } = root ? await handOver(ledger, place, capture) : {}
  const kept = await ledger.store.read(({ sql }) => projectChecks(sql, project?.key ?? root))
  const criteria = root ? guarded(request.criteria ?? [...kept, ...found.criteria]) : (request.criteria ?? [])
  const gate = await ledger.store.read(({ sql }) => gateIn(sql, ledger, project?.key ?? root))
  const mayRun = gate !== 'observe' && !request.imported

  const contract: Contract = {
    schemaVersion: 1,
    id,
    revision: 1,
    sessionId: request.sessionId,
    goal: request.goal,
    externalKey: request.externalKey,
    scope: {
      workspaceRoot: root,
      pathPrefixes: [],
      allowActiveVerification: mayRun,
      ignore: found.ignore,
      project: project?.key,
    },
    constraints: request.constraints ?? [],
    criteria,
    verificationPolicy: {
      autoRun: mayRun,
      ...runLimitsOf(ledger.config),
      allowedVerifierIds: [],
      ...request.verificationPolicy,
    },
    privacyPolicy: {
      dataEligibility: 'private-only',
      exportAllowed: true,
      contentIncluded: false,
      ...request.privacyPolicy,
    },
    createdAt: request.createdAt,
    updatedAt: request.createdAt,
    baseline: {
      ...(isSnapshot(start)
        ? { head: start.head, fingerprint: start.fingerprint }
        : { problem: start.problem, problemData: 'cause' in start ? start.cause : undefined }),
      projectFile: found.fileDigest,
      ...(request.base ? { fromCommit: true } : { carried }),
    },
    awaitingSession: request.awaitingSession,
    imported: request.imported,
    criteriaProblem: problem,
    criteriaProblemData: problem ? found.cause : undefined,
    dshVersion: ledger.hostVersion,
  }
  const contents = isSnapshot(start) ? await recordStart(ledger, contract, start, startFolder) : []
  return {
    contract,
    project,
    farewell,
    attachments: [...contents, ...(await definitionAttachments(criteria, startFolder))],
  }
}

export function storeOpening(transaction: Transaction, { contract, attachments, project, farewell }: Opening): void {
  const { sql, sidecar } = transaction
  sidecar.putContract(contract, 0)
  if (project) noteCheckout(transaction, project)
  for (const attachment of attachments) attach(sql, contract.id, attachment)
  if (farewell && sidecar.tables.get('contracts', farewell.contract.id)) {
    recordRun(transaction, farewell.contract, farewell.judgement, { source: 'passive', startedAt: Date.now() })
  }
}
