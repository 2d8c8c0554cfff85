import { inEnglish } from '../../domain/reasons/reason.ts'
import { oneLine } from '../../domain/wording.ts'
import type { ShownBend } from '../../service/integrity/shown-bends.ts'
import type { TaskStory } from '../../service/tasks/views.ts'
import type { Call } from '../verb.ts'
import { section } from './verdict-text.ts'

const TITLES = {
  weakening: 'Weakened checks, all of which a waiver would accept',
  expectation: 'Expectations that changed with the source',
  suppression: 'Silenced warnings',
}

function changedLines({ before, after, omitted }: ShownBend, most: number): string[] {
  const [old, now] = [before.slice(0, most), after.slice(0, most)]
  const more = omitted + before.length + after.length - old.length - now.length
  return [
    ...old.map(({ number, text }) => `  - ${number}: ${text}`),
    ...now.map(({ number, text }) => `  + ${number}: ${text}`),
    ...(more > 0 ? [`  … and ${more} more`] : []),
  ]
}

/** Every bend of the task. Only the binary shows their lines, at most `most` a side: a slash command's reply is kept in the session log. */
export async function bendLines(
  { ledger, place, surface }: Call,
  { view, review }: TaskStory,
  most: number,
): Promise<string[]> {
  const isNoted = review.notes.some(({ code }) => code === 'expectations-changed' || code === 'suppressions-added')
  if (!isNoted && !review.isWeakened) return []
  const [{ shownBends }, { loadTask }] = await Promise.all([
    import('../../service/integrity/shown-bends.ts'),
    import('../../service/verdict/task.ts'),
  ])
  const bends = await shownBends(ledger, place, await loadTask(ledger, view.contractId, place))
  return [...Map.groupBy(bends, ({ kind }) => kind)].flatMap(([kind, some]) =>
    section(
      TITLES[kind],
      some.flatMap((bend) => [
        oneLine(inEnglish(bend.reason)),
        ...(surface === 'binary' ? changedLines(bend, most) : []),
      ]),
    ),
  )
}
