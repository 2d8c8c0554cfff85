import type { LoggedSession, ShellText } from '../calls/logged-calls.ts'
import type { Ledger, Place } from '../ledger.ts'
import type { Thumb } from './thumbs.ts'

/** A stored session, as plain data. */
export interface PastSession extends LoggedSession {
  lastSeq: number
  thumbs: Thumb[]
}

/** The host's stored sessions. The binary has none: only the host can read its logs. */
export interface SessionArchive {
  /** The ids of each root session and of its subagents, the root first. Those of one workspace come together. */
  trees(): Promise<[root: string, ...subagents: string[]][]>
  /** Stored sessions that the host does not list, since their log format is newer than it is. */
  tooNew?(): Promise<{ sessionId: string; version: number }[]>
  read(id: string): Promise<PastSession>
  shellText: ShellText
  placeAt(cwd: string): Place
}

/** How a host offers its archive to the verbs. */
export const sessionArchives = new WeakMap<Ledger, () => Promise<SessionArchive>>()
