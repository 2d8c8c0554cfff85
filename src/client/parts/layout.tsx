import { Button } from '@deepseek-ai/dsh-client-ui-primitives'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { SessionState } from '../../service/web/protocol.ts'
import { usePolled, useSessionId } from '../data/hooks.ts'
import { pollerOf } from '../data/poller.ts'
import { dateText, language, t, timeText } from '../words/index.ts'
import { Icon } from './icons.tsx'
import { Unloaded } from './states.tsx'

/** A tab with a scroller of its own. When `place` changes it starts at the top, where the keyboard goes too. */
export function Tab({
  label,
  place,
  children,
}: {
  label: string
  place: string | undefined
  children(state: SessionState): ReactNode
}): ReactNode {
  const sessionId = useSessionId()
  const { state, failure } = usePolled()
  const root = useRef<HTMLElement>(null)
  const shown = useRef(place)
  useEffect(() => {
    if (shown.current === place) return
    shown.current = place
    root.current?.scrollTo({ top: 0 })
    root.current?.focus({ preventScroll: true })
  }, [place])

  // What is on the page stays mounted through an outage, so that a half-filled form survives it.
  return (
    <section
      ref={root}
      className="olg olg-tab"
      lang={language.get()}
      aria-label={label}
      tabIndex={-1}
      data-conversation-composer-overlay=""
    >
      {(failure || !state) && (
        <div className="olg-page">
          <Unloaded failure={failure} retry={() => void pollerOf(sessionId).refresh()} />
        </div>
      )}
      {state && (
        <div className="olg-page" hidden={failure !== undefined}>
          {children(state)}
        </div>
      )}
    </section>
  )
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string
  aside?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="olg-section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  )
}

export const Dismiss = ({ onClick }: { onClick(): void }): ReactNode => (
  <Button className="olg-icon" size="sm" aria-label={t('dismiss')} icon={<Icon name="close" />} onClick={onClick} />
)

export function Folded({ title, open, children }: { title: string; open?: boolean; children: ReactNode }): ReactNode {
  return (
    <details className="olg-fold" open={open}>
      <summary>{title}</summary>
      {children}
    </details>
  )
}

/** A program's own words. */
export const Output = ({ text }: { text: string }): ReactNode => (
  <pre className="olg-code olg-output" tabIndex={0}>
    {text}
  </pre>
)

/** A list whose later rows are one click away. */
export function Shortened({ rows, most }: { rows: ReactNode[]; most: number }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const isCut = !isOpen && rows.length > most + 1
  return (
    <ul className="olg-rows">
      {isCut ? rows.slice(0, most) : rows}
      {isCut && (
        <li>
          <button type="button" className="olg-row olg-muted" onClick={() => setOpen(true)}>
            {t('showMore', { n: rows.length - most })}
          </button>
        </li>
      )}
    </ul>
  )
}

export function Back({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <Button className="olg-back" size="sm" icon={<Icon name="back" />} onClick={onClick}>
      {label}
    </Button>
  )
}

export const Time = ({ at }: { at: number | string }): ReactNode => (
  <time title={dateText(at, { dateStyle: 'medium', timeStyle: 'medium' })}>{timeText(at)}</time>
)

interface Paging<Start> {
  /** Where each page after the first began, up to the one shown. */
  starts: Start[]
  next: Start | null
  pages?: number
  loading: boolean
  onChange(starts: Start[]): void
}

export function Pager<Start>({ starts, next, pages, loading, onChange }: Paging<Start>): ReactNode {
  if (starts.length === 0 && next === null) return null
  const n = starts.length + 1
  const step = (label: string, to: Start[] | undefined): ReactNode => (
    <Button variant="outline" size="sm" aria-disabled={!to} onClick={() => to && !loading && onChange(to)}>
      {label}
    </Button>
  )
  return (
    <div className="olg-pager">
      {step(t('previous'), starts.length > 0 ? starts.slice(0, -1) : undefined)}
      <span aria-live="polite">{pages ? t('pageOf', { n, pages }) : t('page', { n })}</span>
      {step(t('next'), next === null ? undefined : [...starts, next])}
    </div>
  )
}
