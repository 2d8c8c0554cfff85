import type { RunStatus } from '../../domain/verification-run.ts'
import type { VerdictPoint } from '../../service/web/project-tasks.ts'

const MOST_PERIODS = 31
const FEWEST_PERIODS = 7

/** For each unit, the start of the period `back` before the one that holds `date`, in the reader's time zone. */
const UNITS = {
  day: (date, back) => new Date(date.getFullYear(), date.getMonth(), date.getDate() - back),
  week: (date, back) =>
    new Date(date.getFullYear(), date.getMonth(), date.getDate() - ((date.getDay() + 6) % 7) - 7 * back),
  month: (date, back) => new Date(date.getFullYear(), date.getMonth() - back),
  year: (date, back) => new Date(date.getFullYear() - back, 0),
} satisfies Record<string, (date: Date, back: number) => Date>

export type Unit = 'task' | keyof typeof UNITS

export interface Period {
  start: number
  counts: Record<RunStatus, number>
}

function periodOf(start: number, points: readonly VerdictPoint[]): Period {
  const counts = { passed: 0, failed: 0, inconclusive: 0, 'not-run': 0 }
  for (const { status } of points) counts[status]++
  return { start, counts }
}

/** Counts verdicts by the finest unit that fits the chart. `points` and the result are oldest first. */
export function periodsOf(points: readonly VerdictPoint[]): { unit: Unit; periods: Period[] } {
  const [first, last] = [points[0]?.at ?? 0, new Date(points.at(-1)?.at ?? 0)]
  // One day's work would be a single bar.
  if (points.length <= MOST_PERIODS && first >= UNITS.day(last, 0).getTime())
    return { unit: 'task', periods: points.map((point) => periodOf(point.at, [point])) }

  const unit =
    (['day', 'week', 'month'] as const).find((each) => UNITS[each](last, MOST_PERIODS - 1).getTime() <= first) ?? 'year'
  const periods: Period[] = []
  for (let end = Infinity; end > first || periods.length < FEWEST_PERIODS;) {
    const start = UNITS[unit](last, periods.length).getTime()
    periods.unshift(
      periodOf(
        start,
        points.filter(({ at }) => at >= start && at < end),
      ),
    )
    end = start
  }
  return { unit, periods }
}
