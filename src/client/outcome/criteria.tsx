import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { CriterionRow, TaskPage } from '../../service/web/task-page.ts'
import { Icon } from '../parts/icons.tsx'
import { Section } from '../parts/layout.tsx'
import { Prose, Status, Tag } from '../parts/marks.tsx'
import { explain, t } from '../words/index.ts'
import { AddCriterion, criterionName, RemoveCriterion, Waive } from './criterion-dialogs.tsx'
import { STATUS_TONES } from './verdict.tsx'

type Change = 'remove' | 'waive'

function Row({ criterion, onChange }: { criterion: CriterionRow; onChange?(change: Change): void }): ReactNode {
  const { status, code, why, strength, severity, required, canWaive } = criterion
  const name = criterionName(criterion)
  const stale = code === 'evidence-stale'
  return (
    <li className="olg-row">
      <Status tone={stale ? 'stale' : STATUS_TONES[status]}>{t(`status.${stale ? 'stale' : status}`)}</Status>
      <div className="olg-row-main">
        <div className="olg-line">
          <strong>{name}</strong>
          {strength && <Tag>{t(`strength.${strength}`)}</Tag>}
          {(severity === 'warning' || !required) && (
            <Tag>{t(required ? 'criterion.warning' : 'criterion.optional')}</Tag>
          )}
        </div>
        <p className="olg-muted">
          <Prose text={explain(why)} />
        </p>
      </div>
      {onChange && (
        <div className="olg-actions">
          {canWaive && (
            <Button size="sm" variant="outline" onClick={() => onChange('waive')}>
              {t('waive')}
            </Button>
          )}
          <Button
            className="olg-icon"
            size="sm"
            aria-label={t('criterion.removeNamed', { name })}
            title={t('criterion.remove')}
            icon={<Icon name="trash" />}
            onClick={() => onChange('remove')}
          />
        </div>
      )}
    </li>
  )
}

export function Criteria({ task }: { task: TaskPage }): ReactNode {
  const [dialog, setDialog] = useState<{ change: 'add' } | { change: Change; criterion: CriterionRow }>()
  const onClose = (): void => setDialog(undefined)
  const editable = task.live && !task.closed
  const add = (
    <Button size="sm" icon={<Icon name="plus" />} onClick={() => setDialog({ change: 'add' })}>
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
              onChange={editable ? (change) => setDialog({ change, criterion }) : undefined}
            />
          ))}
        </ul>
      )}
      {dialog?.change === 'add' && <AddCriterion task={task} onClose={onClose} />}
      {dialog?.change === 'remove' && <RemoveCriterion task={task} criterion={dialog.criterion} onClose={onClose} />}
      {dialog?.change === 'waive' && <Waive task={task} criterion={dialog.criterion} onClose={onClose} />}
    </Section>
  )
}
