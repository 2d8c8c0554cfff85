import { linkTypeSchema } from '../../domain/findings/records.ts'
import { shortId } from '../../domain/ids.ts'
import {
  applyPromotion,
  approvePromotion,
  linkDocument,
  previewPromotion,
  proposePromotion,
  rejectPromotion,
  type Promotion,
} from '../../service/findings/index.ts'
import type { Call, Reply, Verb } from '../verb.ts'
import { callerOf, choice, commandOf, idOf, reasonOf } from './options.ts'
import { changed } from './render.ts'

function promotionReply(call: Call, promotion: Promotion): Reply {
  const { state, path, diff, digest } = promotion
  const id = shortId(promotion.id)
  const next =
    {
      proposed: [
        diff.trimEnd(),
        `To approve: ${commandOf(call, `approve ${id} ${digest}`)}. To decline: ${commandOf(call, `reject ${id}`)}.`,
      ],
      approved: [diff.trimEnd(), `To write it: ${commandOf(call, `apply ${id}`)}.`],
    }[state as string] ?? []
  return { text: [`${id} is ${state} as a rule in ${path}.`, ...next].filter(Boolean).join('\n'), json: promotion }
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
    summary: 'See what a proposed rule would change.',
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
    usage: 'ID',
    summary: 'Write an approved rule into its document.',
    words: [1, 1],
    personOnly: true,
    run: async (args, call) => promotionReply(call, await applyPromotion(callerOf(call), idOf(args))),
  },
]
