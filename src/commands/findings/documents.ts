import { linkTypeSchema } from '../../domain/findings/records.ts'
import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import {
  applyPromotion,
  approvePromotion,
  linkDocument,
  previewPromotion,
  proposePromotion,
  rejectPromotion,
  type FindingDetail,
  type Promotion,
} from '../../service/findings/index.ts'
import { told } from '../told.ts'
import type { Call, Reply, Verb } from '../verb.ts'
import { callerOf, choice, commandOf, idOf, reasonOf } from './options.ts'
import { changed } from './render.ts'

function promotionReply(call: Call, promotion: Promotion): Reply {
  const { state, path, diff, digest, update } = promotion
  const id = shortId(promotion.id)
  const decline = `To decline: ${commandOf(call, `reject ${id}`)}.`
  const lines: string[] = []
  if (update) {
    const write = `To write this: ${commandOf(call, `apply ${id} ${digest}`)}.`
    lines.push(diff.trimEnd(), update === 'restore' ? `${write} ${decline}` : write)
  } else if (state === 'proposed')
    lines.push(diff.trimEnd(), `To approve: ${commandOf(call, `approve ${id} ${digest}`)}. ${decline}`)
  else if (state === 'approved') lines.push(diff.trimEnd(), `To write it: ${commandOf(call, `apply ${id}`)}.`)
  return told([reason('rule-state', { id, state: update ?? state, file: path })], promotion, lines.filter(Boolean))
}

/** Adds to a reply the diff that brings the finding's rule up to date, if its document needs one. */
export async function withRuleUpdate(call: Call, { id, links }: FindingDetail, reply: Reply): Promise<Reply> {
  if (!links.some(({ outdated, promotionState }) => outdated || promotionState === 'removed')) return reply
  // The change itself is made, so a document that cannot be read does not fail it.
  const promotion = await previewPromotion(callerOf(call), id).catch(() => undefined)
  return promotion?.update ? { ...reply, text: `${reply.text}\n${promotionReply(call, promotion).text}` } : reply
}

export const documentVerbs: Verb[] = [
  {
    name: 'link',
    usage: `ID PATH[#ANCHOR] [--type ${linkTypeSchema.options.join('|')}]`,
    summary: 'Link a finding to a document of the project.',
    options: { type: 'value' },
    words: [2, 2],
    async run(args, call) {
      const [path = '', anchor] = (args.words[1] ?? '').split(/#(?=[^/]+$)/)
      await call.resolvePath(path)
      return changed(
        'Linked',
        await linkDocument(callerOf(call), idOf(args), {
          path,
          anchor,
          type: choice(args, 'type', linkTypeSchema.options),
        }),
      )
    },
  },
  {
    name: 'promote',
    usage: 'ID [--to FILE]',
    summary: 'Propose a finding as a rule in AGENTS.md, and see the diff.',
    options: { to: 'value', reason: 'value' },
    words: [1, 1],
    async run(args, call) {
      const path = args.value('to') ?? (call.surface === 'binary' ? undefined : 'AGENTS.md')
      if (path !== undefined) await call.resolvePath(path)
      return promotionReply(
        call,
        await proposePromotion(callerOf(call), idOf(args), { path, reason: args.value('reason') }),
      )
    },
  },
  {
    name: 'diff',
    usage: 'ID',
    summary: 'See what a proposed rule would change, or what brings a written one up to date.',
    words: [1, 1],
    run: async (args, call) => promotionReply(call, await previewPromotion(callerOf(call), idOf(args))),
  },
  {
    name: 'approve',
    usage: 'ID [DIGEST]',
    summary: 'Approve a proposed rule, after seeing its diff.',
    details: 'DIGEST is printed with the diff. Without it, you are shown the diff and asked.',
    words: [1, 2],
    personOnly: true,
    async run(args, call) {
      const preview = await previewPromotion(callerOf(call), idOf(args))
      const digest =
        args.words[1] ??
        ((await call.confirm(`Approve this rule for ${preview.path}?`, preview.diff, 'Approve'))
          ? preview.digest
          : undefined)
      if (digest !== undefined)
        return promotionReply(call, await approvePromotion(callerOf(call), preview.id, { digest }))
      const reply = promotionReply(call, preview)
      return { ...reply, text: `Not approved yet. ${reply.text}`, exitCode: 2 }
    },
  },
  {
    name: 'reject',
    usage: 'ID [--reason TEXT]',
    summary: 'Decline a proposed rule.',
    options: { reason: 'value' },
    words: [1, Infinity],
    personOnly: true,
    run: async (args, call) =>
      promotionReply(call, await rejectPromotion(callerOf(call), idOf(args), { reason: reasonOf(args, 1) })),
  },
  {
    name: 'apply',
    usage: 'ID [DIGEST]',
    summary: 'Write an approved rule into its document, or update a written one with the digest of its diff.',
    words: [1, 2],
    personOnly: true,
    run: async (args, call) =>
      promotionReply(call, await applyPromotion(callerOf(call), idOf(args), { digest: args.words[1] })),
  },
]
