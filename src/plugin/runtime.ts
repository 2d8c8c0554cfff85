import type { LedgerError } from '../domain/errors.ts'
import type { Ledger, Place } from '../service/ledger.ts'
import type { Features } from './host/features.ts'
import type { Context, Session, SessionEvent } from './host/shapes.ts'

/** What the parts of the plugin share. */
export interface Runtime {
  readonly ctx: Context
  readonly ledger: Ledger
  readonly features: Features
  /** Every event of every session but the stream's chunks, as it is logged. A listener's fault is reported, and reaches neither the host nor the next listener. */
  onEvent(listener: (session: Session, event: SessionEvent) => void): void
  placeOf(session: Session): Place
  /** For a caller that has a folder or an id, but no live session. */
  placeAt(cwd: string, sessionId?: string): Place
  /** Tells the user on stderr, once a cause. */
  report(error: unknown): void
  /** Runs work that the host waits for: a fault is reported and gives undefined, and nothing runs while the ledger is off. */
  guard<T>(work: () => Promise<T>): Promise<T | undefined>
  /** Resolves once all that has happened in the session's task is in the ledger. */
  settle(session: Session): Promise<void>
  /** The same by the id of a root session, if this host has it live. Without an id, for all sessions. */
  settleById(sessionId?: string): Promise<void>
  /** Why the ledger is off, if it is. */
  fault(): LedgerError | undefined
  /** Throws `permission-denied` while an agent's foreground shell call is running. */
  requirePerson(action: string): void
}
