import { LedgerError } from '../../domain/errors.ts'
import { shortId } from '../../domain/ids.ts'
import { didYouMean, oneLine, plural } from '../../domain/wording.ts'
import type { TaskView } from '../../service/tasks/views.ts'
import type { Arguments, Call, OptionKind, Reply, Verb } from '../verb.ts'
import { audienceOf, taskNamed, taskReply } from './task-reply.ts'
import { criterionLine, noChecksHint } from './verdict-text.ts'

const VALUES = [
  'expect',
  'min-passed',
  'max-failed',
  'report',
  'max-errors',
  'max-warnings',
  'exists',
  'absent',
  'file',
  'sha256',
  'schema',
  'manual',
  'verifier',
  'params',
  'description',
  'max-age',
]
const CRITERION_OPTIONS: Record<string, OptionKind> = {
  ...Object.fromEntries(VALUES.map((name) => [name, 'value'])),
  allow: 'values',
  forbid: 'values',
  warning: 'flag',
}

const criteriaLines = ({ criteria }: TaskView, call: Call): string[] =>
  criteria.length > 0 ? criteria.map(criterionLine) : [noChecksHint(audienceOf(call))]

async function add(args: Arguments, call: Call): Promise<Reply> {
  const [first = ''] = args.words
  if (['rm', 'del', 'delete'].includes(first) || didYouMean(first, ['remove']) || first === 'lsit') {
    throw new LedgerError(
      'invalid-input',
      `check has add, list and remove, but no "${first}". If that is your command, write \`check add ${first} …\`.`,
    )
  }
  const [{ criterionFrom }, { addCriterion, requireCheckable }, { openOrNewTask }] = await Promise.all([
    import('./criterion-options.ts'),
    import('../../service/tasks/revise-task.ts'),
    import('../../service/tasks/new-task.ts'),
  ])
  const start = first === 'add' ? 1 : 0
  const criterion = await criterionFrom(args, args.words.length > start ? args.commandLine(start) : undefined, call)
  const named = args.flag('task') ? await taskNamed(call, args.value('task')) : undefined
  // Before a task opens for it, so that a refused check stores nothing.
  if (!named) await requireCheckable([criterion], call.place.cwd)
  const { id } = await addCriterion(
    call.ledger,
    named ?? (await openOrNewTask(call.ledger, call.place, `Meet: ${oneLine(criterion.description, 200)}`)),
    criterion,
  )
  return taskReply(call, id, ({ view }) => [
    `Added to task ${shortId(id)}: ${criterion.description}`,
    ...criteriaLines(view, call),
  ])
}

async function remove(args: Arguments, call: Call): Promise<Reply> {
  if (args.words.length < 2)
    throw new LedgerError('invalid-input', 'check remove needs the id or the command of a criterion.')
  const { findCriterion, removeCriterion } = await import('../../service/tasks/revise-task.ts')
  const task = await taskNamed(call, args.value('task'))
  const { id, description } = findCriterion(task, args.commandLine(1))
  await removeCriterion(call.ledger, task.id, id)
  return taskReply(call, task.id, ({ view }) => [
    `Removed from task ${shortId(task.id)}: ${description}`,
    ...criteriaLines(view, call),
  ])
}

export const check: Verb = {
  name: 'check',
  usage: '[add] COMMAND | list | remove CRITERION [--task ID]',
  summary: 'Add, list or remove the criteria of a task',
  details: [
    'check COMMAND [--expect CODE]                      it exits with 0, or with CODE',
    'check --min-passed N --max-failed N [--report FILE] [COMMAND]   by its test counts',
    'check --max-errors N --max-warnings N COMMAND      by its diagnostics',
    'check --exists PATH | --absent PATH',
    'check --file PATH --sha256 HEX | --file PATH --schema SCHEMA_FILE',
    'check --allow FOLDER --forbid FOLDER               where changes may be; both repeat',
    'check --manual QUESTION                            accept or reject decides it',
    'check --verifier ID [--params JSON]                another plugin decides it',
    'Any of them takes --description TEXT, --max-age SECONDS and --warning. Put options before an unquoted command.',
  ].join('\n'),
  options: { ...CRITERION_OPTIONS, task: 'value' },
  words: [0, Infinity],
  // A word with a space was quoted, so the command ends with it.
  takesCommand: (words) =>
    words[0] !== 'list' && /^\S+$/.test(words[['add', 'remove'].includes(words[0] ?? '') ? 1 : 0] ?? ''),
  trailingOptions: ['expect', 'min-passed', 'max-failed', 'task'],
  async run(args, call) {
    const [action, typed = args.value('task')] = args.words
    if (action === 'list' || (action === undefined && !Object.keys(CRITERION_OPTIONS).some(args.flag))) {
      const { id } = await taskNamed(call, typed)
      return taskReply(call, id, ({ view }) => [
        `Task ${shortId(id)} has ${plural(view.criteria.length, 'check')}.`,
        ...criteriaLines(view, call),
      ])
    }
    call.requirePerson('check')
    return action === 'remove' ? remove(args, call) : add(args, call)
  },
}
