import type { DispositionStatus } from '../../domain/disposition.ts'
import { LedgerError } from '../../domain/errors.ts'
import { shortId } from '../../domain/ids.ts'
import type { Verb } from '../verb.ts'
import { prefixOf, taskNamed, taskReply } from './task-reply.ts'
import { criterionLine, noChecksHint, statusLines, verdictLines } from './verdict-text.ts'

export const newVerb: Verb = {
  name: 'new',
  usage: 'GOAL',
  summary: 'Close the open task, and open another',
  details: 'Outside a conversation, the next session in this folder takes the task over.',
  words: [1, Infinity],
  personOnly: true,
  async run({ words }, call) {
    const { newTask } = await import('../../service/tasks/new-task.ts')
    const { id } = await newTask(call.ledger, call.place, words.join(' '))
    return taskReply(call, id, ({ criteria }) => [
      `Opened task ${shortId(id)}.`,
      ...(criteria.length > 0 ? criteria.map(criterionLine) : [noChecksHint(prefixOf(call))]),
    ])
  },
}

const disposing = (name: string, status: DispositionStatus, summary: string): Verb => ({
  name,
  usage: '[ID]',
  summary,
  details: 'It decides manual criteria and changes no other: an accepted task that failed stays failed.',
  words: [0, 1],
  personOnly: true,
  async run({ words: [typed] }, call) {
    const { setDisposition } = await import('../../service/tasks/dispose.ts')
    const { id } = await taskNamed(call, typed)
    await setDisposition(call.ledger, call.place, id, { status })
    const next = status === 'revised' ? 'stays open; tell the agent what to change' : 'is closed'
    return taskReply(call, id, (view) => [
      `${status}: task ${shortId(id)} ${next}. Its verdict is ${view.status}.`,
      ...verdictLines(view, prefixOf(call)),
    ])
  },
})

export const dispositions: Verb[] = [
  disposing('accept', 'accepted', 'Accept the work, and close the task'),
  disposing('reject', 'rejected', 'Reject the work, and close the task'),
  disposing('revise', 'revised', 'Ask for changes; the task stays open'),
  disposing('abandon', 'abandoned', 'Close the task without judging the work'),
]

export const waive: Verb = {
  name: 'waive',
  usage: 'CRITERION --reason TEXT [--task ID]',
  summary: 'Accept the change to tests that test-integrity names',
  details:
    'The waiver covers the changes that stand now and no later one. It is recorded, and shown with every verdict.',
  options: { reason: 'value', task: 'value' },
  words: [1, Infinity],
  personOnly: true,
  async run(args, call) {
    // An unquoted reason goes on in the words after the criterion.
    const [criterion = '', ...rest] = args.words
    const reason = args.value('reason')
    if (reason === undefined) throw new LedgerError('invalid-input', 'a waiver needs --reason TEXT.')
    const { id } = await taskNamed(call, args.value('task'))
    const { waivers } = await (
      await import('../../service/tasks/revise-task.ts')
    ).waive(call.ledger, call.place, id, criterion, [reason, ...rest].join(' '))
    return taskReply(call, id, (view) => [`Waived: ${waivers?.at(-1)?.summary}.`, ...statusLines(view, prefixOf(call))])
  },
}
