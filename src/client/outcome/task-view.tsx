import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { Checking } from '../../service/web/protocol.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { useAction, useQuery } from '../data/hooks.ts'
import { TaskFindings } from '../findings/mentions.tsx'
import { Icon } from '../parts/icons.tsx'
import { Time } from '../parts/layout.tsx'
import { Busy, Prose, Tag } from '../parts/marks.tsx'
import { ActionState, Notice, Problem } from '../parts/states.tsx'
import { explain, shortId, t } from '../words/index.ts'
import { Attention, listedBelow, Reruns } from './attention.tsx'
import { ChangedFiles } from './changed-files.tsx'
import { Criteria } from './criteria.tsx'
import { ExportDialog } from './export-dialog.tsx'
import { Candidates, TaskActions } from './task-actions.tsx'
import { Timeline } from './timeline.tsx'
import { DispositionTag, Verdict } from './verdict.tsx'
import { TestRuns, Turns } from './work.tsx'

interface Props {
  task: TaskPage
  title: string
  checking: Checking | undefined
  /** The strip below has this task's buttons already. */
  inStrip: boolean
  ledgerVersion: string
}

function Title({ task, title }: Props): ReactNode {
  const [exporting, setExporting] = useState(false)
  const [exported, setExported] = useState<string>()
  const { totalTokens, inputTokens, outputTokens, calls } = task.cost
  return (
    <>
      <div className="olg-title">
        <h2>{title}</h2>
        <Button size="sm" variant="outline" icon={<Icon name="download" />} onClick={() => setExporting(true)}>
          {t('export')}
        </Button>
      </div>
      <p className="olg-meta">
        <span>{shortId(task.contractId)}</span>
        <span>{task.workspace}</span>
        {task.branch && <span>{task.branch}</span>}
        <Time at={task.createdAt} />
        {calls > 0 && (
          <span title={t('cost.parts', { inputTokens, outputTokens })}>{t('cost', { totalTokens, n: calls })}</span>
        )}
      </p>
      {exported && <Notice tone="good" text={exported} />}
      {exporting && <ExportDialog task={task} onDone={setExported} onClose={() => setExporting(false)} />}
    </>
  )
}

/** The verdict in one sentence. For a pass that is all that passed, and whether any test was touched. */
function sentenceOf(task: TaskPage): string {
  const { reasons, caveat } = task.review
  const listed = listedBelow(task, reasons[0])
  if (listed)
    return listed.canWaive ? t('weakened') : t('failing', { check: explain(listed.name), n: listed.failingTests })
  const said = task.status === 'passed' ? reasons.filter(({ code }) => code !== 'warning') : reasons.slice(0, 1)
  return [...said, caveat].map(explain).join(' ').trim()
}

function Answer({ task, checking, inStrip }: Props): ReactNode {
  const action = useAction()
  const isChecking = checking?.running === true
  return (
    <div className="olg-verdict" data-verdict={task.status}>
      <div className="olg-line">
        <Verdict {...task} />
        {task.status === 'passed' && task.extent && <Tag>{t(`extent.${task.extent}`)}</Tag>}
        {task.status === 'passed' && task.labelStrength !== 'unknown' && (
          <Tag>{t(`strength.${task.labelStrength}`)}</Tag>
        )}
        <DispositionTag status={task.disposition} />
        {!task.live && <Tag>{t('task.kept')}</Tag>}
      </div>
      <p>
        <Prose text={sentenceOf(task)} />
      </p>
      {task.dispositionReason && <p className="olg-muted">{t('decision.why', { reason: task.dispositionReason })}</p>}
      <Candidates task={task} action={action} />
      {!inStrip && isChecking && (
        <p className="olg-line olg-muted">
          <Busy>{t('checking')}</Busy>
          <span>
            <Prose text={explain(checking.progress)} />
          </span>
        </p>
      )}
      {!inStrip && <TaskActions task={task} action={action} checking={isChecking} />}
      <ActionState action={action} />
      {!inStrip && <Problem failure={checking?.failure} />}
    </div>
  )
}

/** Can I accept this? The terminal's `status` and `show` answer in the same order. */
export function TaskView(props: Props): ReactNode {
  const { task, checking, ledgerVersion } = props
  const query = useQuery('review', { contractId: task.contractId }, `${ledgerVersion} ${task.fingerprint}`)
  const review = query.reply
  return (
    <>
      <header className="olg-heading">
        <Title {...props} />
        <Answer {...props} />
      </header>
      <Problem failure={query.failure} />
      <Attention task={task} review={review} />
      <Reruns task={task} review={review} checking={checking} />
      <ChangedFiles task={task} />
      <TestRuns task={task} review={review} />
      <Criteria task={task} />
      <Turns task={task} />
      <Timeline task={task} />
      <TaskFindings findings={task.findings} />
    </>
  )
}
