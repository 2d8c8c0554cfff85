// Reads the session log formats 0, 2, 3 and 4. Event types that it does not know are left out.
import { LedgerError } from '../../domain/errors.ts'
import type { FactOf } from '../../domain/fact.ts'
import { sha256 } from '../../domain/ids.ts'
import type { Observation } from '../../domain/observation.ts'
import { isFromPerson, textOf } from './messages.ts'
import type { Message, SessionEvent, SessionHeader } from './shapes.ts'
import { isPersistent, mayWrite, shellCallOf } from './tool-kinds.ts'
import { inLoggedFolder } from './working-folder.ts'

interface Route {
  provider?: string
  model?: string
}
type Usage = Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens', number>>
type Content = Message['content']
interface ResultMessage {
  id: string
  source: { callId: string }
  isError?: boolean
  content: readonly (Content[number] & { content?: Content; isError?: boolean })[]
}
interface Dispatch {
  subCallId: string
  name: string
  arguments: unknown
  isError?: boolean
  content?: Content
  meta?: { cwd?: string }
}

type Meaning = Observation extends infer Each ? (Each extends Observation ? Omit<Each, 'seq' | 'time'> : never) : never
type Reader = (event: SessionEvent, log: readonly SessionEvent[], header: SessionHeader) => Meaning | undefined

const count = (value: number | undefined): number =>
  Number.isFinite(value) ? Math.max(0, Math.round(value as number)) : 0

function usageFact({ provider, model }: Route, usage: Usage | undefined): FactOf<'usage'> {
  if (!usage) return { kind: 'usage', provider, model, usageKind: 'unknown' }
  const [inputTokens, outputTokens] = [count(usage.inputTokens), count(usage.outputTokens)]
  const totalTokens = inputTokens + outputTokens + count(usage.cacheReadTokens) + count(usage.cacheWriteTokens)
  return { kind: 'usage', provider, model, inputTokens, outputTokens, totalTokens, usageKind: 'exact' }
}

function toolResult(
  key: string,
  tool: string,
  args: unknown,
  content: Content,
  isError: boolean,
  ranIn?: string,
): Meaning | undefined {
  const call = shellCallOf(tool, args)
  if (call)
    return {
      key,
      kind: 'shell-result',
      call: { ...call, workdir: ranIn ?? call.workdir },
      text: textOf({ content }),
      isError,
      persistent: isPersistent(args),
    }
  return mayWrite(tool, args) ? { key, kind: 'write' } : undefined
}

/** They are the model's own text, so they may be no JSON. */
function argumentsOf(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '')
  } catch {
    return undefined
  }
}

const readDispatch: Reader = ({ data, time }) => {
  const { subCallId, name, arguments: args, content = [], isError = false, meta } = data as Dispatch
  return toolResult(`${subCallId}@${time}`, name, args, content, isError, meta?.cwd)
}

const READERS = new Map<string, Reader>(
  Object.entries({
    'user/message': ({ data }, _, header) =>
      isFromPerson(header, data as Message) ? { key: (data as Message).id, kind: 'person-message' } : undefined,
    'assistant/message': ({ data }) => {
      const { message, usage } = data as { message: { id: string; source?: Route }; usage?: Usage }
      return { key: message.id, kind: 'fact', fact: usageFact(message.source ?? {}, usage) }
    },
    'compaction/summary': ({ data, time }) => {
      const summary = data as Route & { compactionId: string; usage?: Usage }
      return {
        key: `compaction:${summary.compactionId}@${time}`,
        kind: 'fact',
        fact: usageFact(summary, summary.usage),
      }
    },
    'turn/end': ({ data }, _, header) => {
      const { turn, reason } = data as { turn: number; reason?: { kind: string } | null }
      return header.origin === 'subagent'
        ? undefined
        : {
            key: `turn:${turn}`,
            kind: 'fact',
            fact: { kind: 'turn', turn: count(turn), reasonKind: reason?.kind ?? 'unknown' },
          }
    },
    'request/header': ({ data, time }) =>
      (data as { reason?: string }).reason === 'resume' ? { key: `resume@${time}`, kind: 'resumed' } : undefined,
    'feedback/record': ({ data, seq, time }) => {
      const textDigest = sha256((data as { text?: string }).text ?? '')
      return {
        key: `feedback:${textDigest.slice(0, 16)}@${time}`,
        kind: 'fact',
        fact: { kind: 'feedback', textDigest, seq },
      }
    },
    'tool/result': ({ data, sourceEventSeqs }, log) => {
      const { message, meta } = data as { message: ResultMessage; meta?: { cwd?: string } }
      const call = log[sourceEventSeqs?.[0] ?? -1]?.data as { name?: string; arguments?: string } | undefined
      const { content = [], isError = false } = message.content.find(({ type }) => type === 'tool-result') ?? message
      return toolResult(
        message.id,
        call?.name ?? '',
        call?.name === 'write' ? undefined : argumentsOf(call?.arguments),
        content,
        isError,
        meta?.cwd,
      )
    },
    'tool/code-dispatch': readDispatch,
    'tool/ptc-dispatch': readDispatch,
  } satisfies Record<string, Reader>),
)

/** Pruning and compaction log a second, replacing copy of what has been counted. */
export const isObserved = ({ type, surfaceOp }: SessionEvent): boolean =>
  READERS.has(type) && (surfaceOp === undefined || surfaceOp === 'append')

/** The id of the call whose result the event is. */
export function finishedCallOf({ type, data }: SessionEvent): string | undefined {
  return type === 'tool/result'
    ? (data as { message?: ResultMessage }).message?.source?.callId
    : (data as Partial<Dispatch>).subCallId
}

/** A fork begins with copies of its parent's events. */
export function inheritedLength({ seedLength, isSeeded }: SessionHeader, log: readonly SessionEvent[]): number {
  if (!isSeeded) return seedLength ?? 0
  return (
    log.findLastIndex(
      ({ type, data }) => type === 'session/end-seed' && (data as { inherited?: boolean }).inherited === true,
    ) + 1
  )
}

export const isInTurn = (log: readonly SessionEvent[]): boolean =>
  log.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type === 'turn/start'

/** What a whole log holds from `from` on, less what it inherited. */
export function observe(header: SessionHeader, log: readonly SessionEvent[], from = 0): Observation[] {
  const observations: Observation[] = []
  for (const event of log.slice(Math.max(from, inheritedLength(header, log)))) {
    if (!isObserved(event)) continue
    try {
      const meaning = READERS.get(event.type)?.(event, log, header)
      if (meaning && (typeof meaning.key !== 'string' || !Number.isInteger(event.seq))) throw new Error('it has no id')
      if (meaning?.kind === 'shell-result' && header.version > 0)
        meaning.call = inLoggedFolder(log, event.seq, meaning.call)
      if (meaning) observations.push({ ...meaning, seq: event.seq, time: event.time })
    } catch (cause) {
      throw new LedgerError(
        'dsh-version-unsupported',
        `the event ${event.type} of session log format ${header.version} has a shape that this version cannot read`,
        { cause },
      )
    }
  }
  return observations
}
