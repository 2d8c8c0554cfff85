// Which task a person's message belongs to: the open one, one that waits for a session, or a new one.
import { gatePolicy, isOpen, type Contract } from '../../domain/contract.ts'
import { contractIdOf, type ContractId } from '../../domain/ids.ts'
import type { Observation, SessionFacts } from '../../domain/observation.ts'
import type { Transaction } from '../../persistence/store.ts'
import { newestOfWorkspace, openTaskOf } from '../find-task.ts'
import type { Ledger, Place } from '../ledger.ts'
import { gateIn, projectKeyOf } from '../project-memory.ts'
import { taskAt, wasDeleted } from '../task-at.ts'
import { isAllCommitted } from '../tasks/finished-work.ts'
import { prepareTask, storeOpening, type Opening } from '../tasks/open-task.ts'
import { judgeTask } from '../verdict/judge.ts'
import { recordRun } from '../verdict/record-run.ts'
import { readTask } from '../verdict/task.ts'

function needsTask(transaction: Transaction, session: SessionFacts, { time, key }: Observation): boolean {
  const { sidecar } = transaction
  if (wasDeleted(transaction, session.id, time) || sidecar.tables.get('contracts', contractIdOf(session.id, key)))
    return false
  const then = taskAt(transaction, session.id, time)
  return !((then?.closedAt ?? 0) > time || openTaskOf(sidecar, session.id))
}

function awaitingTask({ sidecar }: Transaction, root: string, time: number): Contract | undefined {
  const newest = newestOfWorkspace(sidecar, root)
  return newest?.awaitingSession && isOpen(newest) && newest.createdAt <= time ? newest : undefined
}

/** A message that comes when the open task's work has all been committed begins something else. */
async function closeIfCommitted(
  ledger: Ledger,
  place: Place,
  session: SessionFacts,
  { time }: Observation,
): Promise<void> {
  const task = await ledger.store.read(({ sidecar }) => {
    const open = openTaskOf(sidecar, session.id)
    return open && open.createdAt < time ? readTask(sidecar, open.id, session.id) : undefined
  })
  // A message in the middle of a turn steers that turn, and one after `revise` asks for more of the same work.
  const isAtRest =
    task?.evidence.findLast(({ fact }) => fact.kind === 'turn' || fact.kind === 'usage')?.fact.kind === 'turn'
  if (!task?.isLive || !isAtRest || task.disposition?.status === 'revised') return
  if (!(await isAllCommitted(ledger, place, task.contract))) return
  const judgement = await judgeTask(ledger, task, place)
  await ledger.store.write((transaction) => {
    const closing = transaction.sidecar.tables.get('contracts', task.contract.id)
    if (!closing || !isOpen(closing)) return
    recordRun(transaction, closing, judgement, { source: 'passive', startedAt: time })
    transaction.sidecar.putContract({ ...closing, closedAt: time }, closing.revision)
  })
}

/** Baselines that a locked ledger could not take. One taken again later would already hold the agent's edits. */
const unstored = new Map<ContractId, Opening>()

/** Gives the session a task for the first of these messages that has none. It is idempotent, so it need not commit with the cursor. */
export async function openForMessages(
  ledger: Ledger,
  place: Place,
  session: SessionFacts,
  observations: readonly Observation[],
): Promise<Contract | undefined> {
  const messages = observations.filter(({ kind }) => kind === 'person-message')
  const latest = observations.findLast(({ kind }) => kind !== 'fact' && kind !== 'resumed')
  // Only a message that no tool has followed yet: the workspace is still as it found it.
  if (latest?.kind === 'person-message') await closeIfCommitted(ledger, place, session, latest)
  const message =
    messages.length > 0
      ? await ledger.store.read((transaction) => messages.find((each) => needsTask(transaction, session, each)))
      : undefined
  if (!message) return undefined

  const store = (opening?: Opening): Promise<Contract | undefined> =>
    ledger.store.write((transaction) => {
      if (!needsTask(transaction, session, message)) return openTaskOf(transaction.sidecar, session.id)
      const awaiting = awaitingTask(transaction, place.cwd, message.time)
      if (awaiting) {
        const adopted = {
          ...awaiting,
          sessionId: session.id,
          awaitingSession: undefined,
          ...gatePolicy(gateIn(transaction.sql, ledger, projectKeyOf(awaiting)), awaiting),
        }
        transaction.sidecar.putContract(adopted, awaiting.revision)
        return adopted
      }
      if (opening) storeOpening(transaction, opening)
      return opening?.contract
    })
  const adopted =
    (await ledger.store.read((transaction) => awaitingTask(transaction, place.cwd, message.time))) && (await store())
  if (adopted) return adopted
  const id = contractIdOf(session.id, message.key)
  const goal = {
    kind: 'reference',
    ref: { sessionId: session.id, seq: message.seq, logVersion: session.logVersion },
  } as const
  unstored.set(
    id,
    unstored.get(id) ??
      (await prepareTask(ledger, place, { sessionId: session.id, seed: message.key, goal, createdAt: message.time })),
  )
  const opened = await store(unstored.get(id))
  unstored.delete(id)
  return opened
}
