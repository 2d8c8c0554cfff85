import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { Reason, ReasonCode } from '../../domain/reasons/reason.ts'
import type { Review } from '../../domain/review.ts'
import type { Checking } from '../../service/web/protocol.ts'
import type { CriterionRow, TaskPage } from '../../service/web/task-page.ts'
import type { TaskReview } from '../../service/web/task-review.ts'
import { seen, useAction } from '../data/hooks.ts'
import { Folded, Output, Section } from '../parts/layout.tsx'
import { Busy, Mark, Prose, type Tone } from '../parts/marks.tsx'
import { ActionState } from '../parts/states.tsx'
import { explain, t } from '../words/index.ts'
import { Bends } from './bends.tsx'
import { Failures } from './failures.tsx'

type Note = Review['notes'][number]

/** These only sum up what the page shows in full. */
const SUMMARIES = new Set<ReasonCode>(['expectations-followed-source', 'suppressions-unchecked'])

const isSame = (a: Reason | undefined, b: Reason | undefined): boolean => JSON.stringify(a) === JSON.stringify(b)

/** The criterion whose reason this is, where the page lists each weakening or failing test that it names. */
export const listedBelow = ({ criteria }: TaskPage, reason: Reason | undefined): CriterionRow | undefined =>
  criteria.find(({ canWaive, failingTests, why }) => (canWaive || failingTests > 0) && isSame(why, reason))

function Remarks({ items }: { items: { text: string; tone: Tone }[] }): ReactNode {
  return (
    items.length > 0 && (
      <ul className="olg-reasons">
        {items.map(({ text, tone }, index) => (
          <li key={index}>
            <Mark tone={tone} />
            <span>
              <Prose text={text} />
            </span>
          </li>
        ))}
      </ul>
    )
  )
}

function remarksOf(task: TaskPage): string[] {
  const { reasons, notes, rerunOffer, failures } = task.review
  const isShownInFull = (note: Note): boolean =>
    (task.live && SUMMARIES.has(note.reason.code)) || (note.code === 'old-failures' && failures.length > 0)
  const further = reasons.slice(1).filter(({ code }) => task.status !== 'passed' || code === 'warning')
  return [
    ...(rerunOffer && task.canRun ? [explain(rerunOffer)] : []),
    ...further.filter((reason) => !listedBelow(task, reason)).map(explain),
    ...notes.filter((note) => !note.isFromRerun && !isShownInFull(note)).map(({ reason }) => explain(reason)),
    ...task.removedCriteria.map((name) => t('criterion.wasRemoved', { name: explain(name) })),
  ]
}

/** All that could speak against accepting, beyond the verdict's own sentence. */
export function Attention({ task, review }: { task: TaskPage; review: TaskReview | undefined }): ReactNode {
  const remarks = remarksOf(task)
  const outputs = task.criteria.filter(({ id }) => review?.outputs[id])
  if (remarks.length + task.review.failures.length + outputs.length + (review?.bends.length ?? 0) === 0) return null
  return (
    <Section title={t('attention')}>
      <Failures task={task} review={review} />
      <Remarks items={remarks.map((text) => ({ text, tone: 'alert' }))} />
      {outputs.map(({ id, name }) => (
        <Folded key={id} open title={t('output.of', { name: explain(name) })}>
          <Output text={review?.outputs[id] ?? ''} />
        </Folded>
      ))}
      {review && <Bends task={task} review={review} />}
    </Section>
  )
}

const TONES: Record<string, Tone> = { 'fails-without-change': 'good', 'rerun-unavailable': 'doubt' }

interface RerunsProps {
  task: TaskPage
  review: TaskReview | undefined
  checking: Checking | undefined
}

export function Reruns({ task, review, checking }: RerunsProps): ReactNode {
  const action = useAction()
  const notes = task.review.notes.filter(({ isFromRerun }) => isFromRerun)
  const { deep = false, running = false } = checking ?? {}
  const isDeep = deep && running
  if (notes.length === 0 && !review?.isDeeplyTested && !task.canRunDeep && !isDeep) return null

  const items = notes.map(({ code, reason }) => ({ text: explain(reason), tone: TONES[code] ?? 'alert' }))
  if (review?.isDeeplyTested) items.push({ text: t('deep.clean'), tone: 'good' })
  const start = (): void => void action.run('runChecks', { task: seen(task), deep: true })
  const button = task.canRunDeep && !running && !review?.isDeeplyTested && (
    <Button size="sm" variant="outline" title={t('deep.hint')} aria-disabled={action.busy} onClick={start}>
      {t('deep')}
    </Button>
  )
  return (
    <Section
      title={t(items.length > 0 ? 'reruns' : 'reruns.none')}
      aside={isDeep ? <Busy>{t('checking')}</Busy> : button}
    >
      <Remarks items={items} />
      {items.length === 0 && <p className="olg-muted">{t('deep.hint')}</p>}
      <ActionState action={action} />
    </Section>
  )
}
