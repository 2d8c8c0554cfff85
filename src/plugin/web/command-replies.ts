import type { Call, Verb, VerbGroup } from '../../commands/verb.ts'
import type { CommandReply } from '../../service/web/cards.ts'
import type { Failure } from '../../service/web/protocol.ts'
import type { Runtime } from '../runtime.ts'
import { failureOf } from './failure.ts'

const REMEMBERED = 200

interface Entry {
  sessionId: string | undefined
  commandId: string | undefined
  name: VerbGroup['name']
  running: boolean
  reply: CommandReply & { failure?: Failure }
}

/** The latest slash commands of this host, for their cards. Nothing of it is stored. */
export class CommandReplies {
  readonly #entries: Entry[] = []

  /** Without an id, the session's latest. */
  find(sessionId: string | undefined, commandId: string | undefined): Entry['reply'] {
    const isMeant = (entry: Entry): boolean =>
      entry.sessionId === sessionId && (commandId === undefined || entry.commandId === commandId)
    return this.#entries.findLast(isMeant)?.reply ?? {}
  }

  /** The session's command that has progress to show. */
  underWay(sessionId: string | undefined): (CommandReply & { name: string }) | undefined {
    const entry = this.#entries.findLast((each) => each.sessionId === sessionId && each.running && each.reply.progress)
    return entry && { name: entry.name, ...entry.reply }
  }

  /** The same verbs, which now leave their data here. */
  watching(group: VerbGroup, sessionId: string | undefined, commandId: string | undefined): VerbGroup {
    const entry: Entry = { sessionId, commandId, name: group.name, running: false, reply: {} }
    if (this.#entries.push(entry) > REMEMBERED) this.#entries.shift()
    return { ...group, verbs: group.verbs.map((verb) => watched(verb, entry)) }
  }
}

function watched(verb: Verb, entry: Entry): Verb {
  return {
    ...verb,
    async run(args, call) {
      Object.assign(entry, { running: true, reply: { verb: verb.name } })
      const progress: Call['progress'] = (text, data) => {
        entry.reply.progress = data
        call.progress(text)
      }
      try {
        const reply = await verb.run(args, { ...call, progress })
        entry.reply = { verb: verb.name, card: args.flag('json') ? undefined : reply.card }
        return reply
      } catch (error) {
        entry.reply = { verb: verb.name, failure: failureOf(error) }
        throw error
      } finally {
        entry.running = false
      }
    },
  }
}

const byHost = new WeakMap<Runtime, CommandReplies>()

export function commandRepliesOf(runtime: Runtime): CommandReplies {
  const replies = byHost.get(runtime) ?? new CommandReplies()
  byHost.set(runtime, replies)
  return replies
}
