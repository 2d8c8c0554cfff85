import type { Contract } from '../../domain/contract.ts'
import { LedgerError } from '../../domain/errors.ts'
import { exitCodeOf } from '../../domain/verdict.ts'
import { currentTask } from '../../service/find-task.ts'
import { readTask } from '../../service/verdict/task.ts'
import type { Arguments, Call, Verb } from '../verb.ts'
import { verdictMarkdown } from './markdown.ts'
import { audienceOf, taskNamed, taskReply } from './task-reply.ts'
import { statusLines } from './verdict-text.ts'

async function taskToVerify(args: Arguments, call: Call): Promise<Contract> {
  const { ledger, place, signal } = call
  const [typed] = args.words
  const base = args.value('base')
  if (base !== undefined) {
    if (typed !== undefined)
      throw new LedgerError('invalid-input', '--base opens a task of its own, so it takes no ID.')
    call.requirePerson('verify --base')
    return (await import('../../service/tasks/base-task.ts')).taskFromBase(ledger, place, base, signal)
  }
  const hasTaskToCheck = (): Promise<boolean> =>
    ledger.store.read(({ sidecar }) => {
      const current = currentTask(sidecar, place)
      return current !== undefined && !readTask(sidecar, current.id, place.sessionId).isAccepted
    })
  const opens = args.flag('run') && typed === undefined && !(await hasTaskToCheck())
  if (!opens) return taskNamed(call, typed)
  const { newTask } = await import('../../service/tasks/new-task.ts')
  return newTask(ledger, place, 'Run the checks', { awaitingSession: undefined })
}

export const verify: Verb = {
  name: 'verify',
  usage: '[ID] [--run] [--deep] [--base REF] [--format markdown]',
  summary: 'Record the verdict; with --run, run the checks first',
  details: [
    'Where there is no task, or it has been accepted, --run opens one. The exit codes are those of status.',
    '--base REF          judge all that changed since the branch left REF, by the checks that the project had there',
    '--deep              with --run, also undo the change hunk by hunk, and list the hunks that no test notices',
    '--format markdown   print a summary for a pull request',
  ].join('\n'),
  options: { run: 'flag', deep: 'flag', base: 'value', format: 'value' },
  words: [0, 1],
  async run(args, call) {
    const { ledger, place, signal, progress } = call
    const runs = args.flag('run')
    const deep = args.flag('deep')
    const format = args.value('format') ?? 'text'
    if (!['text', 'markdown'].includes(format)) throw new LedgerError('invalid-input', '--format is text or markdown.')
    if (deep && !runs) throw new LedgerError('invalid-input', '--deep runs tests, so it needs --run.')
    if (deep && !ledger.config.verification.reruns)
      throw new LedgerError('invalid-input', '--deep needs reruns, and verification.reruns is false.')
    if (runs) call.requirePerson('verify --run')
    const { id } = await taskToVerify(args, call)
    const { verifyTask } = await import('../../service/verify/verify.ts')
    await verifyTask(ledger, place, id, { run: runs ? 'all' : 'none', deep, signal, progress })
    const reply = await taskReply(call, id, (story) => statusLines(story, audienceOf(call)))
    const text = format === 'markdown' ? verdictMarkdown(reply.json) : reply.text
    return { ...reply, text, exitCode: exitCodeOf(reply.card.story.review) }
  },
}
