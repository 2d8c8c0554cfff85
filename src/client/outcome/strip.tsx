import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useState, type ReactNode } from 'react'
import type { Checking } from '../../service/web/protocol.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { Card } from '../cards/command-card.tsx'
import type { Trouble } from '../data/channel.ts'
import { checkingOf, useAction, usePolled, useSessionId } from '../data/hooks.ts'
import { showTask, updateView, useView } from '../data/view-state.ts'
import type { SessionProps } from '../host.ts'
import { Icon } from '../parts/icons.tsx'
import { Busy, Prose, Status, Tag } from '../parts/marks.tsx'
import { Notice, Problem, troubleText } from '../parts/states.tsx'
import { explain, explainBriefly, language, t } from '../words/index.ts'
import { HostGaps } from './host-gaps.tsx'
import { TaskActions } from './task-actions.tsx'
import { DispositionTag, Verdict } from './verdict.tsx'

const Dismiss = ({ onClick }: { onClick(): void }): ReactNode => (
  <Button className="olg-icon" size="sm" aria-label={t('dismiss')} icon={<Icon name="close" />} onClick={onClick} />
)

/** It opens the Outcome tab. */
function Summary({
  lead,
  reason,
  ticking,
  children,
}: {
  lead: ReactNode
  reason: string
  ticking?: boolean
  children?: ReactNode
}): ReactNode {
  const sessionId = useSessionId()
  return (
    <button
      type="button"
      className="olg-summary"
      title={`${reason}\n${t('details')}`}
      aria-live={ticking ? 'off' : 'polite'}
      onClick={() => showTask(sessionId)}
    >
      {lead}{' '}
      <span className="olg-reason">
        <Prose text={reason} />
      </span>{' '}
      {children}
    </button>
  )
}

function TroubleStrip({ failure }: { failure: Trouble }): ReactNode {
  const [dismissed, setDismissed] = useState(false)
  const lead = (
    <Status tone="alert">{t(failure.off ? 'off' : failure.code === 'unreachable' ? 'unreachable' : 'verdict')}</Status>
  )
  return (
    !dismissed && (
      <section className="olg-strip" aria-label={t('verdict')} data-state="trouble">
        <Summary lead={lead} reason={failure.code === 'unreachable' ? t('unreachable.hint') : troubleText(failure)} />
        <Dismiss onClick={() => setDismissed(true)} />
      </section>
    )
  )
}

function TaskStrip({
  task,
  checking,
  working,
  hidden,
}: {
  task: TaskPage
  checking: Checking | undefined
  working: boolean
  hidden: boolean
}): ReactNode {
  const action = useAction()
  const isChecking = checking?.running === true
  // A closed task is shown only as the answer to closing it.
  const [wasOpen, setWasOpen] = useState(false)
  useEffect(() => {
    if (!task.closed) setWasOpen(true)
  }, [task.closed])
  // A refusal is an answer to one click, and says nothing of the next turn.
  if (working && action.failure) action.clear()
  if ((task.quiet || (task.closed && !wasOpen)) && !isChecking) return null

  const failure = action.failure ?? checking?.failure
  const [main, ...further] = task.review.reasons
  const warning = further.find(({ code }) => code === 'warning')
  const unshown = further.length - (warning ? 1 : 0)
  return (
    <section
      className="olg-strip"
      aria-label={t('verdict')}
      hidden={hidden}
      data-state={isChecking ? 'checking' : task.stale ? 'stale' : task.status}
    >
      {isChecking ? (
        <Summary ticking lead={<Busy>{t('checking')}</Busy>} reason={explain(checking.progress)} />
      ) : (
        <Summary lead={<Verdict {...task} />} reason={explainBriefly(main)}>
          {unshown > 0 && <Tag>{t('moreReasons', { n: unshown })}</Tag>}
          {task.status === 'passed' && (task.labelStrength === 'medium' || task.labelStrength === 'weak') && (
            <Tag>{t(`strength.${task.labelStrength}`)}</Tag>
          )}
          <DispositionTag status={task.disposition} />
        </Summary>
      )}
      {task.closed && !isChecking ? (
        <Dismiss onClick={() => setWasOpen(false)} />
      ) : working && !isChecking ? (
        <span className="olg-working">
          <Busy>{t('working')}</Busy>
        </span>
      ) : (
        <TaskActions task={task} action={action} checking={isChecking} />
      )}
      {warning && !isChecking && (
        <div className="olg-remark">
          <Notice text={explainBriefly(warning)} />
        </div>
      )}
      {failure && (
        <div className="olg-remark">
          <Problem failure={failure} />
          {action.failure && !task.closed && <Dismiss onClick={action.clear} />}
        </div>
      )}
    </section>
  )
}

/** What stands above the composer. */
export function Dock({ sessionId, useSession }: SessionProps): ReactNode {
  const { state, failure } = usePolled()
  const { command } = useView()
  const working = useSession(({ running }) => running)
  const blank = useSession((session) => session.blank)
  const [gapsDismissed, setGapsDismissed] = useState(false)
  return (
    <div className="olg olg-dock" lang={language.get()}>
      {/* Before the first prompt the host shows no chat, and so no answer to a command. */}
      {blank && command && (
        <Card node={command} aside={<Dismiss onClick={() => updateView(sessionId, { command: undefined })} />} />
      )}
      {failure && (failure.off || state?.task?.quiet === false) && <TroubleStrip failure={failure} />}
      {state?.hostGaps && !gapsDismissed && (
        <HostGaps gaps={state.hostGaps} dismiss={<Dismiss onClick={() => setGapsDismissed(true)} />} />
      )}
      {state?.task && (
        <TaskStrip
          key={state.task.contractId}
          task={state.task}
          checking={checkingOf(state, state.task)}
          working={working}
          hidden={failure !== undefined}
        />
      )}
    </div>
  )
}
