import { placeOf } from '../../domain/findings/cited-lines.ts'
import { shortId } from '../../domain/ids.ts'
import { oneLine } from '../../domain/wording.ts'
import { briefOf, quoted } from '../../service/findings/briefing.ts'
import type { EvidenceView, FindingDetail, Recorded } from '../../service/findings/index.ts'

const NEWEST = { evidence: 10, relations: 10, history: 5 }

function evidenceLine({ relation, sourceKind, sourceRef, locator, excerpt, note, located }: EvidenceView): string {
  const place = placeOf({ sourceRef, locator })
  return [
    `${relation}: ${sourceKind} ${quoted(oneLine(place, 200))}`,
    excerpt && `shows ${quoted(excerpt)}`,
    note && `note ${quoted(oneLine(note, 200))}`,
    !located && '(unverified)',
  ]
    .filter(Boolean)
    .join(' ')
}

export function detailReply(detail: FindingDetail): string {
  const { details, tags, reasons, evidence, relations, links, history } = detail
  return [
    briefOf(detail),
    details && `details: ${quoted(details)}`,
    tags.length > 0 && `tags: ${tags.map(quoted).join(', ')}`,
    ...reasons.map(({ text }) => `checked: ${quoted(text)}`),
    ...evidence.slice(-NEWEST.evidence).map(evidenceLine),
    ...relations.slice(-NEWEST.relations).map(({ relation, direction, id, statement }) => {
      const other = `${shortId(id)} ${quoted(oneLine(statement, 120))}`
      return direction === 'out' ? `this ${relation} ${other}` : `${other} ${relation} this`
    }),
    ...links.map(
      ({ docPath, linkType, promotionState }) =>
        `${linkType}: ${quoted(docPath)}${promotionState === 'not_applicable' ? '' : ` (${promotionState})`}`,
    ),
    ...history
      .slice(-NEWEST.history)
      .map(
        ({ createdAt, actorType, eventType, reason }) =>
          `${createdAt.slice(0, 10)} ${actorType} ${oneLine(eventType, 40)}${reason ? `: ${quoted(oneLine(reason, 300))}` : ''}`,
      ),
  ]
    .filter(Boolean)
    .join('\n')
}

/** Names the evidence of this call that the ledger could not find, so that the model can point again. */
export function changeReply(done: string, detail: FindingDetail, since: string): string {
  const unlocated = detail.evidence.filter(({ located, createdAt }) => !located && createdAt >= since)
  return [
    `${done} ${briefOf(detail)}`,
    ...detail.links
      .filter(({ outdated }) => outdated)
      .map(
        ({ docPath }) =>
          `It is still a rule in ${quoted(docPath)}. The user updates that with /findings diff ${shortId(detail.id)}`,
      ),
    ...unlocated.map(
      ({ sourceRef, problem }) =>
        `Kept only as your word: ${quoted(oneLine(sourceRef, 120))}: ${oneLine(problem ?? '', 200)}.`,
    ),
  ].join('\n')
}

export function recordedReply(
  done: 'Recorded' | 'Superseded it with',
  { finding, duplicate, similar, madeRule, offered = [] }: Recorded & { offered?: EvidenceView[] },
  since: string,
): string {
  return [
    changeReply(duplicate && done === 'Recorded' ? 'Already recorded:' : done, finding, since),
    ...(madeRule ? ['It is now a standing rule, recalled with every task. Tell the user so.'] : []),
    ...offered.map(
      (view) => `Still stands, so cite it with add_evidence if it supports the new one: ${evidenceLine(view)}`,
    ),
    ...similar.map(({ id, statement }) => `Similar: ${shortId(id)} ${quoted(statement)}`),
    ...(similar.length > 0
      ? [
          `If yours corrects one, call finding_update on it with action "supersede" and other_id "${shortId(finding.id)}".`,
        ]
      : []),
  ].join('\n')
}
