import { randomUUID } from 'node:crypto'
import { isOpen, type Contract } from '../../domain/contract.ts'
import { givenText } from '../../domain/given-text.ts'
import { parseInput } from '../../domain/errors.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import type { Ledger, Place } from '../ledger.ts'
import { judgeTask } from '../verdict/judge.ts'
import { loadTask } from '../verdict/task.ts'
import { recordRun } from '../verdict/record-run.ts'
import { currentTask } from '../find-task.ts'
import { prepareTask, storeOpening, type TaskRequest } from './open-task.ts'

/** The task that a change to criteria means when it names none: the open one, else a new one. */
export async function openOrNewTask(ledger: Ledger, place: Place, goal: string): Promise<Contract> {
  const current = await ledger.store.read(({ sidecar }) => currentTask(sidecar, place))
  return current && isOpen(current) ? current : newTask(ledger, place, goal)
}

/** Opens a task at a person's request, and closes the one that was open. Outside a session, the workspace's next one takes it over. */
export async function newTask(
  ledger: Ledger,
  place: Place,
  goal: string,
  overrides: Partial<TaskRequest> = {},
): Promise<Contract> {
  const text = redactSecrets(parseInput(givenText, goal, 'the goal'))
  const current = await ledger.store.read(({ sidecar }) => currentTask(sidecar, place))
  const createdAt = Date.now()
  const opening = await prepareTask(ledger, place, {
    sessionId: place.sessionId ?? `terminal-${randomUUID()}`,
    seed: [text, createdAt],
    goal: { kind: 'explicit', text },
    createdAt,
    awaitingSession: place.sessionId === undefined || undefined,
    strict: true,
    ...overrides,
  })
  const closes = current && isOpen(current) && current.scope.workspaceRoot === place.cwd
  if (closes && opening.farewell?.contract.id === current.id) delete opening.farewell
  const judgement = closes ? await judgeTask(ledger, await loadTask(ledger, current.id, place), place) : undefined

  return ledger.store.write((transaction) => {
    const closing = current && transaction.sidecar.tables.get('contracts', current.id)
    if (closing && judgement && isOpen(closing)) {
      recordRun(transaction, closing, judgement, { source: 'passive', startedAt: createdAt })
      transaction.sidecar.putContract({ ...closing, closedAt: createdAt, awaitingSession: undefined }, closing.revision)
    }
    storeOpening(transaction, opening)
    return opening.contract
  })
}
