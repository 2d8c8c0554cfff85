import { shortId } from '../../domain/ids.ts'
import { exitCodeOf } from '../../domain/verdict.ts'
import { listed, oneLine, plural } from '../../domain/wording.ts'
import { listTasks, storyOfTask, type TaskStory } from '../../service/tasks/views.ts'
import type { Verb } from '../verb.ts'
import { bendLines } from './bends-text.ts'
import { audienceOf, taskNamed } from './task-reply.ts'
import { IN_BRIEF, localTime, statusLines } from './verdict-text.ts'

const LISTED_AS_TEXT = 20

export const status: Verb = {
  name: 'status',
  usage: '[ID]',
  summary: 'The verdict on the code as it now stands',
  details: 'The binary exits with 0 for passed or a change of prose alone, 1 for failed, and 2 otherwise.',
  words: [0, 1],
  async run({ words: [id] }, call) {
    const story = await storyOfTask(call.ledger, call.place, (await taskNamed(call, id)).id)
    const lines = statusLines(story, audienceOf(call), IN_BRIEF, await bendLines(call, story, IN_BRIEF))
    return {
      text: lines.join('\n'),
      json: story.view,
      card: { kind: 'task', story },
      exitCode: exitCodeOf(story.review),
    }
  },
}

function listLine({ view, request }: TaskStory, all: boolean): string {
  const { contractId, createdAt, status: verdict, disposition, workspace, branch, changedFiles, reasons } = view
  const about = oneLine(`${all ? `${workspace}: ` : ''}${request ?? reasons[0] ?? ''}`, 70)
  const work = [branch, listed(changedFiles, 2)].filter(Boolean).join(': ')
  return [
    shortId(contractId),
    localTime(createdAt).slice(0, -3),
    verdict.padEnd(12),
    (disposition === 'none' ? '-' : disposition).padEnd(9),
    work ? `${about}  [${oneLine(work, 100)}]` : about,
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
    const stories = found.slice(0, limit)
    const heading =
      found.length === 0
        ? `No tasks${all ? '' : ' in this project'} yet. One opens with your first message to the agent.`
        : `${plural(stories.length, 'task')}, newest first${found.length > stories.length ? '; a higher --limit shows more' : ''}`
    return {
      text: [heading, ...stories.map((story) => listLine(story, all))].join('\n'),
      json: stories.map(({ view }) => view),
      card: { kind: 'tasks', stories },
    }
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
    const { detail, story } = await taskDetail(call.ledger, call.place, (await taskNamed(call, id)).id)
    return {
      text: [
        ...statusLines(story, audienceOf(call), Infinity, await bendLines(call, story, Infinity)),
        ...historyLines(detail),
      ].join('\n'),
      json: detail,
      card: { kind: 'task', story },
    }
  },
}
