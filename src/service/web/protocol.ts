// What the browser half may ask, and what it gets. Both halves ship together, so this is no public surface.
import * as z from 'zod'
import type { Reason } from '../../domain/reasons/reason.ts'
import { contractIdSchema } from '../../domain/ids.ts'
import { nat } from '../../domain/primitives.ts'
import { runStatusSchema } from '../../domain/verification-run.ts'
import type { Preview } from '../history/export.ts'
import type { CommandReply, Failure } from './cards.ts'
import type { FileDiff } from './file-diff.ts'
import { FINDING_REQUESTS, type FindingReplies } from './finding-protocol.ts'
import type { TaskList, VerdictPoint } from './project-tasks.ts'
import type { TaskPage } from './task-page.ts'
import type { TaskReview } from './task-review.ts'
import type { TurnFindings } from './turn-findings.ts'

/** The service holds each text to its own, lower limit. */
const text = z.string().max(100_000)
const id = z.string().min(1).max(200)
const request = z.strictObject({ sessionId: id })

/** The task as the person saw it. */
const seenSchema = z.strictObject({ contractId: contractIdSchema, revision: nat, dispositionRevision: nat })
export type Seen = z.input<typeof seenSchema>
const onTask = request.extend({ task: seenSchema })
/** With the workspace as the person saw it. */
const onCode = onTask.extend({ fingerprint: id.optional() })
/** Without an id, every task of every project. */
const onExport = request.extend({ contractId: z.optional(contractIdSchema) })

export const REQUESTS = {
  poll: request.extend({ tag: id.optional() }),
  task: request.extend({ contractId: contractIdSchema }),
  review: request.extend({ contractId: contractIdSchema }),
  fileDiff: request.extend({ contractId: contractIdSchema, path: text }),
  tasks: request.extend({
    status: z.optional(runStatusSchema),
    query: text.optional(),
    from: z.tuple([nat, nat]).optional(),
  }),
  trend: request,
  /** The id of the tool call whose result is at this place in the session's log. */
  callAt: request.extend({ seq: nat }),
  turnFindings: request,
  /** Without an id, the session's latest. */
  command: request.extend({ commandId: id.optional() }),
  dispose: onCode.extend({ status: z.enum(['accepted', 'rejected', 'revised']) }),
  runChecks: onTask.extend({ deep: z.boolean().optional() }),
  alwaysRun: request.extend({ on: z.boolean() }),
  stopChecks: request.extend({ contractId: contractIdSchema }),
  /** `keep` makes a command a check of the project's later tasks too, and `forget` undoes that. */
  addCriterion: request.extend({ task: seenSchema.optional(), criterion: z.unknown(), keep: z.boolean().optional() }),
  removeCriterion: onTask.extend({ criterionId: id, forget: z.boolean().optional() }),
  waive: onCode.extend({ criterionId: id, reason: text }),
  waiveOldFailures: onCode.extend({ reason: text }),
  recordVerdict: onTask,
  previewExport: onExport,
  approveExport: onExport.extend({ digest: id }),
  ...FINDING_REQUESTS,
}
export type Endpoint = keyof typeof REQUESTS

/** The checks that a person started from a page. */
export interface Checking {
  contractId: string
  running: boolean
  deep?: boolean
  progress?: Reason
  failure?: Failure
}

export interface SessionState {
  task?: TaskPage
  checking?: Checking
  /** A slash command that is under way. */
  command?: CommandReply & { name: string }
  taskCount: number
  /** Changes with every write to the ledger, by any process. */
  ledgerVersion: string
  findingsEnabled: boolean
  /** What does not work on this host. Absent if all does. */
  hostGaps?: Reason[]
}

export interface Replies extends FindingReplies, Record<Exclude<Endpoint, keyof FindingReplies>, unknown> {
  /** No `state` where the page has it already. `pending`: a newer one is being worked out. */
  poll: { tag?: string; state?: SessionState; pending?: boolean }
  task: TaskPage
  review: TaskReview
  fileDiff: FileDiff
  tasks: TaskList
  trend: VerdictPoint[]
  callAt: string | undefined
  turnFindings: TurnFindings
  command: CommandReply
  previewExport: Preview
  approveExport: { content: string; records: number }
}

export type Request<Name extends Endpoint> = z.input<(typeof REQUESTS)[Name]>
export type ParsedRequest<Name extends Endpoint> = z.output<(typeof REQUESTS)[Name]>

/** The host's own error codes are a closed set, so ours travel inside its value. */
export type Envelope<Reply> = { reply: Reply } | { failure: Failure }
