import { runLimitsOf } from '../../domain/config.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import { contractIdOf } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { attach, type Attachment } from '../../persistence/attachments.ts'
import type { Transaction } from '../../persistence/store.ts'
import { unreadable, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recentEvidence } from '../recent-evidence.ts'
import { gateIn } from '../project-memory.ts'
import { noteCheckout, projectOf, type LocalProject } from '../projects/project-of.ts'
import { isSnapshot, captureFolder, snapshotAttachments } from '../snapshots.ts'
import { keepStart } from '../start-store.ts'
import { recordRun } from '../verdict/record-run.ts'
import { definitionAttachments, testsAttachment } from '../integrity/test-baseline.ts'
import { newestOfWorkspace } from '../find-task.ts'
import { handOver, type HandOver } from './hand-over.ts'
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
  farewell?: HandOver['farewell']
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
  const found: ProjectCriteria = root
    ? await projectCriteria(startFolder, start, undefined, (tasks) => recentEvidence(ledger, root, tasks))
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
