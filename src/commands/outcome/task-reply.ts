import type { Contract } from '../../domain/contract.ts'
import type { ContractId } from '../../domain/ids.ts'
import type { Audience } from '../../domain/reasons/catalogue.ts'
import { findTask } from '../../service/find-task.ts'
import { storyOfTask, type TaskStory, type TaskView } from '../../service/tasks/views.ts'
import type { Call, Reply } from '../verb.ts'

export const audienceOf = ({ surface }: Call): Audience => (surface === 'binary' ? 'binary' : 'chat')

export const taskNamed = ({ ledger, place }: Call, id: string | undefined): Promise<Contract> =>
  ledger.store.read(({ sidecar }) => findTask(sidecar, place, id))

/** The task as it is now: `status --json` for programs, and these lines for people. */
export async function taskReply(
  call: Call,
  id: ContractId,
  lines: (story: TaskStory) => string[],
): Promise<Reply & { json: TaskView; card: { story: TaskStory } }> {
  const story = await storyOfTask(call.ledger, call.place, id)
  return { text: lines(story).join('\n'), json: story.view, card: { kind: 'task', story } }
}
