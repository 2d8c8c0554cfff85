// The findings that a task, or one turn of it, recalled or recorded.
import { useEffect, type ReactNode } from 'react'
import type { FindingIds } from '../../service/web/task-page.ts'
import { useQuery, useSessionId } from '../data/hooks.ts'
import { showFinding, updateView, useView } from '../data/view-state.ts'
import type { TurnProps } from '../host.ts'
import { Section, Shortened } from '../parts/layout.tsx'
import { Prose } from '../parts/marks.tsx'
import { language, t, worded } from '../words/index.ts'
import { FindingLink } from './standing.tsx'

interface Mention {
  id: string
  how: keyof FindingIds
  statement: string
}

/** What was recorded, then what was recalled. A finding that was deleted is left out. */
function useMentions({ recorded, recalled }: FindingIds): Mention[] {
  const ids = [...new Set([...recorded, ...recalled])]
  const { reply = [] } = useQuery('findingsById', { ids })
  return reply.map(({ id, statement, statementData }) => ({
    id,
    how: recorded.includes(id) ? 'recorded' : 'recalled',
    statement: worded(statement, statementData),
  }))
}

/** Asks once for all the turns of the conversation, whenever `version` changes. */
export function FollowTurnFindings({ version }: { version: string }): ReactNode {
  const sessionId = useSessionId()
  const { reply } = useQuery('turnFindings', {}, version)
  useEffect(() => reply && updateView(sessionId, { turnFindings: reply }), [sessionId, reply])
  return null
}

function TurnMentions({ findings }: { findings: FindingIds }): ReactNode {
  const sessionId = useSessionId()
  const rows = useMentions(findings).map(({ id, how, statement }) => (
    <li key={id}>
      <button type="button" className="olg-row" title={statement} onClick={() => showFinding(sessionId, id)}>
        <span className="olg-tag">{t(`mention.${how}`)}</span>{' '}
        <span className="olg-clip">
          <Prose text={statement} />
        </span>
      </button>
    </li>
  ))
  return (
    rows.length > 0 && (
      <section className="olg olg-mentions" lang={language.get()} aria-label={t('findings.ofTurn')}>
        <Shortened most={3} rows={rows} />
      </section>
    )
  )
}

/** In the conversation, below a turn's answer. */
export function TurnFindings({ turn }: TurnProps): ReactNode {
  const findings = useView().turnFindings?.[turn]
  return findings && <TurnMentions findings={findings} />
}

/** In the task's page. */
export function TaskFindings({ findings }: { findings: FindingIds }): ReactNode {
  const mentions = useMentions(findings)
  return (
    mentions.length > 0 && (
      <Section title={t('tab.findings')}>
        <ul className="olg-rows">
          {mentions.map(({ id, how, statement }) => (
            <FindingLink key={id} id={id} label={t(`findings.${how}`)} statement={statement} />
          ))}
        </ul>
      </Section>
    )
  )
}
