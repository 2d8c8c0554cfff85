// What the task ran, and what each of its turns did.
import type { ReactNode } from 'react'
import type { RunView } from '../../service/tasks/views.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import type { TaskReview } from '../../service/web/task-review.ts'
import { Section, Shortened } from '../parts/layout.tsx'
import { Mark, Prose, Tag } from '../parts/marks.tsx'
import { explain, t } from '../words/index.ts'
import { CallLink } from './failures.tsx'
import { STATUS_TONES, Verdict } from './verdict.tsx'

/** Counts where there are any, since the failures are named above. */
function resultOf(run: RunView): string {
  const counts = (['failed', 'passed', 'skipped'] as const).flatMap((kind) => {
    const n = run[kind]
    return n ? t(`count.${kind}`, { n }) : []
  })
  return run.outcome === 'unknown' || counts.length === 0 ? explain(run.reason) : counts.join(t('comma'))
}

export function TestRuns({ task, review }: { task: TaskPage; review: TaskReview | undefined }): ReactNode {
  const rows = task.testRuns.toReversed().map((run) => (
    <li key={run.evidenceId} className="olg-row olg-marked">
      <Mark tone={STATUS_TONES[run.outcome]} label={t(`status.${run.outcome}`)} />
      <div className="olg-row-main">
        <div className="olg-line">
          <code>{run.command}</code>
          <span>
            <Prose text={resultOf(run)} />
          </span>
          {run.code !== 'now' && <Tag>{t(`code.${run.code}`)}</Tag>}
        </div>
      </div>
      <span className="olg-row-end olg-small">
        {run.startedBy === 'agent' ? (
          <CallLink seq={review?.sources[run.evidenceId]?.callSeq} />
        ) : (
          <span className="olg-meta">{t(`by.${run.startedBy}`)}</span>
        )}
      </span>
    </li>
  ))
  const others = task.otherPrograms
  return (
    rows.length + others.length > 0 && (
      <Section title={t('runs')}>
        {rows.length > 0 && <Shortened most={4} rows={rows} />}
        {others.length > 0 && (
          <p className="olg-line olg-muted">
            {t('runs.others')}
            {others.map((label) => (
              <code key={label}>{label}</code>
            ))}
          </p>
        )}
      </Section>
    )
  )
}

const FILES_NAMED = 6

/** A single turn is the whole task, which the page has told. */
export function Turns({ task: { turns } }: { task: TaskPage }): ReactNode {
  const rows = turns.toReversed().map(({ turn, status, files }) => (
    <li key={turn} className="olg-row">
      <Verdict status={status} />
      <div className="olg-row-main">
        <div className="olg-line">
          <strong>{t('turn', { n: turn })}</strong>
          {files.slice(0, FILES_NAMED).map((path) => (
            <code key={path}>{path}</code>
          ))}
          {files.length > FILES_NAMED && t('more', { n: files.length - FILES_NAMED })}
          {files.length === 0 && <span className="olg-muted">{t('turn.noFiles')}</span>}
        </div>
      </div>
    </li>
  ))
  return (
    rows.length > 1 && (
      <Section title={t('turns')}>
        <Shortened most={4} rows={rows} />
      </Section>
    )
  )
}
