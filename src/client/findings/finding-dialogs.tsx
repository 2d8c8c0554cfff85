import { useState, type ReactNode } from 'react'
import type { ClaimKind } from '../../domain/findings/records.ts'
import type { FindingDetail, Recorded } from '../../service/findings/index.ts'
import type { Answer } from '../data/channel.ts'
import { useAction } from '../data/hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { Field, Select } from '../parts/fields.tsx'
import { t } from '../words/index.ts'
import { CLAIM_KINDS } from './standing.tsx'

export type Change = 'supersede' | 'refute' | 'withdraw' | 'revalidate' | 'restore'

interface Recording {
  onRecorded(recorded: Recorded): void
  onClose(): void
}

type Recordable = Answer<'addFinding'> | undefined

function passedOn(answer: Recordable, onRecorded: Recording['onRecorded']): Recordable {
  if (answer?.reply) onRecorded(answer.reply)
  return answer
}

const FileField = (): ReactNode => <Field name="file" label={t('finding.file')} placeholder="src/server.ts:10-14" />

export function AddFinding({ onRecorded, onClose }: Recording): ReactNode {
  const action = useAction()
  const [claimKind, setClaimKind] = useState<ClaimKind>('observation')

  async function add(field: (name: string) => string): Promise<Recordable> {
    const tags = field('tags')
      .split(/[,，、]/)
      .map((tag) => tag.trim())
      .filter(Boolean)
    const match = `${field('key')}${field('value')}`.trim() === '' ? {} : { [field('key')]: field('value') }
    return passedOn(
      await action.run('addFinding', {
        statement: field('statement'),
        claimKind,
        details: field('details'),
        file: field('file'),
        tags,
        match,
      }),
      onRecorded,
    )
  }

  return (
    <Dialog title={t('finding.add')} confirm={t('add')} action={action} onSubmit={add} onClose={onClose}>
      <Field name="statement" label={t('finding.statement')} rows={2} required />
      <Select
        label={t('claim')}
        value={claimKind}
        options={CLAIM_KINDS}
        nameOf={(each) => t(`claim.${each}`)}
        onChange={setClaimKind}
      />
      <FileField />
      <div className="olg-pair">
        <Field name="key" label={t('finding.condition')} placeholder="branch, os, node, dep.react" />
        <Field name="value" label={t('finding.value')} placeholder="main, linux, >=22" />
      </div>
      <Field name="tags" label={t('finding.tags')} />
      <Field name="details" label={t('finding.details')} rows={2} />
    </Dialog>
  )
}

export function ChangeFinding({
  finding: { id, statement },
  change,
  onRecorded,
  onClose,
}: Recording & { finding: FindingDetail; change: Change }): ReactNode {
  const action = useAction()

  async function submit(field: (name: string) => string): Promise<Recordable | Answer<'changeFinding'>> {
    const grounds = { id, reason: field('reason'), file: field('file') }
    if (change !== 'supersede') return action.run('changeFinding', { ...grounds, action: change })
    return passedOn(await action.run('supersedeFinding', { ...grounds, statement: field('statement') }), onRecorded)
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
      {change === 'supersede' ? (
        <Field name="statement" label={t('finding.correction')} rows={3} defaultValue={statement} required />
      ) : (
        <p className="olg-quote">{statement}</p>
      )}
      <Field name="reason" label={t('reason')} rows={2} required={change !== 'revalidate' && change !== 'restore'} />
      {change !== 'withdraw' && change !== 'restore' && <FileField />}
    </Dialog>
  )
}
