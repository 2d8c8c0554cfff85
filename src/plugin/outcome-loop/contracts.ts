import { isAbsolute } from 'node:path'
import * as z from 'zod'
import {
  constraintSchema,
  privacyPolicySchema,
  verificationPolicySchema,
  type Contract,
} from '../../domain/contract.ts'
import { buildCriterion } from '../../domain/build-criterion.ts'
import { criterionInputSchema, type StatedCriterion } from '../../domain/criterion-input.ts'
import type { Criterion } from '../../domain/criterion.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { contractIdOf } from '../../domain/ids.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { givenText } from '../../domain/given-text.ts'
import { epochMs, nat, positive } from '../../domain/primitives.ts'
import { storedName } from '../../domain/redaction.ts'
import { prepareTask, storeOpening } from '../../service/tasks/open-task.ts'
import * as revise from '../../service/tasks/revise-task.ts'
import type { Runtime } from '../runtime.ts'
import type { Method } from './index.ts'
import { liveSession, namedTask, placeFor } from './named-task.ts'

const LISTED = { byDefault: 100, atMost: 500 }

/** A stored criterion may be handed back as it was read. */
const statedSchema = z.preprocess(
  (value) =>
    typeof value === 'object' && value !== null
      ? Object.fromEntries(Object.entries(value).filter(([key]) => key !== 'id' && key !== 'addedBy'))
      : value,
  criterionInputSchema,
)
const changesSchema = z.object({
  criteria: z
    .array(statedSchema)
    .max(INPUT_LIMITS.criteriaPerTask + 1)
    .optional(),
  constraints: z.array(constraintSchema).max(INPUT_LIMITS.criteriaPerTask).optional(),
})
const requestSchema = changesSchema
  .extend({
    sessionId: z.string().min(1),
    goalSeq: z.optional(nat),
    goalText: givenText.optional(),
    externalKey: givenText.optional(),
    workspaceRoot: z
      .string()
      .refine((path) => path === '' || isAbsolute(path), 'expected an absolute path')
      .optional(),
    verificationPolicy: z.looseObject(verificationPolicySchema.shape).partial().optional(),
    privacyPolicy: z.looseObject(privacyPolicySchema.shape).partial().optional(),
    createdAt: z.optional(epochMs),
  })
  .refine(({ goalSeq, goalText }) => goalSeq !== undefined || goalText !== undefined, 'give goalSeq or goalText')

const built = (stated: StatedCriterion): Criterion => buildCriterion(stated, 'person')

async function create(runtime: Runtime, input: unknown, mayExist: boolean): Promise<Contract> {
  const {
    goalSeq,
    goalText = '',
    workspaceRoot,
    criteria: stated,
    createdAt = Date.now(),
    ...request
  } = parseInput(requestSchema, input, 'the contract')
  const { ledger } = runtime
  const { sessionId, externalKey } = request
  await runtime.settleById(sessionId)
  const header = liveSession(runtime, sessionId)?.header
  const place = placeFor(runtime, sessionId, workspaceRoot ?? header?.cwd ?? '')
  const criteria = stated?.map(built)
  await revise.requireCheckable(criteria ?? [], place.cwd)
  const goal: Contract['goal'] =
    goalSeq === undefined
      ? { kind: 'explicit', text: goalText }
      : { kind: 'reference', ref: { sessionId, seq: goalSeq, logVersion: header?.version } }
  const seed = externalKey === undefined ? { goal: goalSeq ?? goalText } : { externalKey }
  const id = contractIdOf(sessionId, seed)

  const opening = await prepareTask(ledger, place, { ...request, seed, goal, criteria, createdAt })
  return ledger.store.write((transaction) => {
    // By the key too, since other writers derive their ids differently.
    const existing = transaction.sidecar
      .contracts({ where: ['session_id', sessionId] })
      .find((each) => each.id === id || (externalKey && each.externalKey === storedName(externalKey)))
    if (existing && !mayExist)
      throw new LedgerError('contract-revision-conflict', `this contract exists already, as ${existing.id}`)
    if (!existing) storeOpening(transaction, opening)
    return existing ?? transaction.sidecar.contract(id)
  })
}

export const createContract: Method = (runtime, input) => create(runtime, input, false)
export const createOrGetContract: Method = (runtime, input) => create(runtime, input, true)
export const getContract: Method = async (runtime, id) => (await namedTask(runtime, id)).contract

export const reviseContract: Method = async (runtime, reference, input) => {
  const { contractId, expectedRevision } = parseInput(
    z.object({ contractId: z.string(), expectedRevision: positive }),
    reference,
    'the contract',
  )
  const { criteria, constraints } = parseInput(changesSchema, input, 'the changes')
  return revise.replaceDemands(
    runtime.ledger,
    (await namedTask(runtime, contractId)).contract,
    { criteria: criteria?.map(built), constraints },
    expectedRevision,
  )
}

export const addCriterion: Method = async (runtime, id, input) =>
  revise.addCriterion(
    runtime.ledger,
    (await namedTask(runtime, id)).contract,
    built(parseInput(statedSchema, input, 'the criterion')),
  )

export const listContracts: Method = async ({ ledger, settleById }, input = {}) => {
  const { sessionId, limit = LISTED.byDefault } = parseInput(
    z.object({ sessionId: z.string().optional(), limit: z.optional(positive) }),
    input,
    'the query',
  )
  await settleById(sessionId)
  // Tasks are indexed by creation, so of a large ledger the newest are sorted by their last update.
  const found = await ledger.store.read(({ sidecar }) =>
    sidecar.contracts(sessionId === undefined ? { limit: LISTED.atMost * 4 } : { where: ['session_id', sessionId] }),
  )
  return found.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, Math.min(limit, LISTED.atMost))
}
