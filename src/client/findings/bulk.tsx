import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type ReactNode } from 'react'
import type { FindingView } from '../../service/findings/index.ts'
import type { BulkChange } from '../../service/web/finding-protocol.ts'
import { useAction } from '../data/hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { Field } from '../parts/fields.tsx'
import { Notice } from '../parts/states.tsx'
import { explain, shortId, t, worded } from '../words/index.ts'

const CHANGES = ['revalidate', 'withdraw', 'restore'] as const

interface Props {
  findings: FindingView[]
  onClose(): void
}

const Statements = ({ findings }: Pick<Props, 'findings'>): ReactNode => (
  <ul className="olg-quote olg-output">
    {findings.map(({ id, statement, statementData }) => (
      <li key={id}>{worded(statement, statementData)}</li>
    ))}
  </ul>
)

export function DeleteFindings({ findings, onDone, onClose }: Props & { onDone(notice: string): void }): ReactNode {
  const action = useAction()
  async function submit(): ReturnType<typeof action.run<'deleteFindings'>> {
    const answer = await action.run('deleteFindings', { ids: findings.map(({ id }) => id) })
    if (!answer?.reply) return answer
    const documents = new Set(answer.reply.flatMap(({ stillIn }) => stillIn))
    const left = [...documents].map((path) => t('finding.stillRule', { path }))
    onDone([t('delete.done', { n: findings.length }), ...left].join(' '))
    return answer
  }
  return (
    <Dialog
      title={t('delete.title', { n: findings.length })}
      hint={t('delete.hint')}
      confirm={t('delete')}
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <Statements findings={findings} />
    </Dialog>
  )
}

const summaryOf = ({ changed, declined }: BulkChange): string =>
  [t('bulk.done', { n: changed.length }), ...declined.map(({ id, why }) => `${shortId(id)}: ${explain(why)}`)].join(
    '\n',
  )

function ChangeFindings(props: Props & { change: (typeof CHANGES)[number]; onDone(notice: string): void }): ReactNode {
  const { findings, change, onDone, onClose } = props
  const action = useAction()
  async function submit(field: (name: string) => string): ReturnType<typeof action.run<'changeFindings'>> {
    const ids = findings.map(({ id }) => id)
    const answer = await action.run('changeFindings', { ids, action: change, reason: field('reason') })
    if (answer?.reply) onDone(summaryOf(answer.reply))
    return answer
  }
  return (
    <Dialog
      title={t(change)}
      hint={t(`${change}.hint`)}
      confirm={t(change)}
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <Statements findings={findings} />
      <Field name="reason" label={t('reason')} rows={2} required={change === 'withdraw'} />
    </Dialog>
  )
}

interface BarProps {
  shown: FindingView[]
  selected: FindingView[]
  /** Of all pages, where that is known. */
  total: number | null
  onSelect(ids: string[]): void
}

/** The count of a list, and what can be done to the findings that are ticked in it. */
export function BulkBar({ shown, selected, total, onSelect }: BarProps): ReactNode {
  const [dialog, setDialog] = useState<{ change: (typeof CHANGES)[number] | 'delete'; findings: FindingView[] }>()
  const [notice, setNotice] = useState<string>()
  const isAll = selected.length === shown.length
  const fits = (change: (typeof CHANGES)[number]): boolean =>
    selected.some(({ lifecycleState }) => (lifecycleState === 'current') !== (change === 'restore'))
  const offered = selected.length > 0 ? ([...CHANGES.filter(fits), 'delete'] as const) : []
  const ending = {
    onClose: () => setDialog(undefined),
    onDone(text: string): void {
      setNotice(text)
      onSelect([])
    },
  }
  return (
    <>
      {notice && <Notice tone="idle" text={notice} />}
      {shown.length > 0 && (
        <div className="olg-toolbar olg-bulk">
          <label className="olg-check">
            <input
              type="checkbox"
              aria-label={t('bulk.all')}
              checked={isAll}
              onChange={() => onSelect(isAll ? [] : shown.map(({ id }) => id))}
            />
            <span role="status">
              {selected.length > 0
                ? t('bulk.count', { n: selected.length })
                : t('findings.count', { n: total ?? shown.length })}
            </span>
          </label>
          {offered.map((change) => (
            <Button key={change} size="sm" variant="outline" onClick={() => setDialog({ change, findings: selected })}>
              {t(change)}
            </Button>
          ))}
        </div>
      )}
      {dialog?.change === 'delete' && <DeleteFindings findings={dialog.findings} {...ending} />}
      {dialog && dialog.change !== 'delete' && (
        <ChangeFindings findings={dialog.findings} change={dialog.change} {...ending} />
      )}
    </>
  )
}
