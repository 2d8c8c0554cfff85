import type { ReactNode } from 'react'
import type { EpistemicState } from '../../domain/findings/records.ts'
import type { Applicability } from '../../domain/findings/scope.ts'
import type { FindingView } from '../../service/findings/index.ts'
import { useSessionId } from '../data/hooks.ts'
import { showFinding } from '../data/view-state.ts'
import { Prose, Status, Tag, type Tone } from '../parts/marks.tsx'
import { t } from '../words/index.ts'

export const CLAIM_KINDS = [
  'observation',
  'diagnosis',
  'constraint',
  'decision',
  'procedure',
] as const satisfies FindingView['claimKind'][]

export const STATE_TONES: Record<EpistemicState, Tone> = {
  supported: 'good',
  provisional: 'doubt',
  unassessed: 'idle',
  contested: 'alert',
  refuted: 'bad',
  inconclusive: 'doubt',
  not_applicable: 'idle',
}
export const APPLICABILITY_TONES: Record<Applicability, Tone> = {
  applicable: 'good',
  needs_revalidation: 'stale',
  unknown: 'doubt',
  incompatible: 'idle',
}

/** Only what is out of the ordinary: most findings are current, and apply. */
export function Standing({
  finding: { epistemicState, lifecycleState, applicability, claimKind, global, standingRule, tags },
}: {
  finding: FindingView
}): ReactNode {
  return (
    <>
      {lifecycleState !== 'current' && (
        <Status tone="idle">
          <strong>{t(`life.${lifecycleState}`)}</strong>
        </Status>
      )}
      <Status tone={STATE_TONES[epistemicState]}>{t(`state.${epistemicState}`)}</Status>
      {applicability !== 'applicable' && (
        <Status tone={APPLICABILITY_TONES[applicability]}>{t(`applies.${applicability}`)}</Status>
      )}
      <Tag>{t(`claim.${claimKind}`)}</Tag>
      {global && <Tag>{t('global')}</Tag>}
      {standingRule && <Tag>{t('standingRule')}</Tag>}
      {tags.map((tag) => (
        <span key={tag} className="olg-muted">
          #{tag}
        </span>
      ))}
    </>
  )
}

/** A row that opens a finding. */
export function FindingLink({
  id,
  statement,
  label,
  note,
  tick,
}: {
  id: string
  statement: string
  label?: string
  note?: ReactNode
  tick?: ReactNode
}): ReactNode {
  const sessionId = useSessionId()
  return (
    <li className="olg-tickable">
      {tick}
      <button type="button" className="olg-row" onClick={() => showFinding(sessionId, id)}>
        {label && <span className="olg-status olg-muted">{label}</span>}
        <span className="olg-row-main">
          <span className="olg-statement">
            <Prose text={statement} />
          </span>
          {note && <span className="olg-line olg-standing">{note}</span>}
        </span>
      </button>
    </li>
  )
}
