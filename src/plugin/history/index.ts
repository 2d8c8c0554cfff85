import { sessionArchives } from '../../service/history/session-archive.ts'
import { isRatingEvent, RATINGS_DOMAIN } from '../host/ratings.ts'
import { newerLogs } from '../host/stored-logs.ts'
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

function watchThumbs(runtime: Runtime): void {
  let queue: Promise<unknown> = Promise.resolve()
  function changed(sessionId: string, row?: unknown): void {
    const ingest = async (): Promise<void> => (await import('./thumbs.ts')).ingestThumbs(runtime, sessionId, row)
    queue = queue.then(() => runtime.guard(ingest))
  }
  runtime.ctx.on('domain/changed', ({ domain, key, value }) => {
    if (domain === RATINGS_DOMAIN) changed(key, value)
  })
  runtime.onEvent((session, event) => {
    if (isRatingEvent(event)) changed(session.header.id)
  })
}

export function installHistory(runtime: Runtime): void {
  sessionArchives.set(runtime.ledger, async () => ({
    ...(await (await import('./archive.ts')).openArchive(runtime)),
    tooNew: () => newerLogs(runtime.ctx, runtime.ledger.home),
  }))
  watchThumbs(runtime)
  if (runtime.ledger.config.retention.maxAgeDays !== undefined) installRetention(runtime)
}
