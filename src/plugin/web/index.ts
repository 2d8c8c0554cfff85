import { messageOf } from '../../domain/errors.ts'
import { reason, verbatim } from '../../domain/reasons/reason.ts'
import { servePage } from '../host/page-route.ts'
import type { Runtime } from '../runtime.ts'
import type { Channel } from './channel.ts'

/** Serves the browser half. Only profiles with a page have a connection, though the first Desktop app has no web server. The code loads at its first request. */
export function installWeb(runtime: Runtime): void {
  runtime.ctx.inject(['connection'], (ctx) => {
    let channel: Promise<Channel> | undefined
    try {
      const isServed = servePage(ctx, async (endpoint, payload, signal) => {
        channel ??= import('./channel.ts').then(({ openChannel }) => openChannel(runtime))
        return (await channel).answer(endpoint, payload, signal)
      })
      runtime.features.note('page', isServed ? undefined : reason('host-lacks', { name: 'connection.fetch.register' }))
      ctx.effect(() => () => channel?.then((opened) => opened.close()).catch(runtime.report))
    } catch (error) {
      runtime.features.note('page', verbatim(messageOf(error)))
    }
  })
}
