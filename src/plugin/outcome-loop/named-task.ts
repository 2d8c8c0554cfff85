import * as z from 'zod'
import type { Contract } from '../../domain/contract.ts'
import { parseInput } from '../../domain/errors.ts'
import type { Place } from '../../service/ledger.ts'
import type { Session } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'

export const liveSession = ({ ctx }: Runtime, id: string): Session | undefined =>
  ctx.get<{ get(id: string): Session | undefined }>('sessions')?.get(id)

/** In the session's own sandbox while it is live. */
export function placeFor(runtime: Runtime, sessionId: string, root: string): Place {
  const session = liveSession(runtime, sessionId)
  const elsewhere = runtime.placeAt(root, sessionId)
  return session && runtime.placeOf(session).cwd === elsewhere.cwd ? runtime.placeOf(session) : elsewhere
}

/** The task that another plugin names, once its pending evidence is stored. */
export async function namedTask(runtime: Runtime, typed: unknown): Promise<{ contract: Contract; place: Place }> {
  const id = parseInput(z.string(), typed, 'contractId')
  const read = (): Promise<Contract> => runtime.ledger.store.read(({ sidecar }) => sidecar.contract(id))
  await runtime.settleById((await read()).sessionId)
  const contract = await read()
  const place = placeFor(runtime, contract.sessionId, contract.scope.workspaceRoot)
  return { contract, place: liveSession(runtime, contract.sessionId) ? place : { ...place, sessionId: undefined } }
}
