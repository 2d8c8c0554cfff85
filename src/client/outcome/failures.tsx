import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { FailingTest } from '../../domain/criterion-result.ts'
import { standingOf } from '../../domain/standing.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import type { TaskReview } from '../../service/web/task-review.ts'
import { seen, useAction, useSessionId } from '../data/hooks.ts'
import { showCall } from '../data/view-state.ts'
import { Folded, Output, Shortened } from '../parts/layout.tsx'
import { Mark, Tag } from '../parts/marks.tsx'
import { ActionState } from '../parts/states.tsx'
import { t } from '../words/index.ts'

export function CallLink({ seq }: { seq: number | undefined }): ReactNode {
  const sessionId = useSessionId()
  return (
    seq !== undefined && (
      <button type="button" className="olg-link" onClick={() => showCall(sessionId, seq)}>
        {t('call.show')}
      </button>
    )
  )
}

function Command({ line }: { line: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  const copy = (): void =>
    void navigator.clipboard?.writeText(line).then(
      () => setCopied(true),
      () => setCopied(false),
    )
  return (
    <span className="olg-command">
      <code aria-label={t('failure.reproduce')}>{line}</code>{' '}
      <button type="button" className="olg-link" onClick={copy} onBlur={() => setCopied(false)}>
        {t(copied ? 'copied' : 'copy')}
      </button>
    </span>
  )
}

interface Props {
  failures: FailingTest[]
  review: TaskReview | undefined
}

function FailureList({ failures, review }: Props): ReactNode {
  const rows = failures.map((failure) => {
    const { test, file, cause, since, evidenceId } = failure
    const command = review && Object.hasOwn(review.reproduce, test) ? review.reproduce[test] : undefined
    return (
      <li key={test} className="olg-row olg-marked">
        <Mark tone={since === 'old' ? 'idle' : 'bad'} />
        <div className="olg-row-main">
          <div className="olg-line">
            <strong>{test}</strong>
            {file && !test.includes(file) && <span className="olg-meta">{file}</span>}
            <Tag>{t(`since.${standingOf(failure)}`)}</Tag>
          </div>
          {cause && <p className="olg-cause">{cause}</p>}
          <div className="olg-small">
            {command && <Command line={command} />} <CallLink seq={review?.sources[evidenceId]?.callSeq} />
          </div>
        </div>
      </li>
    )
  })
  return rows.length > 0 && <Shortened most={5} rows={rows} />
}

function OldFailures({ task, failures, review }: Props & { task: TaskPage }): ReactNode {
  const action = useAction()
  const failsTheTask = task.status === 'failed' && failures.length === task.review.failures.length
  const markKnown = (): void =>
    void action.run('waiveOldFailures', { task: seen(task), reason: t('old.reason'), fingerprint: task.fingerprint })
  return (
    <>
      <div className="olg-beside">
        <Folded title={t('old', { n: failures.length })} open={failsTheTask}>
          <FailureList failures={failures} review={review} />
        </Folded>
        {task.live && failures.some(({ known }) => !known) && (
          <Button size="sm" variant="outline" title={t('old.hint')} aria-disabled={action.busy} onClick={markKnown}>
            {t('old.mark')}
          </Button>
        )}
      </div>
      <ActionState action={action} />
    </>
  )
}

/** The new ones first. Those that failed before the change too, and that nobody asked to have fixed, are folded. */
export function Failures({ task, review }: { task: TaskPage; review: TaskReview | undefined }): ReactNode {
  const { failures } = task.review
  const old = failures.filter(({ since, requested }) => since === 'old' && !requested)
  const outputs = new Set(failures.flatMap(({ evidenceId }) => review?.sources[evidenceId]?.output ?? []))
  return (
    <>
      <FailureList failures={failures.filter((failure) => !old.includes(failure))} review={review} />
      {old.length > 0 && <OldFailures task={task} failures={old} review={review} />}
      {[...outputs].map((output) => (
        <Folded key={output} title={t('output.ours')}>
          <Output text={output} />
        </Folded>
      ))}
    </>
  )
}
