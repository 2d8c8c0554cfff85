import { Button, Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { Preview } from '../../service/history/export.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import type { Answer } from '../data/channel.ts'
import { seen, useAction, useQuery } from '../data/hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { Section } from '../parts/layout.tsx'
import { Notice, Unloaded } from '../parts/states.tsx'
import { explain, shortId, t } from '../words/index.ts'

const DOWNLOAD_KEPT_MS = 60_000

function download(name: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/jsonl' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS)
}

function Contents({
  preview: { lines, recordCount, byteCount, redactions, redactionCount, warningData, digest },
}: {
  preview: Preview
}): ReactNode {
  const [indented, setIndented] = useState(true)
  const title = t('export.records', { n: recordCount, bytes: byteCount })
  const indent = (
    <label className="olg-check">
      <input type="checkbox" checked={indented} onChange={() => setIndented(!indented)} />
      {t('export.indent')}
    </label>
  )
  return (
    <>
      {warningData.map((warning, index) => (
        <Notice key={index} text={explain(warning)} />
      ))}
      <Section title={title} aside={indent}>
        <pre className="olg-code olg-records" tabIndex={0}>
          {lines.map((line) => `${indented ? JSON.stringify(JSON.parse(line), null, 2) : line}\n`).join('')}
        </pre>
        {recordCount > lines.length && (
          <p className="olg-muted">{t('export.unshown', { n: recordCount - lines.length })}</p>
        )}
      </Section>
      <Section title={t('export.redacted')}>
        {redactionCount === 0 ? (
          <p className="olg-muted">{t('export.redacted.none')}</p>
        ) : (
          <ul className="olg-redactions" tabIndex={0}>
            {redactions.map(({ recordId, field, rule }, index) => (
              <li key={index}>
                {recordCount > 1 && `${shortId(recordId)} `}
                <code>{field}</code> {rule}
              </li>
            ))}
            {redactionCount > redactions.length && <li>{t('more', { n: redactionCount - redactions.length })}</li>}
          </ul>
        )}
      </Section>
      <Section title={t('export.digest')}>
        <p className="olg-digest">{digest}</p>
      </Section>
    </>
  )
}

export function ExportDialog({
  task,
  onDone,
  onClose,
}: {
  task: TaskPage
  onDone(notice: string): void
  onClose(): void
}): ReactNode {
  const action = useAction()
  const [scope, setScope] = useState<'one' | 'all'>('one')
  const contractId = scope === 'one' ? task.contractId : undefined
  // It does not follow the ledger: what is approved must be what was read.
  const { reply, failure, loading, reload } = useQuery('previewExport', { contractId })
  const preview = loading ? undefined : reply

  async function approve(): Promise<Answer<'approveExport'> | undefined> {
    const digest = preview?.digest ?? ''
    const answer = await action.run('approveExport', { contractId, digest })
    if (answer?.failure?.code === 'export-approval-invalid') reload()
    if (answer?.reply) {
      const file = `outcomes-${digest.slice(0, 12)}.jsonl`
      download(file, answer.reply.content)
      onDone(t('export.done', { n: answer.reply.records, file }))
    }
    return answer
  }

  const isOutdated = preview?.warningData.some(({ params }) => params?.id === shortId(task.contractId))
  const record = (): void => void action.run('recordVerdict', { task: seen(task) }).then(reload)

  return (
    <Dialog
      wide
      title={t('export')}
      hint={t('export.hint')}
      confirm={t('approve')}
      unready={!preview?.recordCount}
      action={action}
      onSubmit={approve}
      onClose={onClose}
    >
      <div className="olg-line">
        {(['one', 'all'] as const).map((each) => (
          <Pill key={each} active={scope === each} aria-pressed={scope === each} onClick={() => setScope(each)}>
            {t(`export.${each}`)}
          </Pill>
        ))}
        {isOutdated && (
          <Button size="sm" variant="outline" type="button" aria-disabled={action.busy} onClick={record}>
            {t('export.record')}
          </Button>
        )}
      </div>
      {preview ? <Contents preview={preview} /> : <Unloaded failure={failure} retry={reload} />}
    </Dialog>
  )
}
