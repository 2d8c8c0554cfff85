import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { SessionState } from '../../service/web/protocol.ts'
import { checkingOf, useQuery, useVersion } from '../data/hooks.ts'
import { showTask, useView } from '../data/view-state.ts'
import type { SessionProps } from '../host.ts'
import { Back, Tab } from '../parts/layout.tsx'
import { Empty, Unloaded } from '../parts/states.tsx'
import { shortId, t } from '../words/index.ts'
import { AddCriterion } from './criterion-dialogs.tsx'
import { ProjectTasks, type TitleOf } from './project-tasks.tsx'
import { TaskView } from './task-view.tsx'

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

function OtherTask({
  contractId,
  state,
  titleOf,
}: {
  contractId: string
  state: SessionState
  titleOf: TitleOf
}): ReactNode {
  const [live, setLive] = useState(false)
  const { reply: task, failure, reload } = useQuery('task', { contractId }, useVersion(state, live))
  if (task && task.live !== live) setLive(task.live)
  return task ? (
    <TaskView task={task} title={titleOf(task)} checking={checkingOf(state, task)} inStrip={false} />
  ) : (
    <Unloaded failure={failure} retry={reload} />
  )
}

export function OutcomeTab({ sessionId, useSessions }: SessionProps): ReactNode {
  const { taskId } = useView()
  const sessions = useSessions(({ byId }) => byId)
  const titleOf: TitleOf = (task) =>
    task.goal ?? sessions[task.sessionId]?.title ?? t('task.untitled', { id: shortId(task.contractId) })

  function page(state: SessionState): ReactNode {
    const { task } = state
    const checking = task && checkingOf(state, task)
    const otherId = taskId === task?.contractId ? undefined : taskId
    return (
      <>
        {otherId && <Back label={t('task.back')} onClick={() => showTask(sessionId)} />}
        {otherId ? (
          <OtherTask key={otherId} contractId={otherId} state={state} titleOf={titleOf} />
        ) : task ? (
          <TaskView
            key={task.contractId}
            task={task}
            title={titleOf(task)}
            checking={checking}
            inStrip={checking?.running || !(task.quiet || task.closed)}
          />
        ) : (
          <NoTask />
        )}
        <ProjectTasks state={state} shownId={otherId ?? task?.contractId} titleOf={titleOf} />
      </>
    )
  }
  return (
    <Tab label={t('tab.outcome')} place={taskId}>
      {page}
    </Tab>
  )
}
