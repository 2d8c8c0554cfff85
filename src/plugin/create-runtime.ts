import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { LedgerError } from '../domain/errors.ts'
import { dshHome } from '../persistence/files.ts'
import { openLedger, type Place } from '../service/ledger.ts'
import { Activity } from './calls/activity.ts'
import { Faults, tell } from './faults.ts'
import { Features } from './host/features.ts'
import { hostPrograms } from './host/programs.ts'
import type { Context, Session, SessionEvent } from './host/shapes.ts'
import type { Runtime } from './runtime.ts'
import { SessionTrees } from './sessions/session-trees.ts'

function hostVersion({ baseUrl }: Context): string | undefined {
  try {
    return (createRequire(baseUrl ?? import.meta.url)('@deepseek-ai/dsh/package.json') as { version: string }).version
  } catch {
    return undefined
  }
}

/** Not from process.env, where the host also puts a project's .env: nothing in a repository may set the gate. */
function gateVariable(ctx: Context): string | undefined {
  const launch = ctx.get<{ getFrom?(name: string, sources: string[]): { value: string } | undefined }>(
    'launchEnvironment',
  )
  return launch?.getFrom ? launch.getFrom('OUTCOME_GATE', ['process', 'user-env'])?.value : process.env.OUTCOME_GATE
}

/** A folder that is gone keeps its name. */
function realFolder(folder: string): string {
  try {
    return folder && realpathSync.native(folder)
  } catch {
    return folder
  }
}

/** The host pays for each listener at every stream chunk, so ours share one. */
function sessionEvents(ctx: Context, report: Runtime['report']): Runtime['onEvent'] {
  const listeners: Parameters<Runtime['onEvent']>[0][] = []
  function hear(session: Session, event: SessionEvent): void {
    if (event.type === 'assistant/chunk') return
    for (const listener of listeners) {
      try {
        listener(session, event)
      } catch (error) {
        report(error)
      }
    }
  }
  // The host binds a listener anew for each event, through a proxy. This one has no use for `this`, so it is its own bound form.
  hear.bind = () => hear
  // `global` spares the host a scope filter that we would always pass.
  ctx.on('session/event', hear, { global: true })
  return (listener) => void listeners.push(listener)
}

export async function createRuntime(
  ctx: Context,
  settings: unknown,
): Promise<{ runtime: Runtime; trees: SessionTrees; activity: Activity }> {
  const home = ctx.get<() => string>('dshHomePath')?.() ?? dshHome()
  const ledger = await openLedger({ home, settings, gate: gateVariable(ctx), hostVersion: hostVersion(ctx) })
  const faults = new Faults()
  const features = new Features(ctx, ledger, { tell, guard: faults.guard })
  const activity = new Activity()
  const places = new WeakMap<Session, Place>()

  function place(folder: string, sessionId: string | undefined, session?: Session): Place {
    const cwd = realFolder(folder)
    const { exec, shell, dialect } = hostPrograms(ctx, cwd, session)
    // A check is the agent's code too.
    return {
      cwd,
      sessionId,
      programs: {
        exec,
        dialect,
        onGit: (problem) => features.note('git', problem),
        shell: (command, options) => activity.inForeground(() => shell(command, options)),
      },
    }
  }

  const runtime: Runtime = {
    ctx,
    ledger,
    features,
    report: faults.report,
    guard: faults.guard,
    fault: () => faults.off,
    onEvent: sessionEvents(ctx, faults.report),
    placeAt: (cwd, sessionId) => place(cwd, sessionId),
    placeOf(session) {
      const known = places.get(session) ?? place(session.header.cwd ?? process.cwd(), trees.rootIdOf(session), session)
      places.set(session, known)
      return known
    },
    settle: (session) => trees.of(session).settle(),
    settleById: (sessionId) => trees.settle(sessionId),
    requirePerson(action) {
      if (activity.foregroundShells === 0) return
      throw new LedgerError(
        'permission-denied',
        `only a person may use ${action}, and an agent's shell command or a check is running. Try again when it has ended.`,
      )
    },
  }
  const trees: SessionTrees = new SessionTrees(runtime)
  return { runtime, trees, activity }
}
