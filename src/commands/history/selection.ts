import * as z from 'zod'
import { dispositionStatusSchema } from '../../domain/disposition.ts'
import { invalidInput } from '../../domain/errors.ts'
import { runStatusSchema } from '../../domain/verification-run.ts'
import { didYouMean, oneLine } from '../../domain/wording.ts'
import type { UserPath } from '../../persistence/out-file.ts'
import type { TaskSelection } from '../../service/history/scan.ts'
import { outputPath } from '../../service/history/user-paths.ts'
import { findTask } from '../../service/find-task.ts'
import type { Arguments, Call } from '../verb.ts'

const DAY_MS = 86_400_000
const FILTERS = ['status', 'disposition', 'since', 'until', 'training-candidates']

function choices<Choice extends string>(args: Arguments, name: string, known: readonly Choice[]): Choice[] | undefined {
  if (!args.flag(name)) return undefined
  return args
    .values(name)
    .flatMap((value) => value.split(','))
    .map((typed) => {
      const choice = known.find((each) => each === typed.trim().toLowerCase())
      if (!choice)
        throw invalidInput(
          `--${name} takes ${known.join(', ')}, not "${oneLine(typed, 40)}".${didYouMean(typed, known)}`,
        )
      return choice
    })
}

/** The first millisecond of what was typed, and the first one after it. */
function span(args: Arguments, name: string): [number, number] | undefined {
  const typed = args.value(name)?.trim()
  if (typed === undefined) return undefined
  const isDay = z.iso.date().safeParse(typed).success
  if (!isDay && !z.iso.datetime({ offset: true }).safeParse(typed).success) {
    throw invalidInput(
      `--${name} takes a date such as 2026-01-31, or a time such as 2026-01-31T09:00:00+08:00, not "${oneLine(typed, 40)}".`,
    )
  }
  return [Date.parse(typed), Date.parse(typed) + (isDay ? DAY_MS : 1)]
}

export function periodOf(args: Arguments): Pick<TaskSelection, 'since' | 'before'> {
  const [since, before] = [span(args, 'since')?.[0], span(args, 'until')?.[1]]
  if ((since ?? -Infinity) >= (before ?? Infinity)) throw invalidInput('--since is later than --until.')
  return { since, before }
}

/** `words` are the ids; without one, and without --all, it is the current task. */
export async function selectionOf(
  args: Arguments,
  { ledger, place }: Call,
  words: readonly string[],
): Promise<TaskSelection> {
  const filter = FILTERS.find((name) => args.flag(name))
  if (args.flag('all') && words.length > 0) throw invalidInput('give ids or --all, not both.')
  if (filter && !args.flag('all') && words.length === 0)
    throw invalidInput(`--${filter} chooses among tasks. Add --all.`)
  return {
    statuses: choices(args, 'status', runStatusSchema.options),
    dispositions: choices(args, 'disposition', dispositionStatusSchema.options),
    ...periodOf(args),
    trainingCandidates: args.flag('training-candidates'),
    ids: args.flag('all')
      ? undefined
      : await ledger.store.read(({ sidecar }) =>
          (words.length > 0 ? words : [undefined]).map((id) => findTask(sidecar, place, id).id),
        ),
  }
}

/** The arguments that choose the same tasks again, also after another has become the current one. */
export const selectionWords = (args: Arguments, { ids }: TaskSelection): string =>
  [
    ...(ids ?? ['--all']),
    ...FILTERS.flatMap((name) => args.values(name).map((value) => `--${name} ${value.replaceAll(/\s/g, '')}`.trim())),
  ].join(' ')

export const inputPath = async (call: Call, typed: string): Promise<UserPath> => ({
  path: await call.resolvePath(typed),
  label: oneLine(typed),
})

export const outPath = async (call: Call, typed: string): Promise<UserPath> =>
  outputPath(call.ledger, await call.resolvePath(typed), oneLine(typed))
