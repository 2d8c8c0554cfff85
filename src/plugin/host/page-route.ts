// The route over which the page asks for its data. The host checks each request's origin, and later hosts its cookie.
import type { Context } from './shapes.ts'

export type PageHandler = (endpoint: string, payload: unknown, signal: AbortSignal) => Promise<unknown>

interface FetchRoute {
  path: string
  methods: string[]
  requestBody: 'buffered'
  fetch(request: Request): Promise<Response>
}

interface Connection {
  rpc?: { handle?(channel: string, handler: PageHandler, options: { authority: 'loopback' }): unknown }
  fetch?: { register?(route: FetchRoute): unknown }
}

interface PageMessage {
  rpcId?: unknown
  payload?: { endpoint?: unknown; request?: unknown } | null
}

/** Speaks the envelope of the page's `rpc.call`. */
async function respond(request: Request, answer: PageHandler): Promise<Response> {
  // A form on another site cannot send this type.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
    return new Response('the content type must be application/json', { status: 415 })
  const { rpcId, payload } = ((await request.json().catch(() => null)) ?? {}) as PageMessage
  if (typeof rpcId !== 'string' || typeof payload?.endpoint !== 'string')
    return new Response('the body must be JSON with rpcId and payload.endpoint', { status: 400 })
  const value = await answer(payload.endpoint, payload.request, request.signal)
  return Response.json({ type: 'server-response', rpcId, result: { ok: true, value } })
}

/** Where a host has both ways, only `fetch.register` works for a plugin. False if it has neither. */
export function servePage(ctx: Context, answer: PageHandler): boolean {
  const { fetch, rpc } = ctx.get<Connection>('connection') ?? {}
  if (fetch?.register) {
    const route = { path: '/api/outcome-ledger', methods: ['POST'], requestBody: 'buffered' as const }
    fetch.register({ ...route, fetch: (request) => respond(request, answer) })
    return true
  }
  const handler: PageHandler = async (...call) => ({ ok: true, value: await answer(...call) })
  rpc?.handle?.('/outcome-ledger', handler, { authority: 'loopback' })
  return rpc?.handle !== undefined
}
