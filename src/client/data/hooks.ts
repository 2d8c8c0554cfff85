import { createContext, useContext, useEffect, useRef, useState } from 'react'
import type { Checking, Endpoint, Replies, Request, Seen, SessionState } from '../../service/web/protocol.ts'
import { useCell } from './cell.ts'
import { ask, type Answer, type Trouble } from './channel.ts'
import { pollerOf, type Polled } from './poller.ts'

export const SessionContext = createContext('')
export const useSessionId = (): string => useContext(SessionContext)

type Fields<Name extends Endpoint> = Omit<Request<Name>, 'sessionId'>

export const seen = ({ contractId, revision, dispositionRevision }: Seen): Seen => ({
  contractId,
  revision,
  dispositionRevision,
})

export const checkingOf = ({ checking }: SessionState, { contractId }: Seen): Checking | undefined =>
  checking?.contractId === contractId ? checking : undefined

export function usePolled(): Polled {
  const poller = pollerOf(useSessionId())
  useEffect(() => poller.use(), [poller])
  return useCell(poller.polled)
}

interface Query<Reply> {
  /** While `loading`, still that of the previous request. */
  reply?: Reply
  failure?: Trouble
  loading: boolean
  reload(): void
}

/** Asks when the request changes, and again, unnoticed, when `version` does. Only one request is ever under way. */
export function useQuery<Name extends Endpoint>(
  endpoint: Name,
  fields: Fields<Name>,
  version?: unknown,
): Query<Replies[Name]> {
  const request = JSON.stringify({ ...fields, sessionId: useSessionId() })
  const [reloads, setReloads] = useState(0)
  const [last, setLast] = useState<{ key: string; version: unknown; answer: Answer<Name> }>()
  const key = `${reloads} ${request}`
  const loading = last?.key !== key
  const due = loading || last.version !== version
  const newestVersion = useRef(version)
  useEffect(() => {
    newestVersion.current = version
  })

  useEffect(() => {
    if (!due) return undefined
    const stop = new AbortController()
    const asked = newestVersion.current
    void ask(endpoint, JSON.parse(request) as Request<Name>, stop.signal).then(
      (answer) => stop.signal.aborted || setLast({ key, version: asked, answer }),
    )
    return () => stop.abort()
  }, [endpoint, request, key, due, last])

  return {
    reply: last?.answer.reply,
    failure: loading ? undefined : last.answer.failure,
    loading,
    reload: () => setReloads((count) => count + 1),
  }
}

export interface Action {
  /** Resolves once the page shows the effect, or the state that was in the way. Undefined if it was not made. */
  run<Name extends Endpoint>(endpoint: Name, fields: Fields<Name>): Promise<Answer<Name> | undefined>
  busy: boolean
  /** For an agent's command or a check to end. */
  waiting: boolean
  failure?: Trouble
  /** Forgets the failure, and gives up waiting. */
  clear(): void
}

const ASK_AGAIN_MS = 500
const IDLE = { busy: false, waiting: false }

export function useAction(): Action {
  const sessionId = useSessionId()
  const current = useRef<{ givenUp: boolean }>()
  const [status, setStatus] = useState<Pick<Action, 'busy' | 'waiting' | 'failure'>>(IDLE)
  // Nothing is done later on behalf of a button that is no longer there.
  useEffect(() => () => void Object.assign(current.current ?? {}, { givenUp: true }), [])

  async function run<Name extends Endpoint>(endpoint: Name, fields: Fields<Name>): Promise<Answer<Name> | undefined> {
    if (current.current) return undefined
    const attempt = (current.current = { givenUp: false })
    const request = { ...fields, sessionId } as Request<Name>
    setStatus({ busy: true, waiting: false })
    let answer: Answer<Name> | undefined = await ask(endpoint, request)
    while (answer?.failure?.waits) {
      setStatus({ busy: true, waiting: !attempt.givenUp })
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS))
      answer = attempt.givenUp ? undefined : await ask(endpoint, request)
    }
    await pollerOf(sessionId).refresh()
    current.current = undefined
    setStatus({ ...IDLE, failure: answer?.failure })
    return answer
  }

  function clear(): void {
    if (current.current) current.current.givenUp = true
    setStatus({ busy: current.current !== undefined, waiting: false })
  }
  return { ...status, run, clear }
}

/** Turns back from a page of a list that has lost its last item. */
export function useLastPage<Start>(starts: Start[], isEmpty: boolean, turnTo: (starts: Start[]) => void): void {
  useEffect(() => {
    if (isEmpty && starts.length > 0) turnTo(starts.slice(0, -1))
  })
}

const TYPING_PAUSE_MS = 200

export function useSettled(typed: string): string {
  const [settled, setSettled] = useState(typed)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return settled
}

const RECHECK_MS = 5_000

/** A `version` for what depends on the ledger and the workspace. The poll follows only the workspace of the session's own live task. */
export function useVersion({ ledgerVersion, task }: SessionState, readsWorkspace: boolean): string {
  const [ticks, setTicks] = useState(0)
  const unfollowed = readsWorkspace && !task?.live
  useEffect(() => {
    const timer = unfollowed
      ? setInterval(() => document.hidden || setTicks((count) => count + 1), RECHECK_MS)
      : undefined
    return () => clearInterval(timer)
  }, [unfollowed])
  return `${ledgerVersion} ${task?.fingerprint} ${ticks}`
}
