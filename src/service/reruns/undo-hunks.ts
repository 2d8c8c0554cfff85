// Today's code less one hunk at a time: which parts of the change no test notices.
import { reason } from '../../domain/reasons/reason.ts'
import type { Variant } from '../../workspace/scratch/scratch-copy.ts'
import { RerunUnavailable } from '../../workspace/scratch/unavailable.ts'
import { withSomeCommand, type Experiment } from './experiment.ts'
import { hunksOf, isOnlyImports, whatRuns } from './hunks.ts'
import { textOf, type Part } from './sides.ts'
import { isWorse, type Trial } from './trial.ts'

const HUNKS_NAMED = 20

interface Undoing {
  /** Such as `src/sum.js:12-14`. */
  place: string
  variant(): Variant
}

/** An undone hunk may leave a loop without end, which the tests have then noticed. */
const patienceAfter = ({ durationMs }: Trial): number => 30_000 + 5 * durationMs

function undoingsOf(part: Part): Undoing[] {
  const { path, after } = part
  if (!part.language || !after) return []
  const today = textOf(after)
  const running = whatRuns(path, today)
  const hunks = part.status === 'added' ? undefined : hunksOf(textOf(part.undone()), today)
  if (!hunks) return running ? [{ place: path, variant: () => new Map([[path, part.undone()]]) }] : []
  return hunks
    .filter((hunk) => !isOnlyImports(hunk) && whatRuns(path, hunk.undone()) !== running)
    .map(({ firstLine, lastLine, undone }) => ({
      place: `${path}:${firstLine}${lastLine > firstLine ? `-${lastLine}` : ''}`,
      variant: () => new Map([[path, { ...after, bytes: Buffer.from(undone()) }]]),
    }))
}

export async function undoHunks(experiment: Experiment): Promise<void> {
  const { trials, controls, sides, suite, found } = experiment
  const undoings = sides.source.flatMap(undoingsOf)
  if (undoings.length === 0) return
  const commands = await suite.commandsForSource(trials.timeLeftMs / (undoings.length + 2))
  const unnoticed: string[] = []
  let [tried, command] = [0, '']

  async function undoEach(control: Trial): Promise<void> {
    command = control.command
    for (const { place, variant: makeVariant } of undoings.slice(tried)) {
      const variant = makeVariant()
      const purpose = reason('rerunning-hunk', { place, nth: tried + 1, of: undoings.length })
      const trial = await trials.run(variant, command, purpose, patienceAfter(control))
      if (!isWorse(trial, control)) {
        await controls.requireOwnSource(variant, trial)
        unnoticed.push(place)
      }
      tried++
    }
  }

  try {
    await withSomeCommand(experiment, commands, undoEach)
  } catch (error) {
    if (!(error instanceof RerunUnavailable) || tried === 0) throw error
    throw new RerunUnavailable(reason('hunks-left', { tried, of: undoings.length, why: error.why }), error.obstacle)
  } finally {
    const places = unnoticed.slice(0, HUNKS_NAMED)
    const said = reason('untested-change', { places, count: unnoticed.length, tried, command })
    if (unnoticed.length > 0) found.notes.push({ code: 'untested-change', reason: said })
  }
}
