import { useState, type ReactNode } from 'react'
import type { ClaimKind } from '../../domain/findings/records.ts'
import type { FindingDetail, Recorded } from '../../service/findings/index.ts'
import type { Answer } from '../data/channel.ts'
import { useAction, useQuery, useSettled } from '../data/hooks.ts'
import { Dialog } from '../parts/dialog.tsx'
import { Field, Select, Tick } from '../parts/fields.tsx'
import { t, worded } from '../words/index.ts'
import { CLAIM_KINDS } from './standing.tsx'

export type Change = 'supersede' | 'uphold' | 'refute' | 'demote' | 'withdraw' | 'revalidate' | 'restore'

interface Recording {
  onRecorded(recorded: Recorded): void
  onClose(): void
}

type Recordable = Answer<'addFinding'> | undefined

function passedOn(answer: Recordable, onRecorded: Recording['onRecorded']): Recordable {
  if (answer?.reply) onRecorded(answer.reply)
  return answer
}

const tagsIn = (typed: string): string[] =>
  typed
    .split(/[,，、]/)
    .map((tag) => tag.trim())
    .filter(Boolean)

const FileField = (): ReactNode => <Field name="file" label={t('finding.file')} placeholder="src/server.ts:10-14" />

export function AddFinding({ onRecorded, onClose }: Recording): ReactNode {
  const action = useAction()
  const [claimKind, setClaimKind] = useState<ClaimKind>('observation')

  async function add(field: (name: string) => string): Promise<Recordable> {
    const tags = tagsIn(field('tags'))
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

type OnFinding = Recording & { finding: FindingDetail }

/** What of the old finding still fits the correction is offered again, as that is typed. */
function Supersede({ finding: { id, statement, statementData }, onRecorded, onClose }: OnFinding): ReactNode {
  const action = useAction()
  const [typed, setTyped] = useState(worded(statement, statementData))
  const { reply: inherited } = useQuery('inheritance', { id, statement: useSettled(typed) })
  const { details, evidence = [] } = inherited ?? {}

  async function submit(field: (name: string) => string): Promise<Recordable> {
    const answer = await action.run('supersedeFinding', {
      id,
      statement: field('statement'),
      reason: field('reason'),
      file: field('file'),
      details: field('details') ? (details ?? '') : '',
      keep: evidence.map((source) => source.id).filter(field),
    })
    return passedOn(answer, onRecorded)
  }

  return (
    <Dialog
      title={t('supersede')}
      hint={t('supersede.hint')}
      confirm={t('supersede')}
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <div onInput={({ target }) => setTyped((target as HTMLTextAreaElement).value)}>
        <Field name="statement" label={t('finding.correction')} rows={3} defaultValue={typed} required />
      </div>
      <Field name="reason" label={t('reason')} rows={2} required />
      <FileField />
      {details && (
        <Tick ticked name="details" label={<span className="olg-clip">{t('supersede.details', { details })}</span>} />
      )}
      {evidence.map(({ id: name, sourceRef, locator }) => (
        <Tick
          key={name}
          name={name}
          label={t('supersede.source', { source: [sourceRef, locator].filter(Boolean).join(':') })}
        />
      ))}
    </Dialog>
  )
}

const WITH_REASON = new Set<Change>(['uphold', 'refute', 'withdraw'])
const WITH_LINES = new Set<Change>(['uphold', 'refute', 'revalidate'])

export function ChangeFinding({ change, ...props }: OnFinding & { change: Change }): ReactNode {
  const action = useAction()
  if (change === 'supersede') return <Supersede {...props} />
  const { id, statement, statementData } = props.finding
  return (
    <Dialog
      title={t(change)}
      hint={t(`${change}.hint`)}
      confirm={t(change)}
      action={action}
      onSubmit={(field) =>
        action.run('changeFinding', { id, action: change, reason: field('reason'), file: field('file') })
      }
      onClose={props.onClose}
    >
      <p className="olg-quote">{worded(statement, statementData)}</p>
      <Field name="reason" label={t('reason')} rows={2} required={WITH_REASON.has(change)} />
      {WITH_LINES.has(change) && <FileField />}
    </Dialog>
  )
}
