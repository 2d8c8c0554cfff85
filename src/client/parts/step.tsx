import type { ReactNode } from 'react'
import { Time } from './layout.tsx'
import { Mark, type Tone } from './marks.tsx'

/** An entry of a task's timeline or of a finding's history. */
export function Step({
  at,
  tone,
  title,
  note,
}: {
  at: number | string | undefined
  tone?: Tone
  title: ReactNode
  note?: ReactNode
}): ReactNode {
  return (
    <li className="olg-step">
      {tone ? <Mark tone={tone} /> : <span className="olg-dot" />}
      <div className="olg-row-main">
        <p>{title}</p>
        {note && <p className="olg-muted">{note}</p>}
      </div>
      {at !== undefined && <Time at={at} />}
    </li>
  )
}
