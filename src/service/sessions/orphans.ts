import { hostname } from 'node:os'
import type { Ledger } from '../ledger.ts'

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Sessions whose host died in a turn. Their logs may hold events past the cursor, and a headless one is never resumed. */
export function orphanedSessions(ledger: Ledger): Promise<string[]> {
  return ledger.store.read(({ sidecar }) =>
    sidecar.tables
      .select('session_cursors', { where: ['consumer', hostname()] })
      .flatMap(([id, { consumer }]) => (consumer && !isRunning(consumer.pid) ? id : [])),
  )
}

export function releaseSession(ledger: Ledger, id: string): Promise<void> {
  return ledger.store.write(({ sidecar: { tables } }) => {
    const cursor = tables.get('session_cursors', id)
    if (cursor) tables.put('session_cursors', id, { ...cursor, consumer: undefined })
  })
}
