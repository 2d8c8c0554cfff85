import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useLayoutEffect, useState, type ReactNode } from 'react'
import type { SessionState } from '../../service/web/protocol.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { checkingOf, useQuery, useSessionId, useVersion } from '../data/hooks.ts'
import { showTask, updateView, useView } from '../data/view-state.ts'
import type { SessionProps } from '../host.ts'
import { Back, Tab } from '../parts/layout.tsx'
import { Empty, Unloaded } from '../parts/states.tsx'
import { shortId, t } from '../words/index.ts'
import { AddCriterion } from './criterion-dialogs.tsx'
import { ProjectTasks, type TitleOf } from './project-tasks.tsx'
import { TaskView } from './task-view.tsx'

interface Props {
  state: SessionState
  titleOf: TitleOf
}

function NoTask(): ReactNode {
  const [adding, setAdding] = useState(false)
  return (
    <Empty title={t('task.none')} hint={t('task.none.hint')}>
      <Button size="sm" variant="outline" onClick={() => setAdding(true)}>
        {t('criterion.add')}
      </Button>
      {adding && <AddCriterion task={undefined} onClose={() => setAdding(false)} />}
    </Empty>
  )
}

function OwnTask({ task, state, titleOf }: Props & { task: TaskPage }): ReactNode {
  const sessionId = useSessionId()
  useLayoutEffect(() => {
    updateView(sessionId, { isReviewing: true })
    return () => updateView(sessionId, { isReviewing: false })
  }, [sessionId])
  const checking = checkingOf(state, task)
  const inStrip = checking?.running === true || !(task.quiet || task.closed)
  return (
    <TaskView
      task={task}
      title={titleOf(task)}
      checking={checking}
      inStrip={inStrip}
      ledgerVersion={state.ledgerVersion}
    />
  )
}

function OtherTask({ contractId, state, titleOf }: Props & { contractId: string }): ReactNode {
  const sessionId = useSessionId()
  const [live, setLive] = useState(false)
  const { reply: task, failure, reload } = useQuery('task', { contractId }, useVersion(state, live))
  if (task && task.live !== live) setLive(task.live)
  return (
    <>
      <Back label={t('task.back')} onClick={() => showTask(sessionId)} />
      {task ? (
        <TaskView
          task={task}
          title={titleOf(task)}
          checking={checkingOf(state, task)}
          inStrip={false}
          ledgerVersion={state.ledgerVersion}
        />
      ) : (
        <Unloaded failure={failure} retry={reload} />
      )}
    </>
  )
}

function ShownTask({ taskId, ...props }: Props & { taskId: string | undefined }): ReactNode {
  const { task } = props.state
  if (taskId && taskId !== task?.contractId) return <OtherTask key={taskId} contractId={taskId} {...props} />
  return task ? <OwnTask key={task.contractId} task={task} {...props} /> : <NoTask />
}

export function OutcomeTab({ useSessions }: SessionProps): ReactNode {
  const { taskId } = useView()
  const sessions = useSessions(({ byId }) => byId)
  const titleOf: TitleOf = (task) =>
    task.goal ?? sessions[task.sessionId]?.title ?? t('task.untitled', { id: shortId(task.contractId) })
  return (
    <Tab label={t('tab.outcome')} place={taskId}>
      {(state) => (
        <>
          <ShownTask taskId={taskId} state={state} titleOf={titleOf} />
          <ProjectTasks state={state} shownId={taskId ?? state.task?.contractId} titleOf={titleOf} />
        </>
      )}
    </Tab>
  )
}
