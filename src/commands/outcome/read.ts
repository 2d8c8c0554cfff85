import { shortId } from '../../domain/ids.ts'
import { exitCodeOf } from '../../domain/verdict.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import { listTasks, type TaskView } from '../../service/tasks/views.ts'
import type { Verb } from '../verb.ts'
import { prefixOf, taskNamed, taskReply } from './task-reply.ts'
import { localTime, statusLines } from './verdict-text.ts'

const LISTED_AS_TEXT = 20

export const status: Verb = {
  name: 'status',
  usage: '[ID]',
  summary: 'The verdict on the code as it now stands',
  details: 'The binary exits with 0 for passed, 1 for failed, and 2 for inconclusive or not-run.',
  words: [0, 1],
  async run({ words: [id] }, call) {
    const reply = await taskReply(call, (await taskNamed(call, id)).id, (view) => statusLines(view, prefixOf(call)))
    return { ...reply, exitCode: exitCodeOf(reply.json.status) }
  },
}

function listLine(
  { contractId, createdAt, status: verdict, disposition, workspace, goal, reasons }: TaskView,
  all: boolean,
): string {
  const about = `${all ? `${workspace}: ` : ''}${goal ?? reasons[0] ?? ''}`
  return [
    shortId(contractId),
    localTime(createdAt).slice(0, -3),
    verdict.padEnd(12),
    (disposition === 'none' ? '-' : disposition).padEnd(9),
    oneLine(about, 70),
  ].join('  ')
}

export const list: Verb = {
  name: 'list',
  usage: '[--all] [--limit N]',
  summary: "This project's tasks, newest first",
  details: `--all lists every project. Without --limit, the text has the newest ${LISTED_AS_TEXT} and --json has all.`,
  options: { all: 'flag', limit: 'value' },
  async run(args, { ledger, place }) {
    const all = args.flag('all')
    const limit = args.count('limit') ?? (args.flag('json') ? undefined : LISTED_AS_TEXT)
    const found = await listTasks(ledger, place, { all, limit: limit === undefined ? undefined : limit + 1 })
    const views = found.slice(0, limit)
    const heading =
      found.length === 0
        ? `No tasks${all ? '' : ' in this project'} yet. One opens with your first message to the agent.`
        : `${plural(views.length, 'task')}, newest first${found.length > views.length ? '; a higher --limit shows more' : ''}`
    return { text: [heading, ...views.map((view) => listLine(view, all))].join('\n'), json: views }
  },
}

export const show: Verb = {
  name: 'show',
  usage: '[ID]',
  summary: 'A task with its evidence and verdicts, in order',
  words: [0, 1],
  async run({ words: [id] }, call) {
    const [{ taskDetail }, { historyLines }] = await Promise.all([
      import('../../service/tasks/task-detail.ts'),
      import('./history-text.ts'),
    ])
    const detail = await taskDetail(call.ledger, call.place, (await taskNamed(call, id)).id)
    return { text: [...statusLines(detail, prefixOf(call)), ...historyLines(detail)].join('\n'), json: detail }
  },
}
