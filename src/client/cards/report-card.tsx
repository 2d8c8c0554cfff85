import type { ReactNode } from 'react'
import type { Figures as Totals, Report } from '../../export/report.ts'
import { VERDICTS } from '../outcome/verdict.tsx'
import { Prose } from '../parts/marks.tsx'
import { Facts, Figures } from '../parts/tables.tsx'
import { numberText, t } from '../words/index.ts'

const DISPOSITIONS = ['accepted', 'revised', 'rejected', 'abandoned'] as const

function costOf({ money, unpricedCalls }: Totals): string | null {
  const sums = money.map(({ currency, amount }) => `${amount.toFixed(amount < 1 ? 4 : 2)} ${currency}`)
  return sums.length === 0 ? null : `${unpricedCalls > 0 ? '≥ ' : ''}${sums.join(' + ')}`
}

function factsOf(report: Report): [string, string][] {
  const { tasks, verdicts, passedButRejected, failedButAccepted, totalTokens, thumbs } = report
  const facts: [string, string | null][] = [
    [t('report.tasks'), numberText(tasks)],
    [t('report.passedButRejected'), t('report.ratio', { part: passedButRejected, whole: verdicts.passed })],
    [t('report.failedButAccepted'), t('report.ratio', { part: failedButAccepted, whole: verdicts.failed })],
    [t('report.tokens'), numberText(totalTokens)],
    [t('report.cost'), costOf(report)],
    [t('report.thumbs'), thumbs.positive + thumbs.negative > 0 ? t('report.rated', thumbs) : null],
  ]
  return facts.filter((fact): fact is [string, string] => fact[1] !== null)
}

function Decisions({ report: { verdicts, dispositionsByVerdict } }: { report: Report }): ReactNode {
  const heading = [t('verdict'), t('report.tasks'), ...DISPOSITIONS.map((each) => t(`disposition.${each}`))]
  const rows = VERDICTS.map((status) => {
    const counts = dispositionsByVerdict[status]
    return [t(`verdict.${status}`), verdicts[status], ...DISPOSITIONS.map((each) => counts[each]), counts.none]
  })
  return <Figures heading={[...heading, t('report.undecided')]} rows={rows} />
}

function Groups({ report, by }: { report: Report; by: 'byProject' | 'byModel' | 'byWeek' }): ReactNode {
  const ifPriced = <Cell,>(cell: Cell): Cell[] => (report.money.length > 0 ? [cell] : [])
  const names = VERDICTS.map((status) => t(`verdict.${status}`))
  const rows = report[by].map((group) => [
    group.name,
    ...VERDICTS.map((status) => group.verdicts[status]),
    group.totalTokens,
    group.tokensPerPassedTask,
    ...ifPriced(costOf(group)),
  ])
  const heading = [t(`report.${by}`), ...names, t('report.tokens'), t('report.perPass'), ...ifPriced(t('report.cost'))]
  return <Figures heading={heading} rows={rows} />
}

export function ReportCard({ report }: { report: Report }): ReactNode {
  if (report.tasks === 0)
    return (
      <p>
        <Prose text={t('report.none')} />
      </p>
    )
  const causes = report.inconclusiveReasons.map(({ reason, tasks }) => [t(`cause.${reason}`), tasks])
  return (
    <>
      <Facts facts={factsOf(report)} />
      <Decisions report={report} />
      {causes.length > 0 && <Figures heading={[t('report.causes'), t('report.tasks')]} rows={causes} />}
      <Groups report={report} by="byProject" />
      <Groups report={report} by="byModel" />
      <Groups report={report} by="byWeek" />
      {report.unpricedCalls > 0 && <p className="olg-muted">{t('report.unpriced', { n: report.unpricedCalls })}</p>}
    </>
  )
}
