import type { ReactNode } from 'react'
import type { Reason } from '../../domain/reasons/reason.ts'
import { Notice } from '../parts/states.tsx'
import { explain } from '../words/index.ts'

/** What does not work on this host, in one line. */
export function HostGaps({ gaps, dismiss }: { gaps: readonly Reason[]; dismiss: ReactNode }): ReactNode {
  const text = explain({ code: 'host-gaps', params: { first: gaps[0], more: gaps.length - 1 } })
  return (
    <section className="olg-strip" aria-label="DSH">
      <div className="olg-remark">
        <Notice text={text} />
        {dismiss}
      </div>
    </section>
  )
}
