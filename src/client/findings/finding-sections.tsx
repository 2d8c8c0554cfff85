import type { ReactNode } from 'react'
import type { EvidenceView, FindingDetail } from '../../service/findings/index.ts'
import { Section, Time } from '../parts/layout.tsx'
import { Mark, Status } from '../parts/marks.tsx'
import { Step } from '../parts/step.tsx'
import { isWord, t, worded } from '../words/index.ts'
import { APPLICABILITY_TONES, FindingLink } from './standing.tsx'

interface Props {
  finding: FindingDetail
}

/** A value that a later version or an import brought is shown as it is stored. */
function wordFor(group: string, value: unknown): string {
  const key = `${group}.${String(value)}`
  return isWord(key) ? t(key) : String(value).replaceAll('_', ' ')
}

export function Applicability({ finding: { applicability, reasons, scope } }: Props): ReactNode {
  const context = Object.entries(scope.context)
  return (
    <Section
      title={t('applies')}
      aside={<Status tone={APPLICABILITY_TONES[applicability]}>{t(`applies.${applicability}`)}</Status>}
    >
      {reasons.length === 0 ? (
        <p className="olg-muted">{t('applies.everywhere')}</p>
      ) : (
        <ul className="olg-reasons">
          {reasons.map((reason, index) => (
            <li key={index}>
              <Mark tone={APPLICABILITY_TONES[reason.applicability]} label={t(`applies.${reason.applicability}`)} />
              {worded(reason.text, reason.textData)}
            </li>
          ))}
        </ul>
      )}
      {context.length > 0 && (
        <p className="olg-meta">
          <span>{t('applies.context')}</span>
          {context.map(([key, value]) => (
            <span key={key}>
              {key} {value}
            </span>
          ))}
        </p>
      )}
    </Section>
  )
}

function Source({
  source: {
    sourceKind,
    sourceRef,
    locator,
    excerpt,
    note,
    located,
    problem,
    createdAt,
    excerptData,
    noteData,
    problemData,
  },
}: {
  source: EvidenceView
}): ReactNode {
  const lines = locator && /^[\d-]+$/.test(locator) ? `:${locator}` : ''
  return (
    <li className="olg-row">
      <div className="olg-row-main">
        <p>
          <span className="olg-muted">{wordFor('source', sourceKind)}</span>{' '}
          <code>
            {sourceRef}
            {lines}
          </code>
        </p>
        {excerpt && <pre className="olg-code">{worded(excerpt, excerptData)}</pre>}
        {note && <p className="olg-muted olg-text">{worded(note, noteData)}</p>}
        {!located && (
          <p className="olg-line olg-standing">
            <Status tone="doubt">{t('evidence.unlocated')}</Status>
            <span className="olg-muted">{worded(problem, problemData)}</span>
          </p>
        )}
      </div>
      <Time at={createdAt} />
    </li>
  )
}

export function Evidence({ finding: { evidence } }: Props): ReactNode {
  return (['supports', 'contradicts', 'context'] as const).map((bearing) => {
    const sources = evidence.filter(({ relation }) => relation === bearing)
    return (
      (bearing !== 'context' || sources.length > 0) && (
        <Section key={bearing} title={t(`evidence.${bearing}`)}>
          {sources.length === 0 ? (
            <p className="olg-muted">{t('evidence.none')}</p>
          ) : (
            <ul className="olg-rows">
              {sources.map((source) => (
                <Source key={source.id} source={source} />
              ))}
            </ul>
          )}
        </Section>
      )
    )
  })
}

export function Relations({ finding: { relations } }: Props): ReactNode {
  return (
    relations.length > 0 && (
      <Section title={t('relations')}>
        <ul className="olg-rows">
          {relations.map(({ id, statement, direction, relation, reason, reasonData }, index) => (
            <FindingLink
              key={index}
              id={id}
              statement={statement}
              label={t(`${direction}.${relation}`)}
              note={worded(reason, reasonData)}
            />
          ))}
        </ul>
      </Section>
    )
  )
}

export function Documents({ finding: { links } }: Props): ReactNode {
  const documents = links.filter(({ promotionState }) => promotionState === 'not_applicable')
  return (
    documents.length > 0 && (
      <Section title={t('documents')}>
        <p className="olg-line">
          {documents.map(({ id, docPath, anchor }) => (
            <code key={id}>
              {docPath}
              {anchor && `#${anchor}`}
            </code>
          ))}
        </p>
      </Section>
    )
  )
}

export function History({ finding: { history } }: Props): ReactNode {
  return (
    <Section title={t('history')}>
      <ol className="olg-steps">
        {history.map(({ id, createdAt, eventType, actorType, before, after, reason, reasonData }) => {
          const moved =
            before?.epistemicState && after?.epistemicState && before.epistemicState !== after.epistemicState
          const facts = [
            t(`actor.${actorType}`),
            moved && `${wordFor('state', before.epistemicState)} → ${wordFor('state', after.epistemicState)}`,
            worded(reason, reasonData),
          ]
          return (
            <Step
              key={id}
              at={createdAt}
              title={wordFor('event', eventType)}
              note={facts.filter(Boolean).join(' · ')}
            />
          )
        })}
      </ol>
    </Section>
  )
}
