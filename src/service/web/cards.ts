// A slash command's reply as data, so that a page can show it in the reader's language.
import type { Gate } from '../../domain/config.ts'
import type { DispositionStatus } from '../../domain/disposition.ts'
import type { ErrorCode } from '../../domain/errors.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { RunStatus } from '../../domain/verification-run.ts'
import type { Report } from '../../export/report.ts'
import type { Diagnosis } from '../care/doctor.ts'
import type { FindingView } from '../findings/views.ts'
import type { Backfill } from '../history/backfill.ts'
import type { TaskStory } from '../tasks/views.ts'

export interface Help {
  group: 'outcome' | 'findings'
  verbs: { name: string; usage: string; summary: string }[]
  /** Where one verb was asked about. */
  details?: string
}

export interface PastVerdict {
  contractId: ContractId
  status: RunStatus
  disposition: DispositionStatus
}

export type Card =
  | { kind: 'task'; story: TaskStory }
  /** What is left of a task's card once the task has moved on, and the host has restarted. */
  | ({ kind: 'verdict' } & PastVerdict)
  | { kind: 'tasks'; stories: TaskStory[] }
  | { kind: 'findings'; items: FindingView[] }
  | { kind: 'gate'; gate: Gate }
  | { kind: 'backfill'; result: Backfill }
  | ({ kind: 'help' } & Help)
  | { kind: 'doctor'; diagnosis: Diagnosis }
  | { kind: 'report'; report: Report }
  /** With `hasListing`, the reply's text goes on after these lines. */
  | { kind: 'told'; lines: Reason[]; hasListing: boolean }

export interface Failure {
  code: ErrorCode
  message: string
  /** The message as data, where the error has that. */
  reason?: Reason
  /** The field of a form that it concerns. */
  field?: string
  /** Trouble of the ledger itself, not of this request. */
  off?: boolean
  /** It may be asked again once the command that is running has ended. */
  waits?: boolean
}

export interface CommandReply {
  verb?: string
  /** While it runs. */
  progress?: Reason
  /** Absent where the verb has only text to show. */
  card?: Card
  failure?: Failure
  /** The card lists the same tasks or findings as the reply did, but as they are now. */
  isUpdated?: boolean
}
