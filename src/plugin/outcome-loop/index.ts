import { TEST_INTEGRITY } from '../../domain/criterion.ts'
import { isInfrastructureFault, LedgerError, toLedgerError, type ErrorCode } from '../../domain/errors.ts'
import type { Verifier } from '../../service/verifiers.ts'
import type { Runtime } from '../runtime.ts'

type Result = { ok: true; value: unknown } | { ok: false; error: { code: ErrorCode; message: string } }
/** Takes what another plugin handed in, unchecked. */
export type Method = (runtime: Runtime, first: unknown, second: unknown) => Promise<unknown>

const contracts = (): Promise<typeof import('./contracts.ts')> => import('./contracts.ts')
const outcomes = (): Promise<typeof import('./outcomes.ts')> => import('./outcomes.ts')
const history = (): Promise<typeof import('../history/methods.ts')> => import('../history/methods.ts')

/** Each is loaded at its first use. */
const METHODS: Record<string, () => Promise<Method>> = {
  createContract: async () => (await contracts()).createContract,
  createOrGetContract: async () => (await contracts()).createOrGetContract,
  reviseContract: async () => (await contracts()).reviseContract,
  addCriterion: async () => (await contracts()).addCriterion,
  getContract: async () => (await contracts()).getContract,
  listContracts: async () => (await contracts()).listContracts,
  getOutcome: async () => (await outcomes()).getOutcome,
  recordEvidence: async () => (await outcomes()).recordEvidence,
  verify: async () => (await outcomes()).verify,
  setDisposition: async () => (await outcomes()).setDisposition,
  recordDecisionEvidence: async () => (await history()).recordDecisionEvidence,
  previewExport: async () => (await history()).previewExport,
  exportJsonl: async () => (await history()).exportJsonl,
  listExports: async () => (await history()).listExports,
  deleteOutcome: async () => (await history()).deleteOutcome,
}

export function provideOutcomeLoop(runtime: Runtime): void {
  const { verifiers } = runtime.ledger

  const offered =
    (load: () => Promise<Method>) =>
    async (first?: unknown, second?: unknown): Promise<Result> => {
      try {
        // A copy, because the json route hands out the rows that it holds.
        return { ok: true, value: structuredClone(await (await load())(runtime, first, second)) }
      } catch (caught) {
        const error = toLedgerError(caught)
        if (isInfrastructureFault(error)) throw error
        return { ok: false, error: { code: error.code, message: error.message } }
      }
    }

  function registerVerifier(verifier: Verifier): () => void {
    const id = verifier?.id
    if (typeof id !== 'string' || typeof verifier.run !== 'function')
      throw new LedgerError('invalid-input', 'a verifier needs an id and a run function')
    if (id === TEST_INTEGRITY || verifiers.has(id))
      throw new LedgerError('invalid-input', `the verifier id "${id}" is taken`)
    verifiers.set(id, verifier)
    return () => {
      if (verifiers.get(id) === verifier) verifiers.delete(id)
    }
  }

  runtime.ctx.provide('outcomeLoop', {
    ...Object.fromEntries(Object.entries(METHODS).map(([name, load]) => [name, offered(load)])),
    registerVerifier,
  })
}
