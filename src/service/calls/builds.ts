// What a run's build was made from. Built files lie outside the fingerprint, so only the calls that made them can tell.
import { buildsNeededBy, hasSucceeded, type PlannedBuild } from '../../checks/runs/builds.ts'
import type { PlannedTests } from '../../checks/line.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { digestOf } from '../../domain/ids.ts'
import type { Ledger } from '../ledger.ts'
import type { Call } from './call.ts'

type Build = NonNullable<Evidence['builds']>[number]

/** `current`: each was last made from the tested code. `other`: one was last made from something else, or broke. */
export type BuildState = 'current' | 'other' | 'unseen'

/** A name holds the words of a command, so only its digest is kept. */
const keyOf = (name: string): string => digestOf(name).slice(0, 16)

function recordOf(call: Call, build: PlannedBuild): Build {
  const from = hasSucceeded(build, call.output) ? call.codeOf(build).binding.fingerprint : undefined
  return { key: keyOf(build.name), from }
}

export const buildsIn = (call: Call): Build[] => call.plan.builds.map((build) => recordOf(call, build))

/** `tested` is the fingerprint of the code that the tests ran on. Undefined for a runner that needs no build. */
export async function buildStateOf(
  ledger: Ledger,
  call: Call,
  { execution, stashed }: PlannedTests,
  runner: string,
  tested: string | undefined,
): Promise<BuildState | undefined> {
  const needed = buildsNeededBy(runner, execution, call.plan.preparations)
  if (needed.length === 0) return undefined
  const start = execution.callers[0] ?? execution.step
  const rows = await ledger.store.read(({ sidecar }) => sidecar.evidence(call.contract.id))
  const earlier = rows.flatMap(({ builds = [] }) => builds)

  const states = needed.map((name): BuildState => {
    const inLine = call.plan.builds.findLast((build) => build.name === name && build.step.index <= start.index)
    if (inLine?.step === start) return 'current'
    if (inLine && stashed) return inLine.writesBefore ? 'current' : 'other'
    const latest = inLine ? recordOf(call, inLine) : earlier.findLast(({ key }) => key === keyOf(name))
    if (!latest) return 'unseen'
    return latest.from !== undefined && latest.from === tested ? 'current' : 'other'
  })
  return states.includes('other') ? 'other' : (states.find((state) => state === 'unseen') ?? 'current')
}
