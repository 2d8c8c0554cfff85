import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { Checking } from '../../service/web/protocol.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { useAction } from '../data/hooks.ts'
import { FindingLink } from '../findings/standing.tsx'
import { Icon } from '../parts/icons.tsx'
import { Section, Time } from '../parts/layout.tsx'
import { Busy, Prose, Tag } from '../parts/marks.tsx'
import { Notice, Problem } from '../parts/states.tsx'
import { explain, numberText, shortId, t } from '../words/index.ts'
import { Criteria } from './criteria.tsx'
import { ExportDialog } from './export-dialog.tsx'
import { TaskActions } from './task-actions.tsx'
import { Timeline } from './timeline.tsx'
import { DispositionTag, Verdict } from './verdict.tsx'

interface Props {
  task: TaskPage
  title: string
  checking: Checking | undefined
  /** The strip below has this task's buttons already. */
  inStrip: boolean
}

function Heading({ task, title, checking, inStrip }: Props): ReactNode {
  const action = useAction()
  const [exporting, setExporting] = useState(false)
  const [exported, setExported] = useState<string>()
  return (
    <header className="olg-heading">
      <div className="olg-title">
        <h2>{title}</h2>
        <Button size="sm" variant="outline" icon={<Icon name="download" />} onClick={() => setExporting(true)}>
          {t('export')}
        </Button>
      </div>
      <p className="olg-meta">
        <span>{shortId(task.contractId)}</span>
        <span>{task.workspace}</span>
        <Time at={task.createdAt} />
      </p>
      <div className="olg-verdict" data-verdict={task.status}>
        <div className="olg-line">
          <Verdict {...task} />
          {task.status === 'passed' && task.labelStrength !== 'unknown' && (
            <Tag>{t(`strength.${task.labelStrength}`)}</Tag>
          )}
          <DispositionTag status={task.disposition} />
          {!task.live && <Tag>{t('task.kept')}</Tag>}
        </div>
        {task.review.reasons.map((reason, index) => (
          <p key={index}>
            <Prose text={explain(reason)} />
          </p>
        ))}
        {!inStrip && checking?.running && (
          <p className="olg-line olg-muted">
            <Busy>{t('checking')}</Busy>
            <span>
              <Prose text={explain(checking.progress)} />
            </span>
          </p>
        )}
        {!inStrip && <TaskActions task={task} action={action} checking={checking?.running === true} />}
      </div>
      <Problem failure={action.failure ?? (inStrip ? undefined : checking?.failure)} />
      {exported && <Notice tone="good" text={exported} />}
      {exporting && <ExportDialog taskId={task.contractId} onDone={setExported} onClose={() => setExporting(false)} />}
    </header>
  )
}

function Cost({ task: { cost } }: { task: TaskPage }): ReactNode {
  return (
    <Section title={t('cost')}>
      <dl className="olg-figures">
        {(['totalTokens', 'inputTokens', 'outputTokens', 'calls'] as const).map((name) => (
          <div key={name}>
            <dt>{t(`cost.${name}`)}</dt>
            <dd>{numberText(cost[name])}</dd>
          </div>
        ))}
      </dl>
    </Section>
  )
}

function TaskFindings({ task: { findings } }: { task: TaskPage }): ReactNode {
  const links = (['recalled', 'recorded'] as const).flatMap((list) =>
    findings[list].map((finding) => <FindingLink key={list + finding.id} label={t(`findings.${list}`)} {...finding} />),
  )
  return (
    <Section title={t('tab.findings')}>
      {links.length > 0 ? (
        <ul className="olg-rows">{links}</ul>
      ) : (
        <p className="olg-muted">{t('findings.ofTask.none')}</p>
      )}
    </Section>
  )
}

export function TaskView(props: Props): ReactNode {
  const { task } = props
  return (
    <>
      <Heading {...props} />
      <Criteria task={task} />
      <Timeline task={task} />
      <Cost task={task} />
      <TaskFindings task={task} />
    </>
  )
}
