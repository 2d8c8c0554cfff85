import type { ReactNode } from 'react'
import type { TaskPage } from '../../service/web/task-page.ts'
import type { TimelineEntry } from '../../service/web/timeline.ts'
import { Section } from '../parts/layout.tsx'
import { Prose, type Tone } from '../parts/marks.tsx'
import { Step } from '../parts/step.tsx'
import { explain, t } from '../words/index.ts'
import { STATUS_TONES } from './verdict.tsx'

function describe(entry: TimelineEntry): { title: ReactNode; tone?: Tone; note?: ReactNode } {
  switch (entry.kind) {
    case 'opened':
      return { title: t('timeline.opened') }
    case 'verdict':
      return { title: t('timeline.verdict', { verdict: t(`verdict.${entry.status}`) }) }
    case 'disposition':
      return {
        title: <strong>{t(entry.status === 'none' ? 'timeline.undecided' : `disposition.${entry.status}`)}</strong>,
      }
    case 'waiver':
      return { title: t('timeline.waiver', { reason: entry.reason }) }
    case 'known':
      return { title: t('timeline.known'), note: <Prose text={explain(entry.summary)} /> }
    case 'removal':
      return { tone: 'alert', title: t('timeline.removal', { name: explain(entry.name) }) }
    case 'run': {
      const status = entry.outcome === 'pass' && entry.narrowed ? 'partly' : entry.outcome
      return {
        tone: status === 'partly' ? 'doubt' : STATUS_TONES[status],
        title: (
          <>
            {t(`timeline.${entry.startedBy}`)} <code>{entry.commandLabel}</code>{' '}
            <span className="olg-muted">· {t(`status.${status}`)}</span>
          </>
        ),
      }
    }
    case 'edit': {
      const { files, fileCount } = entry
      if (fileCount === 0) return { tone: 'stale', title: t('timeline.someEdit') }
      const note = (
        <span className="olg-line">
          {files.map((path) => (
            <code key={path}>{path}</code>
          ))}
          {fileCount > files.length && t('more', { n: fileCount - files.length })}
        </span>
      )
      return { tone: 'stale', title: t('timeline.edit', { n: fileCount }), note }
    }
  }
}

export function Timeline({ task: { timeline, earlierEntries } }: { task: TaskPage }): ReactNode {
  return (
    <Section title={t('history')}>
      {earlierEntries > 0 && <p className="olg-muted">{t('timeline.earlier', { n: earlierEntries })}</p>}
      <ol className="olg-steps">
        {timeline.map((entry, index) => (
          <Step key={index} at={entry.at} {...describe(entry)} />
        ))}
      </ol>
    </Section>
  )
}
