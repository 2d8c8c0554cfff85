import type { Contract } from '../../domain/contract.ts'
import { LedgerError } from '../../domain/errors.ts'
import { exitCodeOf } from '../../domain/verdict.ts'
import { currentTask } from '../../service/tasks/find-task.ts'
import type { Arguments, Call, Verb } from '../verb.ts'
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
  const opens =
    args.flag('run') && typed === undefined && !(await ledger.store.read(({ sidecar }) => currentTask(sidecar, place)))
  if (!opens) return taskNamed(call, typed)
  const { newTask } = await import('../../service/tasks/new-task.ts')
  return newTask(ledger, place, 'Run the checks', { awaitingSession: undefined })
}

export const verify: Verb = {
  name: 'verify',
  usage: '[ID] [--run] [--base REF]',
  summary: 'Record the verdict; with --run, run the checks first',
  details: [
    'In a folder with no task, --run opens one. The exit codes are those of status.',
    '--base REF          judge all that changed since the branch left REF, by the checks that the project had there',
  ].join('\n'),
  options: { run: 'flag', base: 'value' },
  words: [0, 1],
  async run(args, call) {
    const { ledger, place, signal, progress } = call
    const runs = args.flag('run')
    if (runs) call.requirePerson('verify --run')
    const { id } = await taskToVerify(args, call)
    const { verifyTask } = await import('../../service/verdict/verify.ts')
    await verifyTask(ledger, place, id, { run: runs ? 'all' : 'none', signal, progress })
    const reply = await taskReply(call, id, (story) => statusLines(story, audienceOf(call)))
    return { ...reply, exitCode: exitCodeOf(reply.json.status) }
  },
}
