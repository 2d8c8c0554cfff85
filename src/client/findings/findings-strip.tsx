import type { ReactNode } from 'react'
import type { TaskPage } from '../../service/web/task-page.ts'
import { useQuery, useSessionId } from '../data/hooks.ts'
import { showFinding, showTask, useKept, useView } from '../data/view-state.ts'
import { Dismiss, Section } from '../parts/layout.tsx'
import { t, worded } from '../words/index.ts'
import { FindingLink } from './standing.tsx'

const IN_STRIP = 3

type Ids = TaskPage['findings']
interface Mention {
  id: string
  label: string
  statement: string
}

const idsIn = ({ recorded, recalled }: Ids): string[] => [...new Set([...recorded, ...recalled])]

/** What a task recorded, then what it recalled. A finding that was deleted is left out. */
function useMentions(findings: Ids): Mention[] {
  const { reply = [] } = useQuery('findingsById', { ids: idsIn(findings) })
  return reply.map(({ id, statement, statementData }) => ({
    id,
    label: t(findings.recorded.includes(id) ? 'findings.recorded' : 'findings.recalled'),
    statement: worded(statement, statementData),
  }))
}

function Chips({ findings, onDismiss }: { findings: Ids; onDismiss(): void }): ReactNode {
  const sessionId = useSessionId()
  const mentions = useMentions(findings)
  return (
    mentions.length > 0 && (
      <section className="olg-strip olg-mentions" aria-label={t('findings.ofTask')}>
        {mentions.slice(0, IN_STRIP).map(({ id, label, statement }) => (
          <button
            key={id}
            type="button"
            className="olg-chip"
            title={statement}
            onClick={() => showFinding(sessionId, id)}
          >
            <span className="olg-muted">{label}</span> {statement}
          </button>
        ))}
        {mentions.length > IN_STRIP && (
          <button type="button" className="olg-link" onClick={() => showTask(sessionId)}>
            {t('moreReasons', { n: mentions.length - IN_STRIP })}
          </button>
        )}
        <Dismiss onClick={onDismiss} />
      </section>
    )
  )
}

/** In the conversation. Once dismissed, it comes back only with another finding. */
export function FindingsStrip({ findings }: { findings: Ids }): ReactNode {
  const { isReviewing } = useView()
  const [dismissed, setDismissed] = useKept<string[]>('dismissedFindings', [])
  const ids = idsIn(findings)
  const hasNews = ids.some((id) => !dismissed.includes(id))
  return hasNews && !isReviewing && <Chips findings={findings} onDismiss={() => setDismissed(ids)} />
}

/** In the task's page. */
export function TaskFindings({ findings }: { findings: Ids }): ReactNode {
  const mentions = useMentions(findings)
  return (
    mentions.length > 0 && (
      <Section title={t('tab.findings')}>
        <ul className="olg-rows">
          {mentions.map((mention) => (
            <FindingLink key={mention.id} {...mention} />
          ))}
        </ul>
      </Section>
    )
  )
}
