import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import type { EpistemicState } from '../../domain/findings/records.ts'
import type { Applicability } from '../../domain/findings/scope.ts'
import { useSessionId } from '../data/hooks.ts'
import { showFinding } from '../data/view-state.ts'
import { APPLICABILITY_TONES, STATE_TONES } from '../findings/standing.tsx'
import type { CommandProps } from '../host.ts'
import { STATUS_TONES, Verdict } from '../outcome/verdict.tsx'
import { Diff } from '../parts/diff.tsx'
import { Time } from '../parts/layout.tsx'
import { Busy, Prose, Status, Tag } from '../parts/marks.tsx'
import { explain, isWord, language, t } from '../words/index.ts'
import { readReply, type Block } from './read-reply.ts'

const APPLICABILITIES = new Map<string, Applicability>([
  ['needs revalidation', 'needs_revalidation'],
  ['does not apply here', 'incompatible'],
  ['applicability unknown', 'unknown'],
])

function standingPart(part: string): ReactNode {
  if (Object.hasOwn(STATE_TONES, part))
    return (
      <Status key={part} tone={STATE_TONES[part as EpistemicState]}>
        {t(`state.${part as EpistemicState}`)}
      </Status>
    )
  const applicability = APPLICABILITIES.get(part)
  if (applicability)
    return (
      <Status key={part} tone={APPLICABILITY_TONES[applicability]}>
        {t(`applies.${applicability}`)}
      </Status>
    )
  const word = [`claim.${part}`, `life.${part}`, part].find(isWord)
  return <Tag key={part}>{word ? t(word) : part}</Tag>
}

/** Columns and JSON need a fixed width. Sentences do not. */
const isTabular = (text: string): boolean => /\S {3,}\S|^[[{]/m.test(text)

function Part({ block }: { block: Block }): ReactNode {
  const sessionId = useSessionId()
  switch (block.kind) {
    case 'diff':
      return <Diff patch={block.text} />
    case 'text':
      return isTabular(block.text) ? (
        <pre className="olg-code">{block.text}</pre>
      ) : (
        <p className="olg-text olg-muted">
          <Prose text={block.text.includes('\n') ? block.text : explain(block.text)} />
        </p>
      )
    case 'verdict':
      return (
        <div className="olg-card-verdict">
          <div className="olg-line">
            <Verdict status={block.status} />
            {block.strength && <Tag>{t(`strength.${block.strength}`)}</Tag>}
          </div>
          {block.reasons.map((reason, index) => (
            <p key={index}>
              <Prose text={explain(reason)} />
            </p>
          ))}
        </div>
      )
    case 'criterion':
      return (
        <div className="olg-row">
          <Status tone={STATUS_TONES[block.status]}>{t(`status.${block.status}`)}</Status>
          <span className="olg-row-main">
            {block.description === 'test-integrity' ? t('criterion.integrity') : block.description}
          </span>
        </div>
      )
    case 'task': {
      const disposition = `disposition.${block.disposition}`
      return (
        <div className="olg-row">
          <Verdict status={block.status} />
          <span className="olg-row-main">
            <span>
              <Prose text={block.about} />
            </span>
            <span className="olg-meta">
              <span>{block.id}</span>
              <span>{block.time}</span>
            </span>
          </span>
          {isWord(disposition) && <Tag>{t(disposition)}</Tag>}
        </div>
      )
    }
    case 'finding':
      return (
        <>
          {block.lead && <p className="olg-muted">{explain(block.lead)}</p>}
          <button type="button" className="olg-row" onClick={() => showFinding(sessionId, block.id)}>
            <span className="olg-row-main">
              <span>
                <Prose text={block.statement} />
              </span>
              <span className="olg-line olg-standing">
                {[...block.standing.slice(1), ...block.standing.slice(0, 1)].map(standingPart)}
                <span className="olg-meta">{block.id}</span>
              </span>
            </span>
          </button>
        </>
      )
  }
}

/** A command's reply as it was then. The strip has the verdict of now. */
export function Card({
  node: { name, time, outcome },
  aside,
}: {
  node: CommandProps['node']
  aside?: ReactNode
}): ReactNode {
  const body = useRef<HTMLDivElement>(null)
  const [size, setSize] = useState<'fits' | 'cut' | 'open'>('fits')
  const text = outcome?.text ?? ''
  useLayoutEffect(
    () => setSize((body.current?.scrollHeight ?? 0) > (body.current?.clientHeight ?? 0) + 1 ? 'cut' : 'fits'),
    [text],
  )
  return (
    <article className="olg olg-card" lang={language.get()} aria-label={`/${name}`}>
      <header>
        <code>/{name}</code>
        {!outcome && <Busy>{t('command.running')}</Busy>}
        {outcome?.kind === 'error' && <Status tone="bad">{t('command.error')}</Status>}
        <Time at={time} />
        {aside}
      </header>
      <div ref={body} className="olg-card-body" data-size={size}>
        {readReply(name ?? '', text).map((block, index) => (
          <Part key={index} block={block} />
        ))}
      </div>
      {size !== 'fits' && (
        <button
          type="button"
          className="olg-link"
          aria-expanded={size === 'open'}
          onClick={() => setSize(size === 'open' ? 'cut' : 'open')}
        >
          {t(size === 'open' ? 'showLess' : 'showAll')}
        </button>
      )}
    </article>
  )
}

export const CommandCard = ({ node }: CommandProps): ReactNode => <Card node={node} />
