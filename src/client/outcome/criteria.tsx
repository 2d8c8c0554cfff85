import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { CriterionRow, TaskPage } from '../../service/web/task-page.ts'
import { useAction } from '../data/hooks.ts'
import { Icon } from '../parts/icons.tsx'
import { Section } from '../parts/layout.tsx'
import { Prose, Status, Tag } from '../parts/marks.tsx'
import { ActionState } from '../parts/states.tsx'
import { explain, explainBriefly, t } from '../words/index.ts'
import { AddCriterion, RemoveCriterion } from './criterion-dialogs.tsx'
import { AlwaysRun } from './task-actions.tsx'
import { STATUS_TONES } from './verdict.tsx'

function Row({ criterion, onRemove }: { criterion: CriterionRow; onRemove?(): void }): ReactNode {
  const { status, code, why, severity, required, isKept } = criterion
  const name = explain(criterion.name)
  const stale = code === 'evidence-stale'
  return (
    <li className="olg-row">
      <Status tone={stale ? 'stale' : STATUS_TONES[status]}>{t(`status.${stale ? 'stale' : status}`)}</Status>
      <div className="olg-row-main">
        <div className="olg-line">
          <strong title={explainBriefly(why)}>{name}</strong>
          {isKept && <Tag>{t('criterion.kept')}</Tag>}
          {(severity === 'warning' || !required) && (
            <Tag>{t(required ? 'criterion.warning' : 'criterion.optional')}</Tag>
          )}
        </div>
        {/* Whatever bears on the verdict has been said above. */}
        {status === 'not-applicable' && (
          <p className="olg-muted">
            <Prose text={explainBriefly(why)} />
          </p>
        )}
      </div>
      {onRemove && (
        <div className="olg-actions">
          <Button
            className="olg-icon"
            size="sm"
            aria-label={t('criterion.removeNamed', { name })}
            title={t('criterion.remove')}
            icon={<Icon name="trash" />}
            onClick={onRemove}
          />
        </div>
      )}
    </li>
  )
}

export function Criteria({ task }: { task: TaskPage }): ReactNode {
  const action = useAction()
  const [adding, setAdding] = useState(false)
  const [removing, setRemoving] = useState<CriterionRow>()
  const editable = task.live && !task.closed
  const add = (
    <Button size="sm" icon={<Icon name="plus" />} onClick={() => setAdding(true)}>
      {t('criterion.add')}
    </Button>
  )
  return (
    <Section title={t('criteria')} aside={editable && add}>
      {task.criteria.length === 0 ? (
        <p className="olg-muted">{t('criteria.none')}</p>
      ) : (
        <ul className="olg-rows">
          {task.criteria.map((criterion) => (
            <Row
              key={criterion.id}
              criterion={criterion}
              onRemove={editable ? () => setRemoving(criterion) : undefined}
            />
          ))}
        </ul>
      )}
      <AlwaysRun task={task} action={action} />
      <ActionState action={action} />
      {adding && <AddCriterion task={task} onClose={() => setAdding(false)} />}
      {removing && <RemoveCriterion task={task} criterion={removing} onClose={() => setRemoving(undefined)} />}
    </Section>
  )
}
