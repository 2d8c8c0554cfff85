// A slash command's reply as data. The session log keeps only its text, so the host holds this while it runs.
import type { Gate } from '../../domain/config.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { FindingView } from '../findings/views.ts'
import type { Backfill } from '../history/backfill.ts'
import type { TaskStory } from '../tasks/views.ts'

export type Card =
  | { kind: 'task'; story: TaskStory }
  | { kind: 'tasks'; stories: TaskStory[] }
  | { kind: 'findings'; items: FindingView[] }
  | { kind: 'gate'; gate: Gate }
  | { kind: 'backfill'; result: Backfill }

export interface CommandReply {
  verb?: string
  /** While it runs. */
  progress?: Reason
  /** Absent where the verb has only text to show. */
  card?: Card
}
