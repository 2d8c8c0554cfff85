import type { Answer } from '../../commands/dispatch.ts'
import type { Call } from '../../commands/verb.ts'
import type { CommandReply } from '../../service/web/cards.ts'
import { keepReply } from '../../service/web/kept-replies.ts'
import type { Runtime } from '../runtime.ts'
import { failureOf } from './failure.ts'

const REMEMBERED = 200

interface Command {
  sessionId: string | undefined
  commandId: string | undefined
  name: string
  verb: string | undefined
}

interface Entry extends Command {
  reply: CommandReply
}

/** The latest slash commands of this host, for their cards. */
export class CommandReplies {
  readonly #runtime: Runtime
  readonly #entries: Entry[] = []

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  /** Without an id, the session's latest. */
  find(sessionId: string | undefined, commandId: string | undefined): CommandReply | undefined {
    const isMeant = (entry: Entry): boolean =>
      entry.sessionId === sessionId && (commandId === undefined || entry.commandId === commandId)
    return this.#entries.findLast(isMeant)?.reply
  }

  /** The session's command that has progress to show. */
  underWay(sessionId: string | undefined): (CommandReply & { name: string }) | undefined {
    const entry = this.#entries.findLast((each) => each.sessionId === sessionId && each.reply.progress)
    return entry && { name: entry.name, ...entry.reply }
  }

  /** Runs a command, and keeps its progress and then its answer. */
  async watch(
    command: Command,
    showProgress: Call['progress'],
    run: (progress: Call['progress']) => Promise<Answer>,
  ): Promise<Answer> {
    const { sessionId, commandId, verb } = command
    const underWay: CommandReply = { verb }
    const entry: Entry = { ...command, reply: underWay }
    if (this.#entries.push(entry) > REMEMBERED) this.#entries.shift()
    const answer = await run((text, data) => {
      underWay.progress = data
      showProgress(text)
    })
    const { card, error, isJson } = answer
    entry.reply = isJson ? { verb } : { verb, card, failure: error && failureOf(error) }
    if (sessionId && commandId) await keepReply(this.#runtime.ledger, sessionId, commandId, entry.reply)
    return answer
  }
}

const byHost = new WeakMap<Runtime, CommandReplies>()

export function commandRepliesOf(runtime: Runtime): CommandReplies {
  const replies = byHost.get(runtime) ?? new CommandReplies(runtime)
  byHost.set(runtime, replies)
  return replies
}
