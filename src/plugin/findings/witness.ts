import type { Observation } from '../../domain/observation.ts'
import type { Witness, Witnessed } from '../../service/findings/caller.ts'
import { eventsOf, isFromPerson, textOf } from '../host/messages.ts'
import { observe } from '../host/observe.ts'
import type { Message, Session } from '../host/shapes.ts'

const UNFINISHED = /^started background job |^\[(?:timed out after|killed by signal)/m

function* personMessagesOf(session: Session): Iterable<Witnessed> {
  for (const { type, data, seq, time } of eventsOf(session).toReversed()) {
    if (type === 'user/message' && isFromPerson(session.header, data as Message))
      yield { sessionId: session.header.id, seq, time, text: textOf(data as Message) }
  }
}

const isFinishedRun = (observation: Observation): observation is Extract<Observation, { kind: 'shell-result' }> =>
  observation.kind === 'shell-result' && !observation.isError && !UNFINISHED.test(observation.text)

/** What these sessions' logs hold. */
export function witnessOf(sessions: readonly Session[]): Witness {
  return {
    runs: () =>
      sessions
        .flatMap((session) =>
          observe(session.header, eventsOf(session))
            .filter(isFinishedRun)
            .map(({ call, seq, time, text }) => ({
              sessionId: session.header.id,
              seq,
              time,
              text,
              command: call.command,
            })),
        )
        .toReversed()
        .sort((a, b) => b.time - a.time),
    personMessages: () => sessions.flatMap((session) => [...personMessagesOf(session)]),
  }
}
