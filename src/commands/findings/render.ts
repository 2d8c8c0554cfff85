import { placeOf } from '../../domain/findings/cited-lines.ts'
import { describeMatch } from '../../domain/findings/scope.ts'
import { shortId } from '../../domain/ids.ts'
import { oneLine } from '../../domain/wording.ts'
import type { EvidenceView, FindingDetail, FindingView, RelationView } from '../../service/findings/views.ts'
import type { Reply } from '../verb.ts'

/** What `--json` gives for a finding, wherever it is not shown in full. */
export const summaryOf = ({
  id,
  statement,
  claimKind,
  epistemicState,
  lifecycleState,
  applicability,
  standingRule,
}: FindingView): object => ({
  id,
  statement,
  claimKind,
  epistemicState,
  lifecycleState,
  applicability,
  ...(standingRule && { standingRule }),
})

const APPLICABILITY = {
  applicable: 'applies here',
  incompatible: 'does not apply here',
  needs_revalidation: 'needs revalidation',
  unknown: 'applicability unknown',
}

function standingOf({
  claimKind,
  epistemicState,
  lifecycleState,
  applicability,
  global,
  standingRule,
}: FindingView): string {
  const parts = [
    claimKind,
    epistemicState,
    lifecycleState !== 'current' && lifecycleState,
    applicability !== 'applicable' && APPLICABILITY[applicability],
    global && 'global',
    standingRule && 'standing rule',
  ]
  return parts.filter(Boolean).join(', ')
}

export const lineOf = (view: FindingView): string =>
  `${shortId(view.id)}  ${oneLine(view.statement, 200)}  [${standingOf(view)}]`

const BEARINGS = { supports: 'for', contradicts: 'against', context: 'context' }

export function evidenceLine({
  relation,
  sourceKind,
  sourceRef,
  locator,
  excerpt,
  note,
  located,
  problem,
}: EvidenceView): string {
  const place = placeOf({ sourceRef, locator })
  const remarks = [
    excerpt && JSON.stringify(oneLine(excerpt)),
    note && `(${note})`,
    !located && `(not located: ${problem ?? 'only their word'})`,
  ]
  return oneLine(`${BEARINGS[relation]}: ${sourceKind} ${oneLine(place, 200)} ${remarks.filter(Boolean).join(' ')}`)
}

const INWARD = {
  supersedes: 'superseded by',
  derived_from: 'source of',
  contradicts: 'contradicted by',
  duplicate_of: 'duplicated by',
  related_to: 'related to',
}

const relationLine = ({ relation, direction, id, statement, reason }: RelationView): string =>
  `${direction === 'in' ? INWARD[relation] : relation.replace('_', ' ')} ${shortId(id)} ${JSON.stringify(oneLine(statement, 120))}${reason ? ` (${oneLine(reason)})` : ''}`

function eventLine({
  createdAt,
  actorType,
  eventType,
  before,
  after,
  reason,
}: FindingDetail['history'][number]): string {
  const moves = ['epistemicState', 'lifecycleState', 'retrievalPolicy']
    .filter((field) => before?.[field] && before[field] !== after?.[field])
    .map((field) => `, ${String(before?.[field])} → ${String(after?.[field])}`)
  return oneLine(
    `${createdAt.slice(0, 16).replace('T', ' ')} ${actorType} ${eventType.replaceAll('_', ' ')}${moves.join('')}${reason ? `: ${reason}` : ''}`,
  )
}

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : []

export function detailText(detail: FindingDetail): string {
  const { id, statement, details, tags, retrievalPolicy, scope, applicability, reasons } = detail
  return [
    `${shortId(id)}  ${oneLine(statement)}`,
    `State: ${standingOf({ ...detail, applicability: 'applicable' })}`,
    ...section('Details', details?.split('\n') ?? []),
    ...section(
      `Applicability (${APPLICABILITY[applicability]})`,
      reasons.length > 0 ? reasons.map(({ text }) => oneLine(text)) : ['it has no conditions'],
    ),
    ...(Object.keys(scope.context).length > 0 ? [`Context: ${oneLine(describeMatch(scope.context))}`] : []),
    ...(tags.length > 0 ? [`Tags: ${oneLine(tags.join(', '))}`] : []),
    `Recall: ${retrievalPolicy}`,
    ...section(
      'Evidence',
      detail.evidence.map((each) => `${evidenceLine(each)}  ${each.id}`),
    ),
    ...section('Relations', detail.relations.map(relationLine)),
    ...section(
      'Documents',
      detail.links.map(({ docPath, anchor, linkType, promotionState }) =>
        oneLine(
          `${docPath}${anchor ? `#${anchor}` : ''} (${linkType}${promotionState === 'not_applicable' ? '' : `, ${promotionState}`})`,
        ),
      ),
    ),
    ...section('History', detail.history.map(eventLine)),
  ].join('\n')
}

/** What somebody who has just changed a finding should know. */
function warningsOf({ reasons, evidence }: FindingDetail): string[] {
  return [
    ...reasons
      .filter(({ applicability }) => applicability !== 'applicable')
      .map(({ text }) => `Note: ${oneLine(text)}.`),
    ...evidence
      .filter(({ located }) => !located)
      .slice(-3)
      .map(
        ({ sourceRef, problem }) => `Kept as unverified word: ${oneLine(sourceRef, 80)} (${oneLine(problem ?? '')}).`,
      ),
  ]
}

export const changed = (done: string, detail: FindingDetail, more: readonly string[] = []): Reply => ({
  text: [`${done} ${lineOf(detail)}`, ...warningsOf(detail), ...more].join('\n'),
  json: summaryOf(detail),
  card: { kind: 'findings', items: [detail] },
})
