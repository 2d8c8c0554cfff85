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
  previewInheritance,
  recordFinding,
  refuteFinding,
  relateFindings,
  revalidateFinding,
  supersedeFinding,
  type EvidenceView,
  type Recorded,
  type Superseded,
} from '../../service/findings/index.ts'
import type { Call, Reply, Verb } from '../verb.ts'
import { withRuleUpdate } from './documents.ts'
import {
  callerOf,
  commandOf,
  CLAIM_OPTIONS,
  claimIn,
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
const CLAIM_HELP = `KIND: ${KINDS}.
Also --details TEXT, --tag TAG and --policy ${retrievalPolicySchema.options.join('|')}.
${EVIDENCE_HELP}
${SCOPE_HELP}`
const GROUNDS: Verb['options'] = { reason: 'value', ...EVIDENCE_OPTIONS }

function recorded(
  call: Call,
  done: string,
  { finding, duplicate, similar, madeRule }: Recorded,
  more: string[] = [],
): Reply {
  const hints = similar.map(
    ({ id, statement }) =>
      `Similar: ${shortId(id)}  ${oneLine(statement, 120)}\n  If the new one corrects it: ${commandOf(call, `supersede ${shortId(id)} --by ${shortId(finding.id)} --reason …`)}`,
  )
  if (madeRule)
    hints.push(`It is recalled with every task. To stop that: ${commandOf(call, `demote ${shortId(finding.id)}`)}.`)
  const { text, json, card } = changed(duplicate ? 'Already recorded:' : done, finding, [...more, ...hints])
  return {
    text,
    card,
    json: { ...(json as object), ...(duplicate && { duplicate }), ...(similar.length > 0 && { similar }) },
  }
}

function offerLines(call: Call, id: string, offered: readonly EvidenceView[]): string[] {
  if (offered.length === 0) return []
  const options = offered.map((view) => `--evidence ${view.id}`).join(' ')
  return [
    'This evidence of the old one still stands:',
    ...offered.map((view) => `  ${evidenceLine(view)}`),
    `To keep it: ${commandOf(call, `cite ${shortId(id)} ${options}`)}.`,
  ]
}

async function supersedeBy(call: Call, id: string, by: string, reason: string): Promise<Superseded> {
  const finding = await relateFindings(callerOf(call), by, { relation: 'supersedes', to: id, reason })
  const { evidence } = await previewInheritance(callerOf(call), id, finding.statement)
  const offered = evidence.filter((view) => !finding.evidence.some((own) => own.id === view.id))
  return { finding, offered, similar: [], duplicate: false, madeRule: false, keptDetails: false }
}

export const claimVerbs: Verb[] = [
  {
    name: 'add',
    usage: 'STATEMENT --kind KIND [--file PATH:LINE] [--match KEY=VALUE] …',
    summary: 'Record one claim.',
    details: CLAIM_HELP,
    options: CLAIM_OPTIONS,
    words: [1, Infinity],
    async run(args, call) {
      const { claimKind, ...claim } = await claimIn(args, call, 0)
      if (!claimKind) throw new LedgerError('invalid-input', `add needs --kind, one of ${KINDS}.`)
      return recorded(call, 'Recorded', await recordFinding(callerOf(call), { ...claim, claimKind }))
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
      const side = args.flag('against') ? 'contradicts' : 'supports'
      const evidence = await evidenceOf(args, call, args.flag('background') ? 'context' : side)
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
      const grounds = { reason: requiredReason(args, 2), evidence: await evidenceOf(args, call) }
      const detail = await assessFinding(callerOf(call), idOf(args), { state, ...grounds })
      return withRuleUpdate(call, detail, changed('Assessed', detail))
    },
  },
  {
    name: 'refute',
    usage: 'ID --reason TEXT [EVIDENCE…]',
    summary: 'Mark a finding as wrong. It is then recalled as ruled out.',
    details: EVIDENCE_HELP,
    options: GROUNDS,
    words: [1, Infinity],
    async run(args, call) {
      const grounds = { reason: requiredReason(args, 1), evidence: await evidenceOf(args, call) }
      const detail = await refuteFinding(callerOf(call), idOf(args), grounds)
      return withRuleUpdate(call, detail, changed('Refuted', detail))
    },
  },
  {
    name: 'revalidate',
    usage: 'ID [--reason TEXT] [EVIDENCE…]',
    summary: 'Confirm that a finding still holds.',
    details: `Without new evidence, cited lines that have changed are followed to where they are now.\n${EVIDENCE_HELP}`,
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
    details: `Kind, scope, tags, policy and details that still apply carry over unless given.\nEvidence that still stands is offered, and --keep-evidence takes it at once.\n${CLAIM_HELP}`,
    options: { ...CLAIM_OPTIONS, by: 'value', reason: 'value', 'keep-evidence': 'flag' },
    words: [1, Infinity],
    async run(args, call) {
      const [caller, by, reason] = [callerOf(call), args.value('by'), requiredReason(args, Infinity)]
      if ((by === undefined) === (args.words.length === 1))
        throw new LedgerError('invalid-input', 'give either the new statement, or --by and the id of a finding.')
      if (by !== undefined && [...Object.keys(CLAIM_OPTIONS), 'keep-evidence'].some((name) => args.flag(name)))
        throw new LedgerError('invalid-input', '--by takes a finding as it is, so only --reason goes with it.')
      const keepEvidence = args.flag('keep-evidence')
      const result =
        by === undefined
          ? await supersedeFinding(caller, idOf(args), { ...(await claimIn(args, call, 1)), reason, keepEvidence })
          : await supersedeBy(call, idOf(args), by, reason)
      const { finding, offered, keptDetails } = result
      const old = await getFinding(caller, idOf(args))
      const { text, json, card } = recorded(
        call,
        `Superseded ${shortId(old.id)} with`,
        { ...result, duplicate: false },
        [
          ...(keptDetails ? [`It keeps the details: ${oneLine(finding.details ?? '', 120)}`] : []),
          ...offerLines(call, finding.id, offered),
        ],
      )
      return withRuleUpdate(call, old, {
        text,
        card,
        json: { ...(json as object), ...(offered.length > 0 && { offered }) },
      })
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
