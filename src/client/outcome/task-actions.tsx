import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { TaskPage } from '../../service/web/task-page.ts'
import { seen, type Action } from '../data/hooks.ts'
import { focusComposer } from '../data/view-state.ts'
import { t } from '../words/index.ts'
import { AddCriterion } from './criterion-dialogs.tsx'

const DECISIONS = ['revised', 'rejected', 'accepted'] as const

/** One button for both, so that the keyboard stays on it. */
function RunChecks({ task, action, checking }: { task: TaskPage; action: Action; checking: boolean }): ReactNode {
  const onClick = (): void =>
    void (checking
      ? action.run('stopChecks', { contractId: task.contractId })
      : action.run('runChecks', { task: seen(task) }))
  return (
    <Button
      size="sm"
      variant={task.status === 'inconclusive' && !checking ? 'primary' : 'outline'}
      aria-disabled={action.busy}
      onClick={onClick}
    >
      {t(checking ? 'stop' : 'runChecks')}
    </Button>
  )
}

export function TaskActions({
  task,
  action,
  checking,
}: {
  task: TaskPage
  action: Action
  checking: boolean
}): ReactNode {
  const [adding, setAdding] = useState(false)

  async function decide(status: (typeof DECISIONS)[number]): Promise<void> {
    const answer = await action.run('dispose', { task: seen(task), status })
    if (answer && !answer.failure && task.live) focusComposer()
  }

  const offered = checking
    ? []
    : DECISIONS.filter((status) => !(task.closed && status === task.disposition) && (task.live || status !== 'revised'))
  return (
    <div className="olg-actions">
      {task.lacksCheck && !task.closed && (
        <Button size="sm" variant="primary" onClick={() => setAdding(true)}>
          {t('criterion.add')}
        </Button>
      )}
      {task.canRun && <RunChecks task={task} action={action} checking={checking} />}
      {offered.map((status) => (
        <Button
          key={status}
          size="sm"
          variant={status === 'accepted' && task.status === 'passed' && !task.closed ? 'primary' : 'outline'}
          title={t(`do.${status}.hint`)}
          aria-disabled={action.busy}
          onClick={() => void decide(status)}
        >
          {t(`do.${status}`)}
        </Button>
      ))}
      {adding && <AddCriterion task={task} onClose={() => setAdding(false)} />}
    </div>
  )
}
