import type { Endpoint, Envelope, Failure, Replies, Request } from '../../service/web/protocol.ts'
import type { Rpc } from '../host.ts'

export type Trouble = Failure | { code: 'unreachable'; message: string; off?: undefined }
export type Answer<Name extends Endpoint> =
  | { reply: Replies[Name]; failure?: undefined }
  | { reply?: undefined; failure: Trouble }

let rpc: Rpc | undefined

export function connect(hostRpc: Rpc): void {
  rpc = hostRpc
}

/** Never rejects. */
export async function ask<Name extends Endpoint>(
  endpoint: Name,
  request: Request<Name>,
  signal?: AbortSignal,
): Promise<Answer<Name>> {
  try {
    const result = await rpc?.call('/outcome-ledger', endpoint, request, signal)
    if (!result?.ok) throw new Error(result?.error.message)
    return result.value as Envelope<Replies[Name]>
  } catch (error) {
    return { failure: { code: 'unreachable', message: error instanceof Error ? error.message : '' } }
  }
}
