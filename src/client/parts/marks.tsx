import { StateDot } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'

/** Each tone has a shape of its own, so that none depends on colour. */
const SHAPES = {
  good: 'M5.2 8.2 7.2 10.2 10.9 6',
  bad: 'M5.7 5.7 10.3 10.3M10.3 5.7 5.7 10.3',
  doubt: 'M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.35-.9.6-.9 1.1M8 11.3v.01',
  stale: 'M8 4.7V8l2.2 1.5',
  alert: 'M8 4.8v3.7M8 11.1v.01',
  idle: 'M5.5 8h5',
}
export type Tone = keyof typeof SHAPES

export function Mark({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  return (
    <svg
      className="olg-mark"
      data-tone={tone}
      viewBox="0 0 16 16"
      role={label ? 'img' : undefined}
      aria-label={label}
      aria-hidden={!label}
    >
      <circle cx="8" cy="8" r="6.75" />
      <path d={SHAPES[tone]} />
    </svg>
  )
}

export const Status = ({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode => (
  <span className="olg-status">
    <Mark tone={tone} />
    {children}
  </span>
)

export const Busy = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="olg-status">
    <StateDot state="ongoing" />
    {children}
  </span>
)

export const Tag = ({ children }: { children: ReactNode }): ReactNode => <span className="olg-tag">{children}</span>

/** Sets `quoted` parts as code. Nothing else in the text has any meaning. */
export const Prose = ({ text }: { text: string }): ReactNode =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? part : <code key={index}>{part}</code>))
