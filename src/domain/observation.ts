import type { FactOf } from './fact.ts'

export interface SessionFacts {
  id: string
  /** The session of the person, which is `id` unless this is a subagent. */
  rootId: string
  logVersion: number
}

export interface ShellCall {
  command: string
  dialect: 'bash' | 'powershell'
  /** As the agent gave it: absolute, or relative to the session's folder. */
  workdir?: string
  /** It asked for wider permissions than the session's sandbox gives. */
  escalated?: boolean
}

export interface PersonMessage {
  seq: number
  time: number
  text: string
}

interface Logged {
  seq: number
  time: number
  /** Names the event in its session, also after a migration of the log has renumbered `seq`. */
  key: string
}

/** One event of a session log that matters to the ledger, as plain data. */
export type Observation = Logged &
  (
    | { kind: 'person-message' }
    | { kind: 'fact'; fact: FactOf<'usage' | 'turn' | 'feedback'> }
    /** `text` is what the model was shown. A `persistent` shell remembers its folder and variables from call to call. */
    | { kind: 'shell-result'; call: ShellCall; text: string; isError: boolean; persistent: boolean }
    /** Another host took the session up, with a new persistent shell. */
    | { kind: 'resumed' }
    /** The result of another tool that may write. */
    | { kind: 'write' }
  )
