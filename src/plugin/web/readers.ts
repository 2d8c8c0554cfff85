import type { Contract } from '../../domain/contract.ts'
import { LedgerError } from '../../domain/errors.ts'
import type { Place } from '../../service/ledger.ts'
import type { Reader } from '../../service/web/task-page.ts'
import { eventsOf, textOf } from '../host/messages.ts'
import type { Message, SessionHeader } from '../host/shapes.ts'
import { storedHeaders } from '../host/stored-logs.ts'
import { liveSession } from '../outcome-loop/named-task.ts'
import type { Runtime } from '../runtime.ts'
import { rootOf } from '../sessions/recover.ts'

export interface SessionReader extends Reader {
  /** The place has the session's own sandbox. A session that the host has only stored has none. */
  readonly inSandbox: boolean
}

/** Places a page's request by the session that it shows. */
export function readersOf(runtime: Runtime): (sessionId: string) => Promise<SessionReader> {
  const { ctx, ledger } = runtime
  let headers = new Map<string, SessionHeader>()

  async function storedPlace(sessionId: string): Promise<Place> {
    if (!headers.has(sessionId)) headers = new Map((await storedHeaders(ctx)).map((header) => [header.id, header]))
    const header = headers.get(sessionId)
    if (!header) throw new LedgerError('invalid-input', 'the host has no such session.')
    return runtime.placeAt(
      header.cwd ?? process.cwd(),
      rootOf(header, (id) => headers.get(id)),
    )
  }

  /** The ledger holds no message, and a stored log is too costly to read for a heading. */
  function messageOf({ goal }: Contract): string | undefined {
    if (goal.kind !== 'reference') return undefined
    const { sessionId, seq, logVersion = 0 } = goal.ref
    const session = liveSession(runtime, sessionId)
    const event = session && (session.header.version ?? 0) === logVersion ? eventsOf(session)[seq] : undefined
    return event?.type === 'user/message' ? textOf(event.data as Message) : undefined
  }

  return async (sessionId) => {
    const session = liveSession(runtime, sessionId)
    return {
      ledger,
      messageOf,
      place: session ? runtime.placeOf(session) : await storedPlace(sessionId),
      inSandbox: session !== undefined,
    }
  }
}
