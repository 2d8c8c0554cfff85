import type { ReactNode } from 'react'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { TaskStory } from '../../service/tasks/views.ts'
import type { Card, CommandReply, PastVerdict } from '../../service/web/cards.ts'
import { useSessionId } from '../data/hooks.ts'
import { showTask } from '../data/view-state.ts'
import { FindingLink, Standing } from '../findings/standing.tsx'
import { DispositionTag, STATUS_TONES, Verdict, VERDICTS } from '../outcome/verdict.tsx'
import { Time } from '../parts/layout.tsx'
import { Prose, Status } from '../parts/marks.tsx'
import { explain, explainBriefly, shortId, t, worded } from '../words/index.ts'
import { DoctorCard } from './doctor-card.tsx'
import { HelpCard } from './help-card.tsx'
import { ReportCard } from './report-card.tsx'

/** These verbs are about what a task demands, and the others about its verdict. */
const ON_CRITERIA = new Set(['check', 'new'])

function Criteria({ story: { view, criterionNames } }: { story: TaskStory }): ReactNode {
  if (view.criteria.length === 0) return <p className="olg-muted">{t('criteria.none')}</p>
  return (
    <ul className="olg-rows">
      {view.criteria.map(({ id, status }, index) => (
        <li key={id} className="olg-row">
          <Status tone={STATUS_TONES[status]}>{t(`status.${status}`)}</Status>
          <span className="olg-row-main">{criterionNames[index] && explain(criterionNames[index])}</span>
        </li>
      ))}
    </ul>
  )
}

function VerdictLine({ contractId, status, disposition }: PastVerdict): ReactNode {
  const sessionId = useSessionId()
  return (
    <div className="olg-line olg-card-verdict">
      <Verdict status={status} />
      <DispositionTag status={disposition} />
      <button type="button" className="olg-link" onClick={() => showTask(sessionId, contractId)}>
        {t('task.open')}
      </button>
    </div>
  )
}

const Sentences = ({ reasons }: { reasons: Reason[] }): ReactNode =>
  reasons.map((reason, index) => (
    <p key={index}>
      <Prose text={explain(reason)} />
    </p>
  ))

function TaskVerdict({ story: { view, review } }: { story: TaskStory }): ReactNode {
  const remarks = [...review.reasons, ...(review.caveat ? [review.caveat] : []), ...review.notes.map((n) => n.reason)]
  return (
    <>
      <VerdictLine {...view} />
      <Sentences reasons={remarks} />
    </>
  )
}

function TaskLine({ story: { view, review, request } }: { story: TaskStory }): ReactNode {
  const sessionId = useSessionId()
  return (
    <li>
      <button type="button" className="olg-row" onClick={() => showTask(sessionId, view.contractId)}>
        <Verdict status={view.status} />
        <span className="olg-row-main">
          <span className="olg-clip">
            <Prose text={request ?? (review.reasons[0] ? explainBriefly(review.reasons[0]) : '')} />
          </span>
          <span className="olg-meta">
            <span>{shortId(view.contractId)}</span>
            <Time at={view.createdAt} />
          </span>
        </span>
        <DispositionTag status={view.disposition} />
      </button>
    </li>
  )
}

function Rows({ isUpdated, children }: { isUpdated?: boolean; children: ReactNode[] }): ReactNode {
  if (children.length > 0) return <ul className="olg-rows">{children}</ul>
  return <p className="olg-muted">{t(isUpdated ? 'command.gone' : 'noMatch')}</p>
}

export function CardBody({ verb = '', card, isUpdated }: CommandReply & { card: Card }): ReactNode {
  switch (card.kind) {
    case 'task':
      return ON_CRITERIA.has(verb) ? <Criteria story={card.story} /> : <TaskVerdict story={card.story} />
    case 'tasks':
      return (
        <Rows isUpdated={isUpdated}>
          {card.stories.map((story) => (
            <TaskLine key={story.view.contractId} story={story} />
          ))}
        </Rows>
      )
    case 'findings':
      return (
        <Rows isUpdated={isUpdated}>
          {card.items.map((finding) => (
            <FindingLink
              key={finding.id}
              id={finding.id}
              statement={worded(finding.statement, finding.statementData)}
              note={<Standing finding={finding} />}
            />
          ))}
        </Rows>
      )
    case 'verdict':
      return <VerdictLine {...card} />
    case 'told':
      return <Sentences reasons={card.lines} />
    case 'help':
      return <HelpCard help={card} />
    case 'doctor':
      return <DoctorCard diagnosis={card.diagnosis} />
    case 'report':
      return <ReportCard report={card.report} />
    case 'gate':
      return <p>{t(`gate.${card.gate}`)}</p>
    case 'backfill': {
      const { added, verdicts, skipped, unreadable } = card.result
      return (
        <>
          <p>{t('backfill.done', { n: added, skipped, unreadable: unreadable.length })}</p>
          <p className="olg-meta">
            {VERDICTS.filter((status) => verdicts[status] > 0).map((status) => (
              <span key={status}>{`${t(`verdict.${status}`)} ${verdicts[status]}`}</span>
            ))}
          </p>
          {verdicts.passed > 0 && <p className="olg-muted">{t('backfill.weak')}</p>}
        </>
      )
    }
  }
}
