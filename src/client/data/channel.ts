import type { Failure } from '../../service/web/cards.ts'
import type { Endpoint, Envelope, Replies, Request } from '../../service/web/protocol.ts'
import { pageCall, resumeSession, type Rpc } from '../host.ts'

export type Trouble = Omit<Failure, 'code'> & { code: Failure['code'] | 'unreachable' }
export type Answer<Name extends Endpoint> =
  | { reply: Replies[Name]; failure?: undefined }
  | { reply?: undefined; failure: Trouble }

let call: ReturnType<typeof pageCall> | undefined
let resume: ((sessionId: string) => Promise<unknown>) | undefined

export function connect(rpc: Rpc): void {
  call = pageCall(rpc)
  resume = (sessionId) => resumeSession(rpc, sessionId).catch(() => undefined)
}

/** Never rejects. */
export async function ask<Name extends Endpoint>(
  endpoint: Name,
  request: Request<Name>,
  signal?: AbortSignal,
): Promise<Answer<Name>> {
  try {
    if (endpoint === 'runChecks') await resume?.(request.sessionId)
    const result = await call?.(endpoint, request, signal)
    if (!result?.ok) throw new Error(result?.error.message)
    return result.value as Envelope<Replies[Name]>
  } catch (error) {
    return { failure: { code: 'unreachable', message: error instanceof Error ? error.message : '' } }
  }
}
