import { sessionArchives } from '../../service/history/session-archive.ts'
import type { Runtime } from '../runtime.ts'

const DAY_MS = 86_400_000

/** Headless exits after its last flush, so a flush waits for what is under way. */
function installRetention({ ctx, ledger, guard }: Runtime): void {
  let running: Promise<void> | undefined
  const run = (): void => {
    running = guard(async () => {
      await (await import('../../service/history/delete.ts')).applyRetention(ledger)
    })
  }
  run()
  const timer = setInterval(run, DAY_MS).unref()
  ctx.effect(() => () => clearInterval(timer))
  ctx.on('session/flush', () => (ctx.get('headlessStartup') ? running : undefined))
}

/** Thumbs are no session events: the web profile keeps them in a storage domain of its own. */
function watchThumbs(runtime: Runtime): void {
  let queue: Promise<unknown> = Promise.resolve()
  runtime.ctx.on('domain/changed', ({ domain, key, value }) => {
    if (domain === 'message_feedback')
      queue = queue.then(() =>
        runtime.guard(async () => (await import('./thumbs.ts')).takeInThumbs(runtime, key, value)),
      )
  })
}

export function installHistory(runtime: Runtime): void {
  sessionArchives.set(runtime.ledger, async () => (await import('./archive.ts')).openArchive(runtime))
  watchThumbs(runtime)
  if (runtime.ledger.config.retention.maxAgeDays !== undefined) installRetention(runtime)
}
