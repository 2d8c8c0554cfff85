import type { Answer } from '../commands/dispatch.ts'
import { toLedgerError } from '../domain/errors.ts'
import type { Agent } from './host/shapes.ts'
import type { SlashCommand } from './run-command.ts'
import type { Runtime } from './runtime.ts'

const COMMANDS = [
  {
    name: 'outcome',
    description: 'Whether the task is really done, from evidence',
    hint: 'status | accept | reject | verify --run | check COMMAND | help',
  },
  {
    name: 'findings',
    description: 'What has been learned in this project',
    hint: 'list | search QUERY | show ID | add STATEMENT | help',
  },
] as const

/** Never rejects. */
export async function answer(runtime: Runtime, command: SlashCommand): Promise<Answer> {
  try {
    return await (await import('./run-command.ts')).runSlashCommand(runtime, command)
  } catch (caught) {
    const { code, message } = toLedgerError(caught)
    return { output: `${code}: ${message}`, exitCode: 3, isError: true, isJson: false }
  }
}

export function installCommands(runtime: Runtime): void {
  runtime.ctx.inject(['commands'], (ctx) => {
    for (const { name, description, hint } of COMMANDS) {
      async function handler({
        agent,
        commandId,
        rawInput,
        signal,
      }: {
        agent: Agent
        commandId?: string
        rawInput: string
        signal: AbortSignal
      }): Promise<{ kind: string; text: string }> {
        const { output, isError } = await answer(runtime, {
          name,
          line: rawInput,
          agent,
          commandId,
          signal,
          surface: 'web',
        })
        return { kind: isError ? 'error' : 'success', text: output }
      }
      try {
        // What is typed may hold a secret, and the session log would keep it.
        ctx
          .get<{ register(command: object): unknown }>('commands')
          ?.register({ name, description, input: { hint }, recordInput: false, handler })
      } catch (error) {
        runtime.report(error)
      }
    }
  })
}
