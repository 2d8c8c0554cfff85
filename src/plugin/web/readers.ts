import { LedgerError } from '../../domain/errors.ts'
import type { Place } from '../../service/ledger.ts'
import type { Reader } from '../../service/web/task-page.ts'
import { eventsOf } from '../host/messages.ts'
import { finishedCallOf } from '../host/observe.ts'
import type { SessionHeader } from '../host/shapes.ts'
import { storedHeaders, storedLog } from '../host/stored-logs.ts'
import { liveSession } from '../outcome-loop/named-task.ts'
import type { Runtime } from '../runtime.ts'
import { rootOf } from '../sessions/recover.ts'

export interface SessionReader extends Reader {
  /** The place has the session's own sandbox. A session that the host has only stored has none. */
  readonly inSandbox: boolean
  callIdAt(seq: number): Promise<string | undefined>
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

  return async (sessionId) => {
    const session = liveSession(runtime, sessionId)
    return {
      ledger,
      place: session ? runtime.placeOf(session) : await storedPlace(sessionId),
      inSandbox: session !== undefined,
      async callIdAt(seq) {
        const log = session ? eventsOf(session) : await storedLog(ctx, sessionId)
        const event = log.find((each) => each.seq === seq)
        return event && finishedCallOf(event)
      },
    }
  }
}
