import type { Contract } from '../domain/contract.ts'
import { inEnglish } from '../domain/reasons/reason.ts'
import { oneLine } from '../domain/wording.ts'
import { gateOf } from '../service/project-memory.ts'
import { openTaskOf } from '../service/find-task.ts'
import type { SendBack } from '../service/verify/gate.ts'
import { isSubagent, pluginMessage } from './host/messages.ts'
import type { Session } from './host/shapes.ts'
import type { Runtime } from './runtime.ts'

const REASONS_SHOWN = 3

/** Reasons hold names from the project, so they are quoted as data. What only a person may do is not offered. */
function noticeOf({ status, reasons }: SendBack): string {
  const quoted = reasons
    .slice(0, REASONS_SHOWN)
    .map((reason) => `- ${JSON.stringify(oneLine(inEnglish(reason, 'agent'), 400))}`)
  return [
    `The outcome ledger's verdict on this task is ${status}:`,
    ...quoted,
    'Resolve this without weakening the tests, or tell the user why you cannot.',
  ].join('\n')
}

export function installGate({ ctx, ledger, guard, placeOf, settle }: Runtime): void {
  const turns = new WeakMap<Session, { turn: number; sent: SendBack[] }>()

  ctx.on('agent/turn-stopping', ({ agent, turn, signal }) =>
    guard(async () => {
      const { session } = agent
      if (isSubagent(session.header)) return
      const openTask = (): Promise<Contract | undefined> =>
        ledger.store.read(({ sidecar }) => openTaskOf(sidecar, session.header.id))
      // Under the default gate, the agent is not kept waiting for the ledger to catch up.
      const known = await openTask()
      if (known && (await gateOf(ledger, known)) === 'observe') return
      await settle(session)
      const task = await openTask()
      if (!task || (await gateOf(ledger, task)) === 'observe') return
      const earlier = turns.get(session)
      const sent = earlier?.turn === turn ? earlier.sent : []
      const { passGate } = await import('../service/verify/gate.ts')
      const sendBack = await passGate(ledger, placeOf(session), task.id, sent, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error
      })
      if (!sendBack || signal.aborted) return
      turns.set(session, { turn, sent: [...sent, sendBack] })
      agent.steer(
        pluginMessage(session.header, noticeOf(sendBack), { form: 'notice', summary: `Outcome: ${sendBack.status}` }),
      )
    }),
  )
}
