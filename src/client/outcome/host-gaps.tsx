import { useState, type ReactNode } from 'react'
import type { Reason } from '../../domain/reasons/reason.ts'
import { Dismiss } from '../parts/layout.tsx'
import { Notice } from '../parts/states.tsx'
import { explain } from '../words/index.ts'

/** What does not work on this host, in one line. */
export function HostGaps({ gaps }: { gaps: readonly Reason[] }): ReactNode {
  const [dismissed, setDismissed] = useState(false)
  return (
    !dismissed && (
      <section className="olg-strip" aria-label="DSH">
        <Notice
          text={explain({ code: 'host-gaps', params: { first: gaps[0], more: gaps.length - 1 } })}
          aside={<Dismiss onClick={() => setDismissed(true)} />}
        />
      </section>
    )
  )
}
