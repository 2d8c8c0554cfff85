// `ctx.findingLedger`. Every method takes first where it is asked from, and answers as `ctx.outcomeLoop` does.
import { isAbsolute } from 'node:path'
import { isInfrastructureFault, LedgerError, toLedgerError, type ErrorCode } from '../../domain/errors.ts'
import type { Caller } from '../../service/findings/caller.ts'
import type { Runtime } from '../runtime.ts'

type Result = { ok: true; value: unknown } | { ok: false; error: { code: ErrorCode; message: string } }

const METHODS = {
  list: 'listFindings',
  search: 'searchFindings',
  get: 'getFinding',
  record: 'recordFinding',
  supersede: 'supersedeFinding',
  relate: 'relateFindings',
  addEvidence: 'addEvidence',
  assess: 'assessFinding',
  refute: 'refuteFinding',
  revalidate: 'revalidateFinding',
  edit: 'editFinding',
  withdraw: 'withdrawFinding',
  archive: 'archiveFinding',
  restore: 'restoreFinding',
  purge: 'purgeFinding',
  linkDocument: 'linkDocument',
  proposeRule: 'proposePromotion',
  previewRule: 'previewPromotion',
  approveRule: 'approvePromotion',
  rejectRule: 'rejectPromotion',
  applyRule: 'applyPromotion',
  export: 'exportText',
  import: 'importFindings',
} as const satisfies Record<string, keyof typeof import('../../service/findings/index.ts')>

function callerOf(runtime: Runtime, where: unknown): Caller {
  const { cwd, sessionId, actor = 'system' } = (where ?? {}) as { cwd?: unknown; sessionId?: unknown; actor?: unknown }
  const isActor = actor === 'user' || actor === 'agent' || actor === 'system'
  if (
    typeof cwd !== 'string' ||
    !isAbsolute(cwd) ||
    !isActor ||
    (sessionId !== undefined && typeof sessionId !== 'string')
  ) {
    throw new LedgerError(
      'invalid-input',
      "the first argument is {cwd, sessionId?, actor?}: an absolute folder, and 'user', 'agent' or 'system'",
    )
  }
  if (actor === 'user') runtime.requirePerson("the actor 'user'")
  return { ledger: runtime.ledger, place: runtime.placeAt(cwd, sessionId), actor: { type: actor, sessionId } }
}

export function provideFindingLedger(runtime: Runtime): void {
  const offered =
    (name: (typeof METHODS)[keyof typeof METHODS]) =>
    async (where: unknown, ...rest: unknown[]): Promise<Result> => {
      try {
        const caller = callerOf(runtime, where)
        const ledger = await import('../../service/findings/index.ts')
        const given = ledger.parseGiven((where as { given?: unknown }).given)
        if (caller.place.sessionId !== undefined) await runtime.settleById(caller.place.sessionId)
        const method = ledger[name] as (caller: Caller, ...rest: unknown[]) => Promise<unknown>
        return { ok: true, value: await method({ ...caller, given }, ...rest) }
      } catch (caught) {
        const error = toLedgerError(caught)
        if (isInfrastructureFault(error)) throw error
        return {
          ok: false,
          error: { code: caught instanceof TypeError ? 'invalid-input' : error.code, message: error.message },
        }
      }
    }
  runtime.ctx.provide(
    'findingLedger',
    Object.fromEntries(Object.entries(METHODS).map(([name, method]) => [name, offered(method)])),
  )
}
