import type { Contract } from '../../domain/contract.ts'
import type { ContractId } from '../../domain/ids.ts'
import { findTask } from '../../service/tasks/find-task.ts'
import { viewTask, type TaskView } from '../../service/tasks/views.ts'
import { commandName, type Call, type Reply } from '../verb.ts'

export const prefixOf = ({ surface }: Call): string => commandName('outcome', surface)

export const taskNamed = ({ ledger, place }: Call, id: string | undefined): Promise<Contract> =>
  ledger.store.read(({ sidecar }) => findTask(sidecar, place, id))

/** The task as it is now: `status --json` for programs, and these lines for people. */
export async function taskReply(
  call: Call,
  id: ContractId,
  lines: (view: TaskView) => string[],
): Promise<Reply & { json: TaskView }> {
  const view = await viewTask(call.ledger, call.place, id)
  return { text: lines(view).join('\n'), json: view }
}
