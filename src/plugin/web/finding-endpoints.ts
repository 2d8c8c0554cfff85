import { resolve } from 'node:path'
import { isInfrastructureFault, toLedgerError } from '../../domain/errors.ts'
import { parsePlace } from '../../domain/findings/cited-lines.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { reasonOf } from '../../domain/reasons/explained-error.ts'
import { reason, sentenceOf } from '../../domain/reasons/reason.ts'
import * as ledger from '../../service/findings/index.ts'
import type { BulkChange, FindingAction } from '../../service/web/finding-protocol.ts'
import { isWithin, realPathOf } from '../../workspace/paths.ts'
import { FieldError } from './failure.ts'
import { blameFileField, checkClaim, checkFilled, checkLength } from './forms.ts'
import type { Handlers, PageCall } from './page-call.ts'

const callerOf = (call: PageCall): ledger.Caller => ({
  ledger: call.ledger,
  place: call.place,
  actor: { type: 'user', sessionId: call.place.sessionId },
})

/** The lines that a form cites, if any. Like a slash command, a page stays inside the workspace. */
async function evidenceOf(typed: string, { place: { cwd } }: PageCall): Promise<ledger.PointerRequest[]> {
  const ref = typed.trim()
  if (ref === '') return []
  checkLength('file', ref, FINDING_LIMITS.referenceCharacters)
  const { path } = parsePlace(ref)
  if (!isWithin(cwd, await realPathOf(resolve(cwd, path))))
    throw new FieldError('file', sentenceOf(reason('source-outside', { path })))
  return [{ kind: 'file', ref }]
}

type Change = (
  caller: ledger.Caller,
  id: string,
  grounds: { reason: string; evidence: ledger.PointerRequest[] },
) => Promise<ledger.FindingDetail>

const CHANGES: Record<FindingAction, Change> = {
  refute: ledger.refuteFinding,
  uphold: ledger.upholdFinding,
  revalidate: ledger.revalidateFinding,
  withdraw: ledger.withdrawFinding,
  archive: ledger.archiveFinding,
  restore: ledger.restoreFinding,
  demote: ledger.demoteFinding,
}

const NEED_REASONS = new Set(['refute', 'uphold', 'withdraw', 'supersede'])

function checkReason(action: FindingAction | 'supersede', typed: string): void {
  const check = NEED_REASONS.has(action) ? checkFilled : checkLength
  check('reason', typed, FINDING_LIMITS.reasonCharacters)
}

export const findingReads: Handlers<
  'findings' | 'finding' | 'staleFindings' | 'findingsById' | 'inheritance' | 'rewordings' | 'promotion'
> = {
  findings: ({ query, filter }, call) =>
    query.trim() === ''
      ? ledger.listFindings(callerOf(call), filter)
      : ledger.searchFindings(callerOf(call), query, filter),
  finding: ({ id }, call) => ledger.getFinding(callerOf(call), id),
  staleFindings: (_, call) => ledger.staleFindings(callerOf(call)),
  findingsById: ({ ids }, call) => ledger.findingsById(callerOf(call), ids),
  inheritance: ({ id, statement }, call) => ledger.previewInheritance(callerOf(call), id, statement),
  rewordings: (_, call) => ledger.findRewordings(callerOf(call)),
  promotion: ({ id }, call) => ledger.previewPromotion(callerOf(call), id),
}

export const findingActions: Handlers<
  | 'addFinding'
  | 'supersedeFinding'
  | 'changeFinding'
  | 'changeFindings'
  | 'deleteFindings'
  | 'mergeFindings'
  | 'promote'
> = {
  async addFinding({ statement, claimKind, details, tags, match, file }, call) {
    checkClaim({ statement, details, tags })
    for (const [key, value] of Object.entries(match)) {
      checkFilled('key', key, FINDING_LIMITS.labelCharacters)
      checkFilled('value', value, FINDING_LIMITS.labelCharacters)
    }
    const evidence = await evidenceOf(file, call)
    return ledger
      .recordFinding(callerOf(call), { statement, claimKind, details, tags, scope: { match }, evidence })
      .catch(blameFileField)
  },

  async supersedeFinding({ id, statement, details, tags, keep = [], reason: why, file }, call) {
    checkClaim({ statement, details, tags })
    checkReason('supersede', why)
    const kept = keep.map((ref) => ({ kind: 'evidence', ref }) as const)
    const evidence = [...kept, ...(await evidenceOf(file, call))]
    return ledger
      .supersedeFinding(callerOf(call), id, { statement, details, tags, reason: why, evidence })
      .catch(blameFileField)
  },

  async changeFinding({ id, action, reason: why, file }, call) {
    checkReason(action, why)
    const evidence = await evidenceOf(file, call)
    return CHANGES[action](callerOf(call), id, { reason: why, evidence }).catch(blameFileField)
  },

  async changeFindings({ ids, action, reason: why }, call) {
    checkReason(action, why)
    const result: BulkChange = { changed: [], declined: [] }
    for (const id of ids) {
      try {
        await CHANGES[action](callerOf(call), id, { reason: why, evidence: [] })
        result.changed.push(id)
      } catch (caught) {
        const error = toLedgerError(caught)
        if (isInfrastructureFault(error)) throw error
        result.declined.push({ id, why: reasonOf(error) })
      }
    }
    return result
  },

  deleteFindings: ({ ids }, call) => ledger.purgeFindings(callerOf(call), ids),

  mergeFindings: ({ id, duplicates }, call) =>
    ledger.mergeRewordings(callerOf(call), [{ keep: { id }, duplicates: duplicates.map((each) => ({ id: each })) }]),

  promote({ id, step, digest = '' }, call) {
    if (step === 'approve') return ledger.approvePromotion(callerOf(call), id, { digest })
    if (step === 'apply') return ledger.applyPromotion(callerOf(call), id, { digest })
    return (step === 'propose' ? ledger.proposePromotion : ledger.rejectPromotion)(callerOf(call), id)
  },
}
