// What the tabs ask of the conversation. Each is mounted in the dock only until it is done.
import { useEffect, useState, type ReactNode } from 'react'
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
const NOTICE_MS = 6_000

export function GoToCall({ host: { sessionId, useSession }, seq }: { host: DockProps; seq: number }): ReactNode {
  const callId = useSession(({ nodes }) => nodes?.find((node) => node.seq === seq)?.callId)
  const [isMissing, setMissing] = useState(false)
  useEffect(() => {
    const end = (): void => updateView(sessionId, { callSeq: undefined })
    // The conversation scrolls to its end as it opens, so this comes after.
    const look = (): void => (callId && revealCall(callId) ? end() : setMissing(true))
    const timers = [setTimeout(look, SETTLE_MS), setTimeout(end, NOTICE_MS)]
    return () => timers.forEach(clearTimeout)
  }, [sessionId, callId])
  return isMissing && <Notice text={t('call.missing')} />
}
