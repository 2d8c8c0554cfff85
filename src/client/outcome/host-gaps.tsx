import type { ReactNode } from 'react'
import { ENGLISH } from '../../domain/reasons/en/index.ts'
import { type Reason, say } from '../../domain/reasons/reason.ts'
import { CHINESE } from '../../domain/reasons/zh/index.ts'
import { Notice } from '../parts/states.tsx'
import { language } from '../words/index.ts'

/** What does not work on this host, in one line. */
export function HostGaps({ gaps, dismiss }: { gaps: readonly Reason[]; dismiss: ReactNode }): ReactNode {
  const catalogue = language.get() === 'zh' ? CHINESE : ENGLISH
  const text = say({ code: 'host-gaps', params: { first: gaps[0], more: gaps.length - 1 } }, catalogue, 'page')
  return (
    <section className="olg-strip" aria-label="DSH">
      <div className="olg-remark">
        <Notice text={text} />
        {dismiss}
      </div>
    </section>
  )
}
