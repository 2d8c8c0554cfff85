import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { TaskPage } from '../../service/web/task-page.ts'
import { seen, useSessionId, type Action } from '../data/hooks.ts'
import { updateView } from '../data/view-state.ts'
import { t } from '../words/index.ts'
import { changeRequest } from './change-request.ts'
import { AddCriterion } from './criterion-dialogs.tsx'

const DECISIONS = ['revised', 'rejected', 'accepted'] as const

interface Props {
  task: TaskPage
  action: Action
  checking: boolean
}

/** One button for both, so that the keyboard stays on it. */
function RunChecks({ task, action, checking }: Props): ReactNode {
  const onClick = (): void =>
    void (checking
      ? action.run('stopChecks', { contractId: task.contractId })
      : action.run('runChecks', { task: seen(task) }))
  const wouldHelp = task.status === 'inconclusive' || task.review.rerunOffer !== undefined
  return (
    <Button
      size="sm"
      variant={wouldHelp && !checking ? 'primary' : 'outline'}
      aria-disabled={action.busy}
      onClick={onClick}
    >
      {t(checking ? 'stop' : 'runChecks')}
    </Button>
  )
}

export function TaskActions({ task, action, checking }: Props): ReactNode {
  const sessionId = useSessionId()
  const [adding, setAdding] = useState(false)

  async function decide(status: (typeof DECISIONS)[number]): Promise<void> {
    const answer = await action.run('dispose', { task: seen(task), status, fingerprint: task.fingerprint })
    if (!answer || answer.failure || task.sessionId !== sessionId) return
    updateView(sessionId, { draft: status === 'revised' ? changeRequest(task) : '' })
  }

  const isOffered = (status: (typeof DECISIONS)[number]): boolean =>
    !checking && !(task.closed && status === task.disposition) && (task.canRevise || status !== 'revised')
  return (
    <div className="olg-actions">
      {task.lacksCheck && !task.closed && (
        <Button size="sm" variant={task.candidates.length > 0 ? 'outline' : 'primary'} onClick={() => setAdding(true)}>
          {t('criterion.add')}
        </Button>
      )}
      {task.canRun && <RunChecks task={task} action={action} checking={checking} />}
      {DECISIONS.filter(isOffered).map((status) => (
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

/** One click makes a command that the agent ran the check of this task, and of the project's later ones. */
export function Candidates({ task, action }: Omit<Props, 'checking'>): ReactNode {
  const adopt = (command: string): void =>
    void action.run('addCriterion', {
      task: seen(task),
      criterion: { specification: { kind: 'command-exit', command } },
      keep: true,
    })
  return (
    !task.closed &&
    task.candidates.length > 0 && (
      <div className="olg-line olg-offer">
        <span className="olg-muted">{t('candidates')}</span>
        {task.candidates.map((command) => (
          <button
            key={command}
            type="button"
            className="olg-chip"
            aria-label={t('candidates.adopt', { command })}
            aria-disabled={action.busy}
            onClick={() => adopt(command)}
          >
            <code>{command}</code>
          </button>
        ))}
      </div>
    )
  )
}

export function AlwaysRun({ task: { gate }, action }: Omit<Props, 'checking'>): ReactNode {
  return (
    gate && (
      <label className="olg-check olg-offer" title={t('alwaysRun.hint')}>
        <input
          type="checkbox"
          checked={gate !== 'observe'}
          onChange={() => void action.run('alwaysRun', { on: gate === 'observe' })}
        />
        {t('alwaysRun')}
      </label>
    )
  )
}
