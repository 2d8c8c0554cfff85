import { LedgerError } from '../../domain/errors.ts'
import { retrievalPolicySchema } from '../../domain/findings/records.ts'
import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'
import {
  archiveFinding,
  demoteFinding,
  editFinding,
  getFinding,
  purgeFinding,
  restoreFinding,
  withdrawFinding,
} from '../../service/findings/index.ts'
import { told } from '../told.ts'
import type { Verb } from '../verb.ts'
import { withRuleUpdate } from './documents.ts'
import {
  callerOf,
  commandOf,
  idOf,
  listOf,
  oneOf,
  reasonOf,
  requiredReason,
  SCOPE_HELP,
  SCOPE_OPTIONS,
  scopeOf,
} from './options.ts'
import { changed } from './render.ts'

const WITH_REASON = { options: { reason: 'value' }, words: [1, Infinity] } as const

export const managingVerbs: Verb[] = [
  {
    name: 'scope',
    usage: 'ID [--match KEY=VALUE]… [--revalidate-on WHAT]… [--clear] [--reason TEXT]',
    summary: 'Change where a finding holds.',
    details: `What you give replaces that part of the scope. --clear drops all conditions and triggers first.\n${SCOPE_HELP}`,
    options: { ...SCOPE_OPTIONS, clear: 'flag', reason: 'value' },
    words: [1, 1],
    async run(args, call) {
      const given = scopeOf(args)
      const scope = args.flag('clear')
        ? { ...given, match: given.match ?? {}, revalidate_on: given.revalidate_on ?? [] }
        : given
      if (Object.values(scope).every((part) => part === undefined))
        throw new LedgerError('invalid-input', 'give --match, --context, --revalidate-on or --clear.')
      return changed(
        'Changed the scope of',
        await editFinding(callerOf(call), idOf(args), { scope, reason: args.value('reason') }),
      )
    },
  },
  {
    name: 'tag',
    usage: 'ID [TAG…] [--remove TAG]',
    summary: 'Add or remove tags.',
    options: { remove: 'values', reason: 'value' },
    words: [1, Infinity],
    async run(args, call) {
      const { id, tags: before } = await getFinding(callerOf(call), idOf(args))
      const added = args.words
        .slice(1)
        .flatMap((word) => word.split(/[,，]/))
        .filter(Boolean)
      const tags = [...before, ...added].filter((tag) => !listOf(args, 'remove').includes(tag))
      const detail = await editFinding(callerOf(call), id, { tags, reason: args.value('reason') })
      return changed('Tagged', detail, [`Tags: ${oneLine(detail.tags.join(', ')) || 'none'}`])
    },
  },
  {
    name: 'policy',
    usage: `ID ${retrievalPolicySchema.options.join('|')}`,
    summary: 'Choose when a finding reaches the model.',
    details:
      'always: with any message. relevant: with a message about it. on_demand: when the model searches. never: not even then.',
    options: { reason: 'value' },
    words: [2, 2],
    personOnly: true,
    async run(args, call) {
      const retrievalPolicy = oneOf('the policy', args.words[1] ?? '', retrievalPolicySchema.options)
      return changed(
        `Recall is ${retrievalPolicy} for`,
        await editFinding(callerOf(call), idOf(args), { retrievalPolicy, reason: args.value('reason') }),
      )
    },
  },
  {
    name: 'demote',
    usage: 'ID [--reason TEXT]',
    summary: 'Make a standing rule an ordinary finding, recalled only with a message about it.',
    ...WITH_REASON,
    personOnly: true,
    run: async (args, call) =>
      changed('Demoted', await demoteFinding(callerOf(call), idOf(args), { reason: reasonOf(args, 1) })),
  },
  {
    name: 'global',
    usage: 'ID [--off]',
    summary: 'Share a finding with every project, or take it back into this one.',
    options: { off: 'flag', reason: 'value' },
    words: [1, 1],
    personOnly: true,
    run: async (args, call) =>
      changed(
        args.flag('off') ? 'Made local' : 'Made global',
        await editFinding(callerOf(call), idOf(args), { global: !args.flag('off'), reason: args.value('reason') }),
      ),
  },
  {
    name: 'withdraw',
    usage: 'ID --reason TEXT',
    summary: 'Take a finding back. Its history stays.',
    ...WITH_REASON,
    async run(args, call) {
      const detail = await withdrawFinding(callerOf(call), idOf(args), { reason: requiredReason(args, 1) })
      return withRuleUpdate(call, detail, changed('Withdrew', detail))
    },
  },
  {
    name: 'archive',
    usage: 'ID [--reason TEXT]',
    summary: 'Retire a finding from search and recall.',
    ...WITH_REASON,
    run: async (args, call) =>
      changed('Archived', await archiveFinding(callerOf(call), idOf(args), { reason: reasonOf(args, 1) })),
  },
  {
    name: 'restore',
    usage: 'ID [--reason TEXT]',
    summary: 'Bring back a withdrawn or archived finding.',
    ...WITH_REASON,
    personOnly: true,
    run: async (args, call) =>
      changed('Restored', await restoreFinding(callerOf(call), idOf(args), { reason: reasonOf(args, 1) })),
  },
  {
    name: 'purge',
    usage: 'ID [--yes]',
    summary: 'Delete a finding and its history for good.',
    details: 'For text that must not be kept. To correct a finding, use refute, supersede or withdraw.',
    options: { yes: 'flag' },
    words: [1, 1],
    personOnly: true,
    async run(args, call) {
      const { id, statement } = await getFinding(callerOf(call), idOf(args))
      if (
        !args.flag('yes') &&
        !(await call.confirm(`Delete ${shortId(id)} and its history for good?`, statement, 'Purge'))
      ) {
        throw new LedgerError(
          'permission-denied',
          `nothing was deleted. To confirm: ${commandOf(call, `purge ${shortId(id)} --yes`)}.`,
        )
      }
      const purged = await purgeFinding(callerOf(call), id)
      return told(
        [reason('finding-purged', { id: shortId(id) }), reason('finding-copies', { documents: purged.stillIn })],
        purged,
      )
    },
  },
]
