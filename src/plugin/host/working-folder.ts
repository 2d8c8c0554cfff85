// On later hosts a session can move to another folder, while its header keeps the first.
import { resolve } from 'node:path'
import type { ShellCall } from '../../domain/observation.ts'
import type { Context, Session, SessionEvent } from './shapes.ts'

const MOVES = new Set(['working-directory/change', 'workspace-root/change'])

const startingIn = (call: ShellCall, folder: string | undefined): ShellCall =>
  folder === undefined ? call : { ...call, workdir: resolve(folder, call.workdir ?? '.') }

/** A call that is about to run, with the folder in which it will. */
export const inCurrentFolder = (ctx: Context, session: Session, call: ShellCall): ShellCall =>
  startingIn(call, ctx.get<{ get(session: Session): string }>('workingDirectory')?.get(session))

/** A logged call, with the folder that the session was in by that event. */
export function inLoggedFolder(log: readonly SessionEvent[], seq: number, call: ShellCall): ShellCall {
  const move = log.findLast((event) => MOVES.has(event.type) && event.seq < seq)
  return startingIn(call, (move?.data as { cwd?: string } | undefined)?.cwd)
}
