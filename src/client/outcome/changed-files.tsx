import { useState, type ReactNode } from 'react'
import type { ChangedFile } from '../../domain/change.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import { useQuery } from '../data/hooks.ts'
import { NumberedDiff } from '../parts/diff.tsx'
import { Section, Shortened } from '../parts/layout.tsx'
import { Unloaded } from '../parts/states.tsx'
import { t } from '../words/index.ts'

interface Props {
  task: TaskPage
  file: ChangedFile
}

function FileDiff({ task: { contractId }, file: { path, hash } }: Props): ReactNode {
  const { reply, failure, reload } = useQuery('fileDiff', { contractId, path }, hash)
  if (!reply) return <Unloaded failure={failure} retry={reload} />
  if ('withheld' in reply) return <p className="olg-muted">{t(`diff.${reply.withheld}`)}</p>
  if (reply.lines.length === 0) return <p className="olg-muted">{t('diff.none')}</p>
  return <NumberedDiff lines={reply.lines} omitted={reply.omitted} />
}

function FileRow({ task, file }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const { path, status, role } = file
  const cells = (
    <>
      <span>{t(`file.${status}`)}</span>
      <span className="olg-row-main">{path}</span>
      <span className="olg-meta">{t(`role.${role}`)}</span>
    </>
  )
  const row = { className: 'olg-row olg-file', 'data-status': status }
  // Today's files say nothing of an earlier task.
  if (!task.live) return <li {...row}>{cells}</li>
  return (
    <li>
      <button type="button" {...row} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {cells}
      </button>
      {isOpen && (
        <div className="olg-file-diff">
          <FileDiff task={task} file={file} />
        </div>
      )}
    </li>
  )
}

export function ChangedFiles({ task }: { task: TaskPage }): ReactNode {
  const rows = task.review.changes.map((file) => <FileRow key={file.path} task={task} file={file} />)
  return (
    rows.length > 0 && (
      <Section title={t('files')}>
        <Shortened most={8} rows={rows} />
      </Section>
    )
  )
}
