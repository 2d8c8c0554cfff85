import { LedgerError, messageOf, parseInput } from '../../domain/errors.ts'
import { oneLine } from '../../domain/wording.ts'
import { REQUESTS, type Endpoint, type Envelope } from '../../service/web/protocol.ts'
import type { Runtime } from '../runtime.ts'
import { CheckJobs } from './check-jobs.ts'
import { commandRepliesOf } from './command-replies.ts'
import { failureOf, MustWait } from './failure.ts'
import { findingActions, findingReads } from './finding-endpoints.ts'
import type { Handlers, PageCall } from './page-call.ts'
import { readersOf } from './readers.ts'
import { taskActions, taskReads } from './task-endpoints.ts'
import { Watches } from './watches.ts'

export interface Channel {
  /** Never rejects. */
  answer(endpoint: string, payload: unknown, signal: AbortSignal): Promise<Envelope<unknown>>
  close(): void
}

const READS = { ...taskReads, ...findingReads }
/** Each is a person's to take. */
const ACTIONS = { ...taskActions, ...findingActions }
const HANDLERS: Handlers<Endpoint> = { ...READS, ...ACTIONS }

const isEndpoint = (name: string): name is Endpoint => Object.hasOwn(REQUESTS, name)

export function openChannel(runtime: Runtime): Channel {
  const readerFor = readersOf(runtime)
  const jobs = new CheckJobs()
  const commands = commandRepliesOf(runtime)
  const watches = new Watches(runtime)

  async function reply(endpoint: string, payload: unknown, signal: AbortSignal): Promise<unknown> {
    if (!isEndpoint(endpoint))
      throw new LedgerError('invalid-input', `there is no endpoint "${oneLine(endpoint, 60)}". Reload the page.`)
    const request = parseInput(REQUESTS[endpoint], payload, 'the request')
    const fault = runtime.fault()
    // The card of `doctor` is needed most while the ledger is off.
    if (fault && endpoint !== 'command') throw fault
    const call: PageCall = { ...(await readerFor(request.sessionId)), jobs, commands, watches, signal }
    const handle = HANDLERS[endpoint] as (request: unknown, call: PageCall) => Promise<unknown>
    if (endpoint in READS) return handle(request, call)

    try {
      runtime.requirePerson('this action')
    } catch (error) {
      throw new MustWait('permission-denied', messageOf(error))
    }
    await runtime.settleById(call.place.sessionId)
    return handle(request, call).finally(() => watches.expire())
  }

  return {
    answer: (endpoint, payload, signal) =>
      reply(endpoint, payload, signal).then(
        (value) => ({ reply: value ?? null }),
        (error: unknown) => ({ failure: failureOf(error) }),
      ),
    close: () => jobs.stopAll(),
  }
}
