import type { Runtime } from '../runtime.ts'
import type { Channel } from './channel.ts'

interface Connection {
  rpc: {
    handle(
      channel: string,
      handler: (endpoint: string, payload: unknown, signal: AbortSignal) => Promise<unknown>,
      options: { authority: 'loopback' },
    ): unknown
  }
}

/** Serves the browser half. Only the web profile has these services, and the code loads at a page's first request. */
export function installWeb(runtime: Runtime): void {
  runtime.ctx.inject(['connection', 'webServer'], (ctx) => {
    let channel: Promise<Channel> | undefined
    try {
      ctx.get<Connection>('connection')?.rpc.handle(
        '/outcome-ledger',
        async (endpoint, payload, signal) => {
          channel ??= import('./channel.ts').then(({ openChannel }) => openChannel(runtime))
          return { ok: true, value: await (await channel).answer(endpoint, payload, signal) }
        },
        { authority: 'loopback' },
      )
      ctx.effect(() => () => channel?.then((opened) => opened.close()).catch(runtime.report))
    } catch (error) {
      runtime.report(error)
    }
  })
}
