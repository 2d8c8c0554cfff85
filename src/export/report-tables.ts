import type { DispositionStatus } from '../domain/disposition.ts'
import type { RunStatus } from '../domain/verification-run.ts'
import { plural } from '../domain/wording.ts'
import { VERDICTS, type Figures, type Group, type Report } from './report.ts'

/** The first row is the heading, and the first column names the row. The terminal and the page show the same cells. */
export type Cells = string[][]

export const VERDICT_NAMES: Record<RunStatus, string> = {
  passed: 'Passed',
  failed: 'Failed',
  inconclusive: 'Inconclusive',
  'not-run': 'Not run',
}
const DISPOSITION_NAMES: Record<DispositionStatus, string> = {
  accepted: 'Accepted',
  revised: 'Revised',
  rejected: 'Rejected',
  abandoned: 'Abandoned',
  none: 'None',
}

export const number = (value: number | null): string => value?.toLocaleString('en-US') ?? '-'
export const share = (part: number, whole: number): string => (whole > 0 ? `${Math.round((100 * part) / whole)}%` : '-')

export function moneyText({ money, unpricedCalls }: Figures): string {
  const sums = money.map(
    ({ currency, amount }) =>
      `${amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: amount < 1 ? 4 : 2 })} ${currency}`,
  )
  return sums.length === 0 ? '-' : `${unpricedCalls > 0 ? '≥ ' : ''}${sums.join(' + ')}`
}

export function costNote({ money, unpricedCalls }: Figures): string {
  if (unpricedCalls === 0) return ''
  return money.length === 0
    ? 'No cost is shown: cost.priceTable has no price for these models.'
    : `The cost leaves out ${plural(unpricedCalls, 'model call')} without a price in cost.priceTable.`
}

export const headline = ({ tasks, verdicts }: Pick<Figures, 'tasks' | 'verdicts'>): string =>
  `${plural(tasks, 'task')}: ${VERDICTS.map((status) => `${number(verdicts[status])} ${VERDICT_NAMES[status].toLowerCase()}`).join(', ')}`

export function dispositionCells({ dispositionsByVerdict: matrix, verdicts }: Report): Cells {
  const dispositions = Object.keys(DISPOSITION_NAMES) as DispositionStatus[]
  return [
    ['Verdict', 'Tasks', ...Object.values(DISPOSITION_NAMES)],
    ...VERDICTS.map((status) => [
      VERDICT_NAMES[status],
      number(verdicts[status]),
      ...dispositions.map((each) => number(matrix[status][each])),
    ]),
  ]
}

export function groupCells(title: string, groups: readonly Group[], { money }: Report): Cells {
  const cost = (text: string): string[] => (money.length > 0 ? [text] : [])
  return [
    [title, 'Tasks', ...Object.values(VERDICT_NAMES), 'Tokens', 'Tokens/pass', ...cost('Cost')],
    ...groups.map((group) => [
      group.name,
      ...[
        group.tasks,
        ...VERDICTS.map((status) => group.verdicts[status]),
        group.totalTokens,
        group.tokensPerPassedTask,
      ].map(number),
      ...cost(moneyText(group)),
    ]),
  ]
}
