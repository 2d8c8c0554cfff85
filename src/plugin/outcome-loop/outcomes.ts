import * as z from 'zod'
import { isTestIntegrity } from '../../domain/criterion.ts'
import { dispositionStatusSchema } from '../../domain/disposition.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { evidenceSourceSchema, sensitivitySchema, strengthSchema } from '../../domain/evidence.ts'
import { factSchema } from '../../domain/fact.ts'
import { criterionIdSchema } from '../../domain/ids.ts'
import { epochMs, logRefSchema, nat } from '../../domain/primitives.ts'
import { recordStatement } from '../../service/verify/record-statement.ts'
import { captureTask } from '../../service/snapshots.ts'
import * as dispose from '../../service/tasks/dispose.ts'
import { loadTask } from '../../service/verdict/task.ts'
import { verifyTask } from '../../service/verify/verify.ts'
import type { Method } from './index.ts'
import { namedTask } from './named-task.ts'

const aboutTask = z.object({ contractId: z.string() })

export const getOutcome: Method = async (runtime, id) => {
  const named = await namedTask(runtime, id)
  const { contract, lastRun, disposition, evidence } = await loadTask(runtime.ledger, named.contract.id, named.place)
  const reason = evidence.flatMap(({ fact }) => (fact.kind === 'turn' ? fact.reasonKind : [])).at(-1)
  return {
    contract,
    latestRun: lastRun,
    disposition: disposition ?? { contractId: contract.id, status: 'none', revision: 0, updatedAt: 0 },
    executionStatus: reason === undefined ? 'active' : reason === 'aborted' || reason === 'blocked' ? reason : 'ended',
    labelStrength: lastRun?.labelStrength ?? 'unknown',
  }
}

export const recordEvidence: Method = async (runtime, input) => {
  const { contractId, ...statement } = parseInput(
    aboutTask.extend({
      criterionId: z.optional(criterionIdSchema),
      fact: factSchema,
      source: evidenceSourceSchema,
      strength: strengthSchema,
      sensitivity: sensitivitySchema,
      observedAt: z.optional(epochMs),
    }),
    input,
    'the evidence',
  )
  const { contract, place } = await namedTask(runtime, contractId)
  const criterion = contract.criteria.find(({ id }) => id === statement.criterionId)
  if (statement.criterionId && !criterion)
    throw new LedgerError('criterion-not-found', `task ${contract.id} has no criterion ${statement.criterionId}`)
  if (criterion && isTestIntegrity(criterion))
    throw new LedgerError('policy-denied', 'only the ledger judges test-integrity')
  return recordStatement(
    runtime.ledger,
    contract,
    statement,
    criterion && (await captureTask(runtime.ledger, contract, place.programs)),
  )
}

export const verify: Method = async (runtime, input) => {
  const { contractId, signal } = parseInput(
    aboutTask.extend({ signal: z.instanceof(AbortSignal).optional() }),
    input,
    'the request',
  )
  const { contract, place } = await namedTask(runtime, contractId)
  return verifyTask(runtime.ledger, place, contract.id, { run: 'lacking', signal })
}

export const setDisposition: Method = async (runtime, input) => {
  const { contractId, status, expectedDispositionRevision, noteRef } = parseInput(
    aboutTask.extend({
      status: dispositionStatusSchema,
      expectedDispositionRevision: z.optional(nat),
      noteRef: z.optional(logRefSchema),
    }),
    input,
    'the disposition',
  )
  const { contract, place } = await namedTask(runtime, contractId)
  return dispose.setDisposition(runtime.ledger, place, contract.id, {
    status,
    expectedRevision: expectedDispositionRevision,
    noteRef,
  })
}
