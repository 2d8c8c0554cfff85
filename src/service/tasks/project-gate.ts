import type { Gate } from '../../domain/config.ts'
import { gatePolicy, isOpen } from '../../domain/contract.ts'
import type { Ledger, Place } from '../ledger.ts'
import { projectGate, setProjectGate } from '../project-memory.ts'
import { projectOf } from '../projects/project-of.ts'
import { currentTask } from '../find-task.ts'

export interface GateHere {
  gate: Gate
  source: 'environment' | 'project' | 'settings'
}

export async function gateHere(ledger: Ledger, place: Place): Promise<GateHere> {
  if (ledger.forcedGate) return { gate: ledger.forcedGate, source: 'environment' }
  const { key } = await projectOf(ledger, place)
  const gate = await ledger.store.read(({ sql }) => projectGate(sql, key))
  return gate ? { gate, source: 'project' } : { gate: ledger.config.gate, source: 'settings' }
}

/** Sets the gate of the project at hand, also for the task that is open there. Undefined leaves it to the settings. */
export async function chooseGate(ledger: Ledger, place: Place, gate: Gate | undefined): Promise<void> {
  const { key } = await projectOf(ledger, place)
  await ledger.store.write(({ sql, sidecar }) => {
    setProjectGate(sql, key, gate)
    const task = currentTask(sidecar, place)
    // A permission is no demand, so it makes no new revision.
    if (task && isOpen(task))
      sidecar.putContract({ ...task, ...gatePolicy(gate ?? ledger.config.gate, task) }, task.revision)
  })
}
