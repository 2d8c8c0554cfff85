import type { DispositionStatus } from '../../domain/disposition.ts'
import { givenText } from '../../domain/given-text.ts'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { shortId, type ContractId } from '../../domain/ids.ts'
import type { Call, Verb } from '../verb.ts'
import { audienceOf, taskNamed, taskReply } from './task-reply.ts'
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
    const { id, baseline } = await newTask(call.ledger, call.place, words.join(' '))
    return taskReply(call, id, ({ view: { criteria } }) => {
      const opened = [`Opened task ${shortId(id)}.`, ...criteria.map(criterionLine)]
      if (baseline?.problem) return [...opened, `The workspace cannot be read: ${baseline.problem}.`]
      return criteria.length > 0 ? opened : [...opened, noChecksHint(audienceOf(call))]
    })
  },
}

const takesReason = (status: DispositionStatus): boolean => status === 'rejected' || status === 'revised'

const disposing = (name: string, status: DispositionStatus, summary: string): Verb => ({
  name,
  usage: takesReason(status) ? '[ID] [--reason TEXT]' : '[ID]',
  options: takesReason(status) ? { reason: 'value' } : undefined,
  summary,
  details: 'It decides manual criteria and changes no other: an accepted task that failed stays failed.',
  words: [0, 1],
  personOnly: true,
  async run(args, call) {
    const [typed] = args.words
    const given = args.value('reason')
    const reason = given === undefined ? undefined : parseInput(givenText, given, 'the reason')
    const { setDisposition } = await import('../../service/tasks/dispose.ts')
    const { id } = await taskNamed(call, typed)
    await setDisposition(call.ledger, call.place, id, { status, reason })
    const next = status === 'revised' ? 'stays open; tell the agent what to change' : 'is closed'
    return taskReply(call, id, ({ review }) => [
      `${status}: task ${shortId(id)} ${next}. Its verdict is ${review.status}.`,
      ...verdictLines(review, audienceOf(call)),
    ])
  },
})

export const dispositions: Verb[] = [
  disposing('accept', 'accepted', 'Accept the work, and close the task'),
  disposing('reject', 'rejected', 'Reject the work, and close the task'),
  disposing('revise', 'revised', 'Ask for changes; the task stays open'),
  disposing('abandon', 'abandoned', 'Close the task without judging the work'),
]

/** Records the waiver, and gives what it covers. */
async function waived(
  { ledger, place }: Call,
  id: ContractId,
  criterion: string,
  reason: string,
): Promise<string | undefined> {
  const { OLD_FAILURES, waiveOldFailures } = await import('../../service/tasks/waive-old-failures.ts')
  if (criterion === OLD_FAILURES)
    return (await waiveOldFailures(ledger, place, id, reason)).oldFailureWaivers?.at(-1)?.summary
  const service = await import('../../service/tasks/waive.ts')
  return (await service.waive(ledger, place, id, criterion, reason)).waivers?.at(-1)?.summary
}

export const waive: Verb = {
  name: 'waive',
  usage: 'test-integrity|old-failures --reason TEXT [--task ID]',
  summary: 'Accept the change to tests that test-integrity names, or tests that failed before',
  details:
    'A waiver covers what stands now and nothing later, and is shown with every verdict. Old failures stay known in the project until they pass once.',
  options: { reason: 'value', task: 'value' },
  words: [1, Infinity],
  personOnly: true,
  async run(args, call) {
    // An unquoted reason goes on in the words after the criterion.
    const [criterion = '', ...rest] = args.words
    const reason = args.value('reason')
    if (reason === undefined) throw new LedgerError('invalid-input', 'a waiver needs --reason TEXT.')
    const { id } = await taskNamed(call, args.value('task'))
    const summary = await waived(call, id, criterion, [reason, ...rest].join(' '))
    return taskReply(call, id, (story) => [`Waived: ${summary}.`, ...statusLines(story, audienceOf(call))])
  },
}
