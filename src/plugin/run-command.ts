import { dispatch, verbIn, type Answer } from '../commands/dispatch.ts'
import { openTerminal } from '../commands/terminal.ts'
import { tokensOfLine } from '../commands/tokens.ts'
import type { Call, VerbGroup } from '../commands/verb.ts'
import { LedgerError } from '../domain/errors.ts'
import { confinePath } from '../workspace/paths.ts'
import type { Agent } from './host/shapes.ts'
import type { Runtime } from './runtime.ts'
import { commandRepliesOf } from './web/command-replies.ts'

interface Questions {
  ask(request: object): Promise<{ answers: { selected: string[] }[] }>
}

export interface SlashCommand {
  name: VerbGroup['name']
  line: string
  agent: Agent
  commandId?: string
  signal: AbortSignal
  surface: 'web' | 'headless'
}

/** The question card shows Markdown, where a fence longer than any run of backticks keeps text as text. */
function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return `${fence}text\n${text}\n${fence}`
}

export async function runSlashCommand(
  runtime: Runtime,
  { name, line, agent, commandId, signal, surface }: SlashCommand,
): Promise<Answer> {
  await runtime.settle(agent.session)
  const inSession = runtime.placeOf(agent.session)
  // Each headless run is a new session, so there a command means the workspace's task, as in the binary.
  const place = surface === 'web' ? inSession : { ...inSession, sessionId: undefined }
  // A web reply cannot change once it is shown, so progress goes to the host's own terminal there too.
  const terminal = openTerminal()

  async function askInWeb(question: string, detail: string, yesLabel: string): Promise<boolean> {
    const questions = [
      {
        id: 'confirm',
        question,
        detail: detail ? fenced(detail) : undefined,
        options: [{ label: yesLabel }, { label: 'Cancel' }],
      },
    ]
    const reply = await runtime.ctx
      .get<Questions>('userQuestions')
      ?.ask({ agent, signal, questions })
      .catch(() => undefined)
    return reply?.answers[0]?.selected.join('\n') === yesLabel
  }

  const call: Call = {
    ledger: runtime.ledger,
    place,
    surface,
    signal,
    fault: runtime.fault,
    confirm: surface === 'web' ? askInWeb : terminal.confirm,
    progress: terminal.progress,
    resolvePath: (path) => confinePath(place.cwd, path),
    requirePerson(action) {
      runtime.requirePerson(action)
      if (surface === 'headless' && process.env.DSH_SHELL)
        throw new LedgerError(
          'permission-denied',
          `only a person may use ${action}, and this is an agent's shell (DSH_SHELL is set).`,
        )
    },
  }
  const group =
    name === 'outcome'
      ? (await import('../commands/outcome/index.ts')).outcomeVerbs
      : (await import('../commands/findings/index.ts')).findingVerbs
  const tokens = tokensOfLine(line)
  const run = (progress: Call['progress']): Promise<Answer> =>
    dispatch(group, tokens, { ...call, progress }).finally(terminal.clearProgress)
  if (surface !== 'web') return run(call.progress)
  const command = { sessionId: place.sessionId, commandId, name, verb: verbIn(group, tokens) }
  return commandRepliesOf(runtime).watch(command, call.progress, run)
}
