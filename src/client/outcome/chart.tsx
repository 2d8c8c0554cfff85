import type { ReactNode } from 'react'
import type { VerdictPoint } from '../../service/web/project-tasks.ts'
import { dateText, numberText, t, timeText } from '../words/index.ts'
import { periodsOf, type Period, type Unit } from './periods.ts'
import { VERDICTS } from './verdict.tsx'

const DATE_FORMATS = {
  day: { month: 'short', day: 'numeric' },
  week: { month: 'short', day: 'numeric' },
  month: { year: 'numeric', month: 'short' },
  year: { year: 'numeric' },
} as const

const nameOf = (unit: Unit, { start }: Period): string =>
  unit === 'task' ? timeText(start) : dateText(start, DATE_FORMATS[unit])
const sizeOf = ({ counts }: Period): number => VERDICTS.reduce((sum, status) => sum + counts[status], 0)

/** Each verdict has its own pattern as well as its colour. */
export function Chart({ points }: { points: VerdictPoint[] }): ReactNode {
  const { unit, periods } = periodsOf(points)
  const tallest = Math.max(...periods.map(sizeOf))
  const labelled = (index: number): boolean => (periods.length - 1 - index) % Math.ceil(periods.length / 4) === 0
  return (
    <figure className="olg-chart" aria-label={t('chart')} data-unit={unit}>
      <figcaption>
        <span>
          {t('chart.span', { n: points.length })}
          {unit !== 'task' && t(`chart.${unit}`)}
        </span>
        {VERDICTS.map((status) => (
          <span key={status} className="olg-key">
            <i data-verdict={status} />
            {t(`verdict.${status}`)} <b>{numberText(points.filter((point) => point.status === status).length)}</b>
          </span>
        ))}
      </figcaption>
      <div className="olg-bars">
        {periods.map((period, index) => {
          const present = VERDICTS.filter((status) => period.counts[status] > 0)
          const label = `${nameOf(unit, period)}: ${present.map((status) => `${t(`verdict.${status}`)} ${period.counts[status]}`).join(', ') || 0}`
          return (
            <div
              key={index}
              className="olg-bar"
              role="img"
              aria-label={label}
              title={label}
              data-label={labelled(index) ? nameOf(unit, period) : undefined}
            >
              {present.map((status) => (
                <i
                  key={status}
                  data-verdict={status}
                  style={{ height: `${(period.counts[status] / tallest) * 100}%` }}
                />
              ))}
              {unit !== 'task' && present.length > 0 && <small>{sizeOf(period)}</small>}
            </div>
          )
        })}
      </div>
    </figure>
  )
}
