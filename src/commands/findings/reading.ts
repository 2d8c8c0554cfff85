import {
  claimKindSchema,
  epistemicStateSchema,
  lifecycleStateSchema,
  retrievalPolicySchema,
} from '../../domain/findings/records.ts'
import { FINDING_LIMITS } from '../../domain/limits.ts'
import { plural } from '../../domain/wording.ts'
import {
  getFinding,
  listFindings,
  parseGiven,
  searchFindings,
  type Caller,
  type Page,
  type PageRequest,
} from '../../service/findings/index.ts'
import type { Arguments, Call, Reply, Verb } from '../verb.ts'
import { withRuleUpdate } from './documents.ts'
import { callerOf, choice, commandOf, idOf, pairsIn, textFrom } from './options.ts'
import { detailText, lineOf, summaryOf } from './render.ts'

const FILTERS: Verb['options'] = {
  kind: 'value',
  state: 'value',
  lifecycle: 'value',
  all: 'flag',
  applicability: 'value',
  policy: 'value',
  tag: 'value',
  global: 'flag',
  proposed: 'flag',
  limit: 'value',
  offset: 'value',
  given: 'values',
}
const FILTER_HELP = `Filters: --kind KIND, --state STATE, --tag TAG, --policy POLICY, --global, --proposed (as a rule),
--applicability applicable|needs_revalidation|unknown|incompatible, --lifecycle STATE or --all (not only the current ones),
--limit N, --offset N. --given KEY=VALUE gives the value of a scope key for this once.`

function requestOf(args: Arguments, limit: number): PageRequest {
  const policy = choice(args, 'policy', retrievalPolicySchema.options)
  return {
    claimKind: choice(args, 'kind', claimKindSchema.options),
    epistemicState: choice(args, 'state', epistemicStateSchema.options),
    lifecycleState: choice(args, 'lifecycle', lifecycleStateSchema.options) ?? (args.flag('all') ? 'any' : 'current'),
    applicability: choice(args, 'applicability', ['applicable', 'incompatible', 'needs_revalidation', 'unknown']),
    retrievalPolicies: policy && [policy],
    tag: args.value('tag'),
    global: args.flag('global') || undefined,
    promotionPending: args.flag('proposed') || undefined,
    limit: args.count('limit') ?? limit,
    offset: args.count('offset'),
  }
}

const readerOf = (args: Arguments, call: Call): Caller => ({
  ...callerOf(call),
  given: parseGiven(pairsIn(args.values('given'), '--given')),
})

function pageReply({ items, next, total }: Page, empty: string): Reply {
  const heading =
    total !== null && total > items.length
      ? `${items.length} of ${plural(total, 'finding')}`
      : plural(items.length, 'finding')
  const lines =
    items.length > 0
      ? [heading, ...items.map(lineOf), ...(next === null ? [] : [`More with --offset ${next}.`])]
      : [empty]
  return { text: lines.join('\n'), json: items.map(summaryOf), card: { kind: 'findings', items } }
}

/** A program that reads JSON cannot see that there is more, so it gets everything. */
async function everyPage(caller: Caller, request: PageRequest): Promise<Page> {
  const items: Page['items'] = []
  for (let offset: number | null = request.offset ?? 0; offset !== null;) {
    const page: Page = await listFindings(caller, { ...request, limit: FINDING_LIMITS.pageSize, offset })
    items.push(...page.items)
    offset = page.next
  }
  return { items, next: null, total: null }
}

export const readingVerbs: Verb[] = [
  {
    name: 'list',
    usage: '[FILTER…]',
    summary: 'The findings of this project, newest first.',
    details: FILTER_HELP,
    options: FILTERS,
    async run(args, call) {
      const request = requestOf(args, 50)
      const whole = args.flag('json') && call.surface === 'binary' && args.value('limit') === undefined
      const page = await (whole ? everyPage : listFindings)(readerOf(args, call), request)
      return pageReply(
        page,
        `No findings. The agent records them as it works, or you can: ${commandOf(call, 'add STATEMENT --kind KIND')}.`,
      )
    },
  },
  {
    name: 'search',
    usage: 'QUERY [FILTER…]',
    summary: 'Find findings by their words, their id or a file that they cite, best first.',
    details: FILTER_HELP,
    options: FILTERS,
    words: [1, Infinity],
    run: async (args, call) =>
      pageReply(
        await searchFindings(readerOf(args, call), textFrom(args, 0) ?? '', requestOf(args, 10)),
        'No finding has these words.',
      ),
  },
  {
    name: 'show',
    usage: 'ID [--given KEY=VALUE]',
    options: { given: 'values' },
    summary: 'A finding with its evidence, relations and history, and why it applies or not.',
    words: [1, 1],
    async run(args, call) {
      const detail = await getFinding(readerOf(args, call), idOf(args))
      return withRuleUpdate(call, detail, {
        text: detailText(detail),
        json: detail,
        card: { kind: 'findings', items: [detail] },
      })
    },
  },
]
