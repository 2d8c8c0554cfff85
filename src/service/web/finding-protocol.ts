// The part of the browser's protocol that concerns findings.
import * as z from 'zod'
import { claimKindSchema } from '../../domain/findings/records.ts'
import { pageRequestSchema } from '../../domain/findings/requests.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type {
  FindingDetail,
  FindingView,
  Inheritance,
  Page,
  Promotion,
  Purged,
  Recorded,
  Rewordings,
  StaleFindings,
  Superseded,
} from '../findings/index.ts'

/** The service holds each text to its own, lower limit. */
const text = z.string().max(100_000)
const id = z.string().min(1).max(200)
const ids = z.array(id).min(1).max(FINDING_LIMITS.pageSize)
const request = z.strictObject({ sessionId: id })
const onFinding = request.extend({ id })
const grounds = { reason: text, file: text }
const action = z.enum(['refute', 'uphold', 'revalidate', 'withdraw', 'archive', 'restore', 'demote'])
export type FindingAction = z.infer<typeof action>

export const FINDING_REQUESTS = {
  findings: request.extend({ query: text, filter: pageRequestSchema }),
  finding: onFinding,
  staleFindings: request,
  findingsById: request.extend({ ids: z.array(id).max(FINDING_LIMITS.pageSize) }),
  inheritance: onFinding.extend({ statement: text }),
  rewordings: request,
  promotion: onFinding,
  addFinding: request.extend({
    statement: text,
    claimKind: claimKindSchema,
    details: text,
    tags: z.array(text),
    file: text,
    match: z.record(text, text),
  }),
  /** `keep` has the ids of the old finding's evidence that the new one cites too. */
  supersedeFinding: onFinding.extend({
    ...grounds,
    statement: text,
    details: text.optional(),
    tags: z.array(text).optional(),
    keep: z.array(id).optional(),
  }),
  changeFinding: onFinding.extend({ ...grounds, action }),
  changeFindings: request.extend({ ids, action, reason: text }),
  deleteFindings: request.extend({ ids }),
  mergeFindings: onFinding.extend({ duplicates: ids }),
  promote: onFinding.extend({ step: z.enum(['propose', 'approve', 'reject', 'apply']), digest: id.optional() }),
}

/** One finding that is declined does not stop the others. */
export interface BulkChange {
  changed: string[]
  declined: { id: string; why: Reason }[]
}

export interface FindingReplies {
  findings: Page
  finding: FindingDetail
  staleFindings: StaleFindings
  findingsById: FindingView[]
  inheritance: Inheritance
  rewordings: Rewordings[]
  promotion: Promotion
  addFinding: Recorded
  supersedeFinding: Superseded
  changeFinding: FindingDetail
  changeFindings: BulkChange
  deleteFindings: Purged[]
  promote: Promotion
}
