// Verbs that state a claim, or say what the evidence shows.
import { LedgerError } from '../../domain/errors.ts'
import {
  claimKindSchema,
  epistemicStateSchema,
  relationKindSchema,
  retrievalPolicySchema,
} from '../../domain/findings/records.ts'
import { shortId } from '../../domain/ids.ts'
import { oneLine } from '../../domain/wording.ts'
import {
  addEvidence,
  assessFinding,
  getFinding,
  recordFinding,
  refuteFinding,
  relateFindings,
  revalidateFinding,
  supersedeFinding,
  type Recorded,
} from '../../service/findings/index.ts'
import type { Call, Reply, Verb } from '../verb.ts'
import {
  callerOf,
  commandOf,
  DRAFT_OPTIONS,
  draftOf,
  EVIDENCE_HELP,
  EVIDENCE_OPTIONS,
  evidenceOf,
  idOf,
  oneOf,
  reasonOf,
  requiredReason,
  SCOPE_HELP,
} from './options.ts'
import { changed, evidenceLine } from './render.ts'

const KINDS = claimKindSchema.options.join(', ')
const DRAFT_HELP = `KIND: ${KINDS}.
Also --details TEXT, --tag TAG and --policy ${retrievalPolicySchema.options.join('|')}.
${EVIDENCE_HELP}
${SCOPE_HELP}`
const GROUNDS: Verb['options'] = { reason: 'value', ...EVIDENCE_OPTIONS }

function recorded(call: Call, done: string, { finding, duplicate, similar }: Recorded): Reply {
  const hints = similar.map(
    ({ id, statement }) =>
      `Similar: ${shortId(id)}  ${oneLine(statement, 120)}\n  If the new one corrects it: ${commandOf(call, `supersede ${shortId(id)} --by ${shortId(finding.id)} --reason …`)}`,
  )
  const { text, json } = changed(duplicate ? 'Already recorded:' : done, finding, hints)
  return {
    text,
    json: { ...(json as object), ...(duplicate && { duplicate }), ...(similar.length > 0 && { similar }) },
  }
}

export const claimVerbs: Verb[] = [
  {
    name: 'add',
    usage: 'STATEMENT --kind KIND [--file PATH:LINE] [--match KEY=VALUE] …',
    summary: 'Record one claim.',
    details: DRAFT_HELP,
    options: DRAFT_OPTIONS,
    words: [1, Infinity],
    async run(args, call) {
      const { claimKind, ...draft } = await draftOf(args, call, 0)
      if (!claimKind) throw new LedgerError('invalid-input', `add needs --kind, one of ${KINDS}.`)
      return recorded(call, 'Recorded', await recordFinding(callerOf(call), { ...draft, claimKind }))
    },
  },
  {
    name: 'cite',
    usage: 'ID EVIDENCE… [--against | --background] [--reason TEXT]',
    summary: 'Add evidence for or against a finding.',
    details: EVIDENCE_HELP,
    options: { ...GROUNDS, against: 'flag', background: 'flag' },
    words: [1, 1],
    async run(args, call) {
      if (args.flag('against') && args.flag('background'))
        throw new LedgerError('invalid-input', 'give --against or --background, not both.')
      const evidence = await evidenceOf(
        args,
        call,
        args.flag('against') ? 'contradicts' : args.flag('background') ? 'context' : 'supports',
      )
      return changed(
        'Cited for',
        await addEvidence(callerOf(call), idOf(args), { evidence, reason: args.value('reason') }),
      )
    },
  },
  {
    name: 'assess',
    usage: 'ID STATE --reason TEXT [EVIDENCE…]',
    summary: 'Say how well the evidence supports a finding.',
    details: `STATE: ${epistemicStateSchema.options.join(', ')}.\n${EVIDENCE_HELP}`,
    options: GROUNDS,
    words: [2, Infinity],
    async run(args, call) {
      const state = oneOf('STATE', args.words[1] ?? '', epistemicStateSchema.options)
      return changed(
        'Assessed',
        await assessFinding(callerOf(call), idOf(args), {
          state,
          reason: requiredReason(args, 2),
          evidence: await evidenceOf(args, call),
        }),
      )
    },
  },
  {
    name: 'refute',
    usage: 'ID --reason TEXT [EVIDENCE…]',
    summary: 'Mark a finding as wrong. It is then recalled as ruled out.',
    details: EVIDENCE_HELP,
    options: GROUNDS,
    words: [1, Infinity],
    run: async (args, call) =>
      changed(
        'Refuted',
        await refuteFinding(callerOf(call), idOf(args), {
          reason: requiredReason(args, 1),
          evidence: await evidenceOf(args, call),
        }),
      ),
  },
  {
    name: 'revalidate',
    usage: 'ID [--reason TEXT] [EVIDENCE…]',
    summary: 'Confirm that a finding still holds.',
    details: `Without new evidence, cited lines that have changed are taken as they are now.\n${EVIDENCE_HELP}`,
    options: GROUNDS,
    words: [1, Infinity],
    async run(args, call) {
      const detail = await revalidateFinding(callerOf(call), idOf(args), {
        reason: reasonOf(args, 1),
        evidence: await evidenceOf(args, call),
      })
      return changed(
        'Revalidated',
        detail,
        detail.evidence.filter(({ relation }) => relation !== 'context').map((each) => `  ${evidenceLine(each)}`),
      )
    },
  },
  {
    name: 'supersede',
    usage: 'ID (STATEMENT … | --by ID) --reason TEXT',
    summary: 'Replace a finding with its correction. The history keeps both.',
    details: `Kind, scope, tags and policy carry over unless given.\n${DRAFT_HELP}`,
    options: { ...DRAFT_OPTIONS, by: 'value', reason: 'value' },
    words: [1, Infinity],
    async run(args, call) {
      const [caller, by, reason] = [callerOf(call), args.value('by'), requiredReason(args, Infinity)]
      if ((by === undefined) === (args.words.length === 1))
        throw new LedgerError('invalid-input', 'give either the new statement, or --by and the id of a finding.')
      if (by !== undefined && Object.keys(DRAFT_OPTIONS).some((name) => args.flag(name)))
        throw new LedgerError('invalid-input', '--by takes a finding as it is, so only --reason goes with it.')
      const result =
        by === undefined
          ? await supersedeFinding(caller, idOf(args), { ...(await draftOf(args, call, 1)), reason })
          : {
              finding: await relateFindings(caller, by, { relation: 'supersedes', to: idOf(args), reason }),
              similar: [],
            }
      const old = await getFinding(caller, idOf(args))
      const reply = recorded(call, `Superseded ${shortId(old.id)} with`, { ...result, duplicate: false })
      const rules = old.links
        .filter(({ promotionState }) => promotionState === 'applied')
        .map(({ docPath }) => `The old one is still a rule in ${oneLine(docPath)}; remove it there.`)
      return { ...reply, text: [reply.text, ...rules].join('\n') }
    },
  },
  {
    name: 'relate',
    usage: 'ID RELATION ID [--reason TEXT]',
    summary: 'Say how two findings are related.',
    details: `RELATION: ${relationKindSchema.options.join(', ')}. duplicate_of archives the first.`,
    options: { reason: 'value' },
    words: [3, Infinity],
    async run(args, call) {
      const relation = oneOf('RELATION', args.words[1] ?? '', relationKindSchema.options)
      return changed(
        'Related',
        await relateFindings(callerOf(call), idOf(args), {
          relation,
          to: args.words[2] ?? '',
          reason: reasonOf(args, 3),
        }),
      )
    },
  },
]
