import type { ReactNode } from 'react'
import type { RunStatus } from '../../domain/verification-run.ts'
import type { Position, TaskRow } from '../../service/web/project-tasks.ts'
import type { SessionState } from '../../service/web/protocol.ts'
import { useLastPage, useQuery, useSessionId, useSettled, useVersion } from '../data/hooks.ts'
import { showTask, useKept } from '../data/view-state.ts'
import { Search, Select } from '../parts/fields.tsx'
import { Pager, Section, Time } from '../parts/layout.tsx'
import { Prose } from '../parts/marks.tsx'
import { Empty, Unloaded } from '../parts/states.tsx'
import { explainBriefly, t } from '../words/index.ts'
import { Chart } from './chart.tsx'
import { DispositionTag, Verdict, VERDICTS } from './verdict.tsx'

export type TitleOf = (task: Pick<TaskRow, 'goal' | 'sessionId' | 'contractId'>) => string

function Row({ task, title, shown }: { task: TaskRow; title: string; shown: boolean }): ReactNode {
  const sessionId = useSessionId()
  return (
    <li>
      <button
        type="button"
        className="olg-row"
        aria-current={shown}
        onClick={() => showTask(sessionId, task.contractId)}
      >
        <Verdict status={task.status} />
        <span className="olg-row-main">
          <strong className="olg-clip">{title}</strong>
          {!shown && (
            <span className="olg-muted olg-clip">
              <Prose text={explainBriefly(task.reason)} />
            </span>
          )}
        </span>
        <span className="olg-row-end">
          <DispositionTag status={task.disposition} />
          <Time at={task.createdAt} />
        </span>
      </button>
    </li>
  )
}

export function ProjectTasks({
  state,
  shownId,
  titleOf,
}: {
  state: SessionState
  shownId: string | undefined
  titleOf: TitleOf
}): ReactNode {
  const [typed, setTyped] = useKept('taskSearch', '')
  const [status, setStatus] = useKept<RunStatus | 'any'>('taskVerdict', 'any')
  const query = useSettled(typed)
  const filter = `${status} ${query}`
  const [paging, setPaging] = useKept('taskPaging', { filter, starts: [] as Position[] })
  const starts = paging.filter === filter ? paging.starts : []
  const filtered = status !== 'any' || query.trim() !== ''

  // A search may read every task, and the chart many, so they do not follow each write.
  const milestone = JSON.stringify([state.taskCount, state.task?.status, state.task?.disposition])
  const version = useVersion(state, false)
  const list = useQuery(
    'tasks',
    { query, status: status === 'any' ? undefined : status, from: starts.at(-1) },
    filtered ? milestone : version,
  )
  const { reply: points = [] } = useQuery('trend', {}, milestone)
  const turnTo = (next: Position[]): void => setPaging({ filter, starts: next })
  const isEmpty = !list.loading && list.reply?.items.length === 0
  useLastPage(starts, isEmpty, turnTo)
  if (!filtered && isEmpty) return null

  return (
    <Section title={t('tasks')}>
      {points.length > 1 && <Chart points={points} />}
      <div className="olg-toolbar" role="search">
        <Search label={t('tasks.search')} value={typed} onChange={setTyped} />
        <Select
          compact
          label={t('verdict')}
          value={status}
          options={['any', ...VERDICTS]}
          nameOf={(each) => t(`verdict.${each}`)}
          onChange={setStatus}
        />
      </div>
      {!list.reply ? (
        <Unloaded failure={list.failure} retry={list.reload} />
      ) : (
        <div className="olg-results" aria-busy={list.loading}>
          {list.reply.items.length === 0 ? (
            <Empty title={t('noMatch')} hint={t('noMatch.hint')} />
          ) : (
            <ul className="olg-rows">
              {list.reply.items.map((task) => (
                <Row key={task.contractId} task={task} title={titleOf(task)} shown={task.contractId === shownId} />
              ))}
            </ul>
          )}
          <Pager starts={starts} next={list.reply.next} loading={list.loading} onChange={turnTo} />
        </div>
      )}
    </Section>
  )
}
