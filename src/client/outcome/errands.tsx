// What the tabs ask of the conversation. Each is mounted in the dock only until it is done.
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { useQuery } from '../data/hooks.ts'
import { focusComposer, updateView } from '../data/view-state.ts'
import { revealCall, type DockProps } from '../host.ts'
import { Notice } from '../parts/states.tsx'
import { t } from '../words/index.ts'

/** What the person has typed already stays. */
export function FillComposer({ host, text }: { host: DockProps; text: string }): ReactNode {
  const { sessionId, input, inputActions } = host
  const typed = input?.draft ?? ''
  useEffect(() => {
    updateView(sessionId, { draft: undefined })
    if (!typed.includes(text)) inputActions?.setDraft([typed.trimEnd(), text].filter(Boolean).join('\n\n'))
    focusComposer()
  }, [sessionId, inputActions, typed, text])
  return null
}

const SETTLE_MS = 300
const MOST_PAGES = 20
const NOTICE_MS = 6_000

interface CallProps {
  host: DockProps
  seq: number
  loadEarlier(): Promise<void>
}

/** A long conversation is loaded from its end, so this goes back a page at a time. */
export function GoToCall({ host: { sessionId, useSession }, seq, loadEarlier }: CallProps): ReactNode {
  const { reply: callId, loading } = useQuery('callAt', { seq })
  const hasMore = useSession((session) => session.hasMore === true)
  const [pages, setPages] = useState(0)
  const [isMissing, setMissing] = useState(false)
  const load = useRef(loadEarlier)
  useEffect(() => {
    if (loading) return undefined
    const end = (): void => updateView(sessionId, { callSeq: undefined })
    const turnBack = (): void => setPages(pages + 1)
    function seek(): void {
      if (callId && revealCall(callId)) end()
      else if (callId && hasMore && pages < MOST_PAGES) void load.current().then(turnBack, turnBack)
      else setMissing(true)
    }
    // The conversation scrolls to its end as it opens, so this comes after.
    const timer = isMissing ? setTimeout(end, NOTICE_MS) : setTimeout(seek, SETTLE_MS)
    return () => clearTimeout(timer)
  }, [sessionId, loading, callId, hasMore, pages, isMissing])
  return isMissing && <Notice text={t('call.missing')} />
}
