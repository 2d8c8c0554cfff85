import { useState, type ReactNode } from 'react'
import type { Checking } from '../../service/web/protocol.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { useAction, useSessionId, type Action } from '../data/hooks.ts'
import { showTask, useView } from '../data/view-state.ts'
import { Dismiss } from '../parts/layout.tsx'
import { Busy, Prose, Tag } from '../parts/marks.tsx'
import { ActionState, Notice, Problem } from '../parts/states.tsx'
import { explain, explainBriefly, t } from '../words/index.ts'
import { AlwaysRun, Candidates, TaskActions } from './task-actions.tsx'
import { DispositionTag, Verdict } from './verdict.tsx'

interface SummaryProps {
  lead: ReactNode
  reason: string
  ticking?: boolean
  children?: ReactNode
}

/** It opens the Outcome tab. */
export function Summary({ lead, reason, ticking, children }: SummaryProps): ReactNode {
  const sessionId = useSessionId()
  return (
    <button
      type="button"
      className="olg-summary"
      title={`${reason}\n${t('details')}`.trim()}
      aria-live={ticking ? 'off' : 'polite'}
      onClick={() => showTask(sessionId)}
    >
      {lead}{' '}
      {reason && (
        <span className="olg-reason">
          <Prose text={reason} />
        </span>
      )}{' '}
      {children}
    </button>
  )
}

function VerdictSummary({ task, isReviewing }: { task: TaskPage; isReviewing: boolean }): ReactNode {
  if (isReviewing) return <Summary lead={<Verdict {...task} />} reason="" />
  const { reasons, caveat, notes } = task.review
  const further = reasons.length - 1 - Number(reasons.some(({ code }) => code === 'warning'))
  const unshown = Math.max(0, further) + notes.length
  return (
    <Summary lead={<Verdict {...task} />} reason={`${explainBriefly(reasons[0])} ${explain(caveat)}`.trim()}>
      {unshown > 0 && <Tag>{t('moreReasons', { n: unshown })}</Tag>}
      {task.status === 'passed' && (task.labelStrength === 'medium' || task.labelStrength === 'weak') && (
        <Tag>{t(`strength.${task.labelStrength}`)}</Tag>
      )}
      <DispositionTag status={task.disposition} />
    </Summary>
  )
}

/** What the Outcome tab would say, for when it is not open. */
function Remarks({ task, action, hasRun }: { task: TaskPage; action: Action; hasRun: boolean }): ReactNode {
  const warning = task.review.reasons.slice(1).find(({ code }) => code === 'warning')
  return (
    <>
      {warning && <Notice text={explainBriefly(warning)} />}
      <Candidates task={task} action={action} />
      {hasRun && !task.closed && <AlwaysRun task={task} action={action} />}
    </>
  )
}

/** Whether the condition has held at any time since this was mounted, or last reset. */
function useHasBeen(condition: boolean): [boolean, () => void] {
  const [hasBeen, setHasBeen] = useState(condition)
  if (condition && !hasBeen) setHasBeen(true)
  return [hasBeen, () => setHasBeen(false)]
}

interface Props {
  task: TaskPage
  checking: Checking | undefined
  working: boolean
  hidden: boolean
}

function Controls({
  task,
  checking,
  working,
  action,
  onDismiss,
}: Props & { action: Action; onDismiss(): void }): ReactNode {
  if (checking?.running) return <TaskActions task={task} action={action} checking />
  if (task.closed) return <Dismiss onClick={onDismiss} />
  if (!working) return <TaskActions task={task} action={action} checking={false} />
  return (
    <span className="olg-working">
      <Busy>{t('working')}</Busy>
    </span>
  )
}

export function TaskStrip(props: Props): ReactNode {
  const { task, checking, working, hidden } = props
  const action = useAction()
  const { isReviewing = false } = useView()
  const isChecking = checking?.running === true
  // A closed task is shown only as the answer to closing it.
  const [wasOpen, dismiss] = useHasBeen(!task.closed)
  const [hasRun] = useHasBeen(checking !== undefined && task.gate === 'observe')
  // A refusal is an answer to one click, and says nothing of the next turn.
  if (working && action.failure) action.clear()
  const isIdle = task.quiet || (task.closed && (!wasOpen || isReviewing))
  if (isIdle && !isChecking) return null

  const state = task.stale ? 'stale' : task.status
  return (
    <section
      className="olg-strip"
      aria-label={t('verdict')}
      hidden={hidden}
      data-state={isChecking ? 'checking' : state}
    >
      {isChecking ? (
        <Summary ticking lead={<Busy>{t('checking')}</Busy>} reason={explain(checking.progress)} />
      ) : (
        <VerdictSummary task={task} isReviewing={isReviewing} />
      )}
      <Controls {...props} action={action} onDismiss={dismiss} />
      {!isChecking && !isReviewing && !working && <Remarks task={task} action={action} hasRun={hasRun} />}
      <ActionState action={action} />
      <Problem failure={checking?.failure} />
    </section>
  )
}
