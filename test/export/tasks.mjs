// Made-up tasks, written straight into a sidecar. The benchmarks use them too.
import { buildCriterion, commandCheck } from '../../src/domain/build-criterion.ts'
import { contractIdOf, runIdOf } from '../../src/domain/ids.ts'
import { evidenceRow } from '../../src/service/rows.ts'

export const DAY = 86_400_000
/** A Monday. */
export const START = Date.UTC(2026, 0, 5, 9)

const CHECK = buildCriterion(commandCheck('npm test'), 'detection')
const RESULT = { passed: 'pass', failed: 'fail' }
let serial = 0

export function putTask(sidecar, task) {
  const {
    status = 'passed',
    at = START,
    root = '/srv/work/shop',
    session = `session-${++serial}`,
    description = CHECK.description,
  } = task
  const {
    model = 'small',
    usage = [{ inputTokens: 400, outputTokens: 50, totalTokens: 1050 }],
    strength = status === 'passed' ? 'strong' : 'unknown',
  } = task
  const contract = {
    schemaVersion: 1,
    id: contractIdOf(session, at),
    revision: 1,
    sessionId: session,
    goal: task.goal
      ? { kind: 'explicit', text: task.goal }
      : { kind: 'reference', ref: { sessionId: session, seq: 4 } },
    scope: { workspaceRoot: root, pathPrefixes: [], allowActiveVerification: false, project: task.project },
    constraints: [],
    criteria: [{ ...CHECK, description }],
    verificationPolicy: { autoRun: false, commandTimeoutMs: 1000, maxCommandOutputBytes: 1000, allowedVerifierIds: [] },
    privacyPolicy: {
      dataEligibility: 'private-only',
      exportAllowed: task.exportAllowed ?? true,
      contentIncluded: false,
    },
    createdAt: at,
    updatedAt: at,
    ...task.contract,
  }
  sidecar.putContract(contract, 0)
  usage.forEach((counts, index) =>
    sidecar.addEvidence(
      evidenceRow(contract, {
        source: 'token-meter',
        observedAt: at,
        sourceRef: { sessionId: session, seq: 10 + index },
        fact: {
          kind: 'usage',
          provider: 'acme',
          model,
          usageKind: 'exact',
          ...counts,
          origin: { sessionId: session, key: `call ${index}` },
        },
      }),
    ),
  )
  const result = {
    criterionId: CHECK.id,
    status: RESULT[status] ?? 'unknown',
    evidenceIds: [],
    staleEvidenceIds: [],
    conflict: false,
    ...task.result,
  }
  if (status !== 'not-run') {
    sidecar.addRun({
      schemaVersion: 1,
      id: runIdOf(contract.id, 0),
      contractId: contract.id,
      contractRevision: 1,
      startedAt: at,
      results: [result],
      status,
      labelStrength: strength,
      reasons: [],
      source: 'passive',
    })
  }
  if (task.disposition)
    sidecar.putDisposition({ contractId: contract.id, status: task.disposition, revision: 1, updatedAt: at }, 0)
  return contract.id
}
