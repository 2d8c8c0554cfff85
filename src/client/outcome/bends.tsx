import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useState, type FormEvent, type ReactNode } from 'react'
import type { ShownBend, ShownLine } from '../../service/integrity/shown-bends.ts'
import type { DiffLine } from '../../service/web/file-diff.ts'
import type { TaskPage } from '../../service/web/task-page.ts'
import type { TaskReview } from '../../service/web/task-review.ts'
import { seen, useAction } from '../data/hooks.ts'
import { NumberedDiff } from '../parts/diff.tsx'
import { Field, Refusal } from '../parts/fields.tsx'
import { Mark, Prose } from '../parts/marks.tsx'
import { ActionState } from '../parts/states.tsx'
import { explain, t } from '../words/index.ts'

const signed = (sign: '-' | '+', lines: ShownLine[]): DiffLine[] => lines.map((line) => ({ sign, ...line }))

function Bend({ alike }: { alike: ShownBend[] }): ReactNode {
  const { kind, before, after, omitted } = alike[0] as ShownBend
  return (
    <li className="olg-row olg-marked">
      <Mark tone={kind === 'weakening' ? 'doubt' : 'alert'} />
      <div className="olg-row-main">
        {alike.map(({ key, reason }) => (
          <p key={key}>
            <Prose text={explain(reason)} />
          </p>
        ))}
        <NumberedDiff lines={[...signed('-', before), ...signed('+', after)]} omitted={omitted} />
      </div>
    </li>
  )
}

/** Every one, since a waiver covers every one. Lines that several have in common are shown once. */
function BendList({ bends }: { bends: ShownBend[] }): ReactNode {
  const groups = new Map<string, ShownBend[]>()
  for (const bend of bends) {
    const lines = JSON.stringify([bend.path, bend.before, bend.after])
    groups.set(lines, [...(groups.get(lines) ?? []), bend])
  }
  return (
    <ul className="olg-rows">
      {[...groups].map(([lines, alike]) => (
        <Bend key={lines} alike={alike} />
      ))}
    </ul>
  )
}

interface Props {
  task: TaskPage
  review: TaskReview
}

function Waiver({ task, review, criterionId, count }: Props & { criterionId: string; count: number }): ReactNode {
  const action = useAction()
  // A reason that was begun for some changes must not waive others that have come since.
  const [begunOn, setBegunOn] = useState<string>()

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const reason = String(new FormData(event.currentTarget).get('reason'))
    await action.run('waive', { task: seen(task), criterionId, reason, fingerprint: begunOn ?? review.fingerprint })
    setBegunOn(undefined)
  }

  return (
    <Refusal.Provider value={action.failure}>
      <form
        className="olg-inline-form"
        noValidate
        onInput={() => setBegunOn(begunOn ?? review.fingerprint)}
        onSubmit={(event) => void submit(event)}
      >
        <Field name="reason" label={t('waive.reason')} required />
        <Button variant="outline" type="submit" aria-disabled={action.busy}>
          {t('waive', { n: count })}
        </Button>
      </form>
      <p className="olg-meta">{t('waive.hint')}</p>
      <ActionState action={action} />
    </Refusal.Provider>
  )
}

/** How the task changed what its checks demand, as lines before and after. */
export function Bends({ task, review }: Props): ReactNode {
  const criterionId = task.criteria.find(({ canWaive }) => canWaive)?.id
  return (['weakening', 'expectation', 'suppression'] as const).map((kind) => {
    const bends = review.bends.filter((bend) => bend.kind === kind)
    return (
      bends.length > 0 && (
        <div key={kind} className="olg-group" role="group" aria-label={t(`bends.${kind}`)}>
          <h4>{t(`bends.${kind}`)}</h4>
          <BendList bends={bends} />
          {kind === 'weakening' && criterionId && (
            <Waiver task={task} review={review} criterionId={criterionId} count={bends.length} />
          )}
        </div>
      )
    )
  })
}
