import type { Endpoint, ParsedRequest, Replies } from '../../service/web/protocol.ts'
import type { CheckJobs } from './check-jobs.ts'
import type { CommandReplies } from './command-replies.ts'
import type { SessionReader } from './readers.ts'
import type { Watches } from './watches.ts'

/** What an endpoint works with. */
export interface PageCall extends SessionReader {
  readonly jobs: CheckJobs
  readonly commands: CommandReplies
  readonly watches: Watches
  /** The page no longer waits. */
  readonly signal: AbortSignal
}

export type Handlers<Names extends Endpoint> = {
  [Name in Names]: (request: ParsedRequest<Name>, call: PageCall) => Promise<Replies[Name]>
}
