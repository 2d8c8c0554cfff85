import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { LifecycleState } from '../../domain/findings/records.ts'
import type { FindingDetail, Recorded } from '../../service/findings/index.ts'
import { useAction, useQuery } from '../data/hooks.ts'
import { Time } from '../parts/layout.tsx'
import { Prose } from '../parts/marks.tsx'
import { ActionState, Notice, Unloaded } from '../parts/states.tsx'
import { shortId, t, timeText, worded } from '../words/index.ts'
import { DeleteFindings } from './bulk.tsx'
import { ChangeFinding, type Change } from './finding-dialogs.tsx'
import { Applicability, Documents, Evidence, History, Relations } from './finding-sections.tsx'
import { Promotion } from './promotion.tsx'
import { Standing } from './standing.tsx'

const OFFERED: Record<LifecycleState, Change[]> = {
  current: ['uphold', 'revalidate', 'supersede', 'refute', 'demote', 'withdraw'],
  withdrawn: ['restore'],
  archived: ['restore'],
  superseded: [],
}

function offersFor({ lifecycleState, epistemicState, standingRule }: FindingDetail): Change[] {
  const fits: Partial<Record<Change, boolean>> = {
    uphold: epistemicState === 'contested',
    refute: epistemicState !== 'refuted',
    demote: standingRule === true,
  }
  return OFFERED[lifecycleState].filter((change) => fits[change] ?? true)
}

interface Props {
  version: string
  onRecorded(recorded: Recorded): void
  onDeleted(notice: string): void
}

function Details({ finding, version, onRecorded, onDeleted }: Props & { finding: FindingDetail }): ReactNode {
  const { id, statement, details, lifecycleState, epistemicState, applicability, createdAt, lastValidatedAt, links } =
    finding
  const action = useAction()
  const [change, setChange] = useState<Change>()
  const rules = links.filter(
    ({ promotionState }) => promotionState !== 'not_applicable' && promotionState !== 'rejected',
  )
  const retired = lifecycleState !== 'current' || epistemicState === 'refuted'
  const [deleting, setDeleting] = useState(false)
  return (
    <>
      <header className="olg-heading">
        <h2 className="olg-text">
          <Prose text={worded(statement, finding.statementData)} />
        </h2>
        <p className="olg-meta">
          <span>{shortId(id)}</span>
          <Time at={createdAt} />
          {lastValidatedAt && <span>{t('finding.validated', { time: timeText(lastValidatedAt) })}</span>}
        </p>
        <div className="olg-line olg-standing">
          <Standing finding={finding} />
        </div>
        {details && <p className="olg-text">{details}</p>}
        <div className="olg-actions">
          {offersFor(finding).map((each) => (
            <Button
              key={each}
              size="sm"
              variant={each === 'revalidate' && applicability === 'needs_revalidation' ? 'primary' : 'outline'}
              onClick={() => setChange(each)}
            >
              {t(each)}
            </Button>
          ))}
          {!retired && rules.length === 0 && (
            <Button
              size="sm"
              variant="outline"
              aria-disabled={action.busy}
              onClick={() => void action.run('promote', { id, step: 'propose' })}
            >
              {t('promotion.propose')}
            </Button>
          )}
          <Button size="sm" variant="outline" onClick={() => setDeleting(true)}>
            {t('delete')}
          </Button>
        </div>
        <ActionState action={action} />
        {rules.map(
          ({ docPath, outdated }) =>
            outdated && <Notice key={docPath} text={t('finding.stillRule', { path: docPath })} />,
        )}
      </header>
      {rules.length > 0 && <Promotion id={id} version={version} />}
      <Applicability finding={finding} />
      <Evidence finding={finding} />
      <Relations finding={finding} />
      <Documents finding={finding} />
      <History finding={finding} />
      {deleting && <DeleteFindings findings={[finding]} onDone={onDeleted} onClose={() => setDeleting(false)} />}
      {change && (
        <ChangeFinding finding={finding} change={change} onRecorded={onRecorded} onClose={() => setChange(undefined)} />
      )}
    </>
  )
}

export function FindingPage({ id, ...props }: Props & { id: string }): ReactNode {
  const { reply, failure, reload } = useQuery('finding', { id }, props.version)
  return reply ? <Details finding={reply} {...props} /> : <Unloaded failure={failure} retry={reload} />
}
