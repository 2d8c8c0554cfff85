import { parsePlace } from '../../domain/findings/cited-lines.ts'
import {
  applyPromotion,
  approvePromotion,
  getFinding,
  listFindings,
  previewPromotion,
  proposePromotion,
  recordFinding,
  refuteFinding,
  rejectPromotion,
  restoreFinding,
  revalidateFinding,
  searchFindings,
  supersedeFinding,
  withdrawFinding,
  type Caller,
  type PointerRequest,
} from '../../service/findings/index.ts'
import { confinePath } from '../../workspace/paths.ts'
import type { Handlers, PageCall } from './page-call.ts'

const callerOf = ({ ledger, place }: PageCall): Caller => ({
  ledger,
  place,
  actor: { type: 'user', sessionId: place.sessionId },
})

/** The lines that a form cites, if any. Like a slash command, a page stays inside the workspace. */
async function evidenceOf(typed: string, { place }: PageCall): Promise<PointerRequest[]> {
  const ref = typed.trim()
  if (ref === '') return []
  await confinePath(place.cwd, parsePlace(ref).path)
  return [{ kind: 'file', ref }]
}

export const findingReads: Handlers<'findings' | 'finding' | 'promotion'> = {
  findings: ({ query, filter }, call) =>
    query.trim() === '' ? listFindings(callerOf(call), filter) : searchFindings(callerOf(call), query, filter),
  finding: ({ id }, call) => getFinding(callerOf(call), id),
  promotion: ({ id }, call) => previewPromotion(callerOf(call), id),
}

export const findingActions: Handlers<'addFinding' | 'supersedeFinding' | 'changeFinding' | 'promote'> = {
  addFinding: async ({ statement, claimKind, details, tags, match, file }, call) =>
    recordFinding(callerOf(call), {
      statement,
      claimKind,
      details,
      tags,
      scope: { match },
      evidence: await evidenceOf(file, call),
    }),

  supersedeFinding: async ({ id, statement, reason, file }, call) =>
    supersedeFinding(callerOf(call), id, { statement, reason, evidence: await evidenceOf(file, call) }),

  async changeFinding({ id, action, reason, file }, call) {
    const change = {
      refute: refuteFinding,
      withdraw: withdrawFinding,
      revalidate: revalidateFinding,
      restore: restoreFinding,
    }[action]
    return change(callerOf(call), id, { reason, evidence: await evidenceOf(file, call) })
  },

  promote({ id, step, digest = '' }, call) {
    if (step === 'approve') return approvePromotion(callerOf(call), id, { digest })
    return { propose: proposePromotion, reject: rejectPromotion, apply: applyPromotion }[step](callerOf(call), id)
  },
}
