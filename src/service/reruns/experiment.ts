import { reason } from '../../domain/reasons/reason.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import type { Controls } from './controls.ts'
import type { Sides } from './sides.ts'
import type { RerunFacts } from './stored.ts'
import type { Suite } from './suite.ts'
import type { Trial } from './trial.ts'
import type { Trials } from './trials.ts'

/** What each kind of rerun works with. */
export interface Experiment {
  trials: Trials
  controls: Controls
  sides: Sides
  suite: Suite
  /** Where it puts what it finds, which is kept even if a later step cannot be made. */
  found: RerunFacts
}

/** Gives `attempt` the control run of one command after another, until it can believe what it sees. */
export async function withSomeCommand<Result>(
  { controls, suite }: Experiment,
  commands: readonly string[],
  attempt: (control: Trial) => Promise<Result>,
): Promise<Result> {
  let first: RerunUnavailable | undefined
  for (const command of commands) {
    try {
      const control = await controls.today(command)
      suite.hasRun(control)
      return await attempt(control)
    } catch (error) {
      if (!(error instanceof RerunUnavailable) || error.obstacle !== 'command') throw error
      first ??= error
    }
  }
  throw first ?? new RerunUnavailable(reason('no-command-to-rerun'))
}
