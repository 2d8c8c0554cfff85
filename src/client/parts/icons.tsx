// Drawn here, because hosts name their icons differently.
import type { ReactNode } from 'react'

const STROKES = {
  back: 'M10 3 5 8l5 5',
  close: 'm3.5 3.5 9 9m0-9-9 9',
  download: 'M8 2v8M4.5 6.5 8 10l3.5-3.5M2.5 13.5h11',
  plus: 'M8 2.5v11M2.5 8h11',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3L14 14',
  trash: 'M2.5 4h11M6 4V2h4v2M4 4l.5 10h7L12 4M6.7 7v4m2.6-4v4',
}

export function Icon({ name, size = 14 }: { name: keyof typeof STROKES; size?: number }): ReactNode {
  return (
    <svg width={size} height={size} viewBox="0 0 16 16" fill="none" aria-hidden="true">
      <path d={STROKES[name]} stroke="currentColor" strokeWidth={1.4} strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  )
}
