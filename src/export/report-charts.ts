import { dayOf, VERDICTS, WEEK_MS, type Figures, type Group } from './report.ts'
import { headline, number, VERDICT_NAMES } from './report-tables.ts'

export const escaped = (text: string): string =>
  text.replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)

const WEEKS_CHARTED = 26
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [480, 220, 44, 10, 24]

export const legend = (): string =>
  `<p class="legend">${VERDICTS.map((status) => `<span><i class="${status}"></i>${VERDICT_NAMES[status]}</span>`).join('')}</p>`

/** The shares of the verdicts, as one bar. */
export const verdictBar = (figures: Figures): string =>
  `<div class="bar" role="img" aria-label="${headline(figures)}">${VERDICTS.filter(
    (status) => figures.verdicts[status] > 0,
  )
    .map((status) => `<i class="${status}" style="flex:${figures.verdicts[status]}"></i>`)
    .join('')}</div>`

/** The last weeks, with the empty ones between them, so that the axis is time. */
function chartedWeeks(weeks: readonly Group[]): { name: string; group?: Group }[] {
  const [first, last] = [Date.parse(weeks[0]?.name ?? ''), Date.parse(weeks.at(-1)?.name ?? '')]
  const length = Math.min(WEEKS_CHARTED, (last - first) / WEEK_MS + 1)
  return Array.from({ length }, (_, index) => dayOf(last - (length - 1 - index) * WEEK_MS)).map((name) => ({
    name,
    group: weeks.find((week) => week.name === name),
  }))
}

function roundStep(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 4, 1)))
  return power * ([1, 2, 5].find((factor) => factor * power * 4 >= most) ?? 10)
}

interface Part {
  style: string
  value: number
}

/** Stacked columns, one a week. */
export function weeklyChart(
  title: string,
  weeks: readonly Group[],
  partsOf: (week: Group) => Part[],
  describe: (week: Group) => string,
): string {
  const columns = chartedWeeks(weeks).map(({ name, group }) => ({
    name,
    parts: group ? partsOf(group) : [],
    tip: group ? describe(group) : '',
  }))
  const most = Math.max(1, ...columns.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0)))
  const step = roundStep(most)
  const steps = Math.ceil(most / step)
  const y = (value: number): number => Math.round(HEIGHT - BOTTOM - (value / (steps * step)) * (HEIGHT - BOTTOM - TOP))
  const slot = (WIDTH - LEFT) / columns.length
  const width = Math.min(slot * 0.7, 44)

  const grid = Array.from({ length: steps + 1 }, (_, index) => index * step).map(
    (value) =>
      `<line x1="${LEFT}" x2="${WIDTH}" y1="${y(value)}" y2="${y(value)}"/><text x="${LEFT - 8}" y="${y(value) + 4}" text-anchor="end">${value.toLocaleString('en-US', { notation: 'compact' })}</text>`,
  )
  const bars = columns.map(({ name, parts, tip }, index) => {
    const middle = LEFT + slot * (index + 0.5)
    let below = 0
    const stack = parts
      .filter(({ value }) => value > 0)
      .map(({ style, value }) => {
        below += value
        return `<rect class="${style}" x="${(middle - width / 2).toFixed(1)}" y="${y(below)}" width="${width.toFixed(1)}" height="${y(below - value) - y(below)}"/>`
      })
    const day = new Date(name).toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' })
    const label =
      index % Math.ceil(columns.length / 7) === 0
        ? `<text x="${middle.toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${day}</text>`
        : ''
    return `<g><title>Week of ${name}: ${tip}</title>${stack.join('')}</g>${label}`
  })
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}. The table by week has the figures.">${grid.join('')}${bars.join('')}</svg>`
}

export function rankedBars(rows: readonly { label: string; value: number }[]): string {
  const most = Math.max(...rows.map(({ value }) => value))
  return `<ul class="ranked">${rows
    .map(
      ({ label, value }) =>
        `<li><span>${escaped(label)}</span><b>${number(value)}</b><i class="inconclusive" style="width:${((100 * value) / most).toFixed(1)}%"></i></li>`,
    )
    .join('')}</ul>`
}
