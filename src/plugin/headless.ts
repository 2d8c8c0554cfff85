import { verdictLines } from '../commands/outcome/verdict-text.ts'
import { reviewOf } from '../domain/review.ts'
import { exitCodeOf } from '../domain/verdict.ts'
import type { VerificationRun } from '../domain/verification-run.ts'
import { answer } from './commands.ts'
import { isFromPerson, textOf } from './host/messages.ts'
import type { Runtime } from './runtime.ts'
import type { SessionTrees } from './sessions/session-trees.ts'

const OUR_COMMAND = /^\s*\/(outcome|findings)(?=\s|$)/

/** Headless has no commands of its own and no place for a verdict, so it gets both here. */
export function installHeadless(runtime: Runtime, trees: SessionTrees): void {
  const { ctx, ledger } = runtime
  let verdict: VerificationRun | undefined
  let commandExitCode: number | undefined
  let listening = false
  let { gate } = ledger.config
  trees.onVerdict = (run, itsGate) => {
    verdict = run
    gate = itsGate
  }

  // At the very end, so that it follows the host's last output and cannot replace the host's own failure code.
  function onExit(hostCode: number): void {
    const speaks = verdict && (verdict.status !== 'not-run' || verdict.reasons.length > 1)
    if (verdict && speaks) process.stderr.write(`${verdictLines(reviewOf(verdict), 'binary').join('\n')}\n`)
    const enforced = verdict?.status === 'not-run' ? 0 : exitCodeOf({ status: verdict?.status ?? 'inconclusive' })
    if (hostCode === 0) process.exitCode = commandExitCode ?? (gate === 'enforce' ? enforced : 0)
  }

  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const message = messages.find((each) => isFromPerson(agent.session.header, each))
    if (!message || !ctx.get('headlessStartup')) return next()
    if (!listening) process.once('exit', onExit)
    listening = true
    const text = textOf(message)
    const [typed = '', name] = OUR_COMMAND.exec(text) ?? []
    if (name !== 'outcome' && name !== 'findings') return next()

    const { output, isError, isJson, exitCode } = await answer(runtime, {
      name,
      line: text.slice(typed.length),
      agent,
      signal,
      surface: 'headless',
    })
    commandExitCode = isError ? exitCode : 0
    // The host ends stdout with a line break of its own.
    if (isError && !isJson) process.stderr.write(`${output}\n`)
    else await new Promise((resolve) => process.stdout.write(output, resolve))
    return { kind: 'enter', messages: [] }
  })
}
