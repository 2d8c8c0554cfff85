// Verbs that concern the project's findings as a whole.
import { LedgerError } from '../../domain/errors.ts'
import { describeMatch } from '../../domain/findings/scope.ts'
import { shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import {
  findRewordings,
  mergeRewordings,
  moveFindings,
  readGiven,
  setGiven,
  type Rewordings,
} from '../../service/findings/index.ts'
import { told } from '../told.ts'
import type { Verb } from '../verb.ts'
import { callerOf, commandOf, pairsIn } from './options.ts'

const groupLines = ({ keep, duplicates }: Rewordings): string[] => [
  `keep   ${shortId(keep.id)}  ${oneLine(keep.statement, 200)}`,
  ...duplicates.map(({ id, statement }) => `  merge ${shortId(id)}  ${oneLine(statement, 200)}`),
]

export const projectVerbs: Verb[] = [
  {
    name: 'tidy',
    usage: '[ID] [--yes]',
    summary: 'Find findings that say the same in other words, and offer to merge them.',
    details:
      'The one that is kept gets the evidence and tags of the others, which are archived. With ID, only its group is merged, and it is kept.',
    options: { yes: 'flag' },
    words: [0, 1],
    async run(args, call) {
      const [caller, id] = [callerOf(call), args.words[0]]
      const groups = await findRewordings(caller, id)
      const count = groups.flatMap(({ duplicates }) => duplicates).length
      const found = reason('findings-alike', { count, merged: false })
      if (count === 0) return told([found], { groups, merged: 0 })
      const [what, listing] = [plural(count, 'near-duplicate'), groups.flatMap(groupLines).join('\n')]
      const agreed =
        args.flag('yes') || (caller.actor.type === 'user' && (await call.confirm(`Merge ${what}?`, listing, 'Merge')))
      if (!agreed) {
        const command = commandOf(call, id === undefined ? 'tidy --yes' : `tidy ${id} --yes`)
        return told([found], { groups, merged: 0 }, [listing, `To merge: ${command}.`])
      }
      await mergeRewordings(caller, groups)
      return told([reason('findings-alike', { count, merged: true })], { groups, merged: count }, [listing])
    },
  },
  {
    name: 'move',
    usage: '(ID… | --all) (--to PROJECT | --from PROJECT) [--reason TEXT]',
    summary: 'Move findings to another project, or from one into this.',
    details: 'PROJECT is its folder, its remote or its name.',
    options: { to: 'value', from: 'value', all: 'flag', reason: 'value' },
    words: [0, Infinity],
    personOnly: true,
    async run(args, call) {
      const [to, from] = [args.value('to'), args.value('from')]
      if ((to === undefined) === (from === undefined))
        throw new LedgerError('invalid-input', 'name the other project with either --to or --from.')
      if (args.flag('all') === args.words.length > 0)
        throw new LedgerError('invalid-input', 'give either ids or --all.')
      const result = await moveFindings(callerOf(call), {
        direction: to === undefined ? 'from' : 'to',
        project: to ?? from ?? '',
        ids: args.flag('all') ? undefined : args.words,
        reason: args.value('reason'),
      })
      const moved = { count: result.moved, from: result.from, to: result.to, stayed: result.skipped }
      return told([reason('findings-moved', moved)], result)
    },
  },
  {
    name: 'given',
    usage: '[KEY=VALUE…] [--clear]',
    summary: 'See or set the values of scope keys that the ledger cannot read, such as task or runtime.dtype.',
    options: { clear: 'flag' },
    words: [0, Infinity],
    async run(args, call) {
      const [values, clear] = [pairsIn(args.words, 'given'), args.flag('clear')]
      const given = await (values || clear ? setGiven(callerOf(call), values, { clear }) : readGiven(callerOf(call)))
      return told([reason('findings-given', { values: oneLine(describeMatch(given)) })], given)
    },
  },
]
