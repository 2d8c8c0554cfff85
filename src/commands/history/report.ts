import { invalidInput } from '../../domain/errors.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { requireFree, writeOutFile } from '../../persistence/out-file.ts'
import type { Report } from '../../export/report.ts'
import { reportHtml } from '../../export/report-html.ts'
import {
  costNote,
  dispositionCells,
  groupCells,
  headline,
  moneyText,
  number,
  share,
} from '../../export/report-tables.ts'
import { CAUSES } from '../../export/undecided.ts'
import { reportOn } from '../../service/history/report.ts'
import { told } from '../told.ts'
import type { Arguments, Call, Reply } from '../verb.ts'
import { outPath, periodOf } from './selection.ts'
import { textTable } from './table.ts'

function reportText(report: Report): string {
  const { tasks, verdicts, passedButRejected, failedButAccepted, inconclusiveReasons: reasons, thumbs } = report
  if (tasks === 0) return 'There are no tasks to report on. `/outcome backfill` builds some from earlier sessions.'
  const ratio = (part: number, whole: number): string =>
    `${number(part)} of ${number(whole)}${whole > 0 ? ` (${share(part, whole)})` : ''}`
  const figures = [
    headline(report),
    `Passed, but rejected: ${ratio(passedButRejected, verdicts.passed)}`,
    `Failed, but accepted: ${ratio(failedButAccepted, verdicts.failed)}`,
    `Tokens: ${number(report.totalTokens)}${verdicts.passed > 0 ? `; a passed task took ${number(report.tokensPerPassedTask)} on average` : ''}`,
    report.money.length > 0 && `Cost: ${moneyText(report)}`,
    thumbs.positive + thumbs.negative > 0 &&
      `Replies rated: ${number(thumbs.positive)} up, ${number(thumbs.negative)} down`,
  ]
  return [
    figures.filter(Boolean).join('\n'),
    textTable(dispositionCells(report)),
    reasons.length > 0 &&
      textTable([['Why inconclusive', 'Tasks'], ...reasons.map((each) => [CAUSES[each.reason], number(each.tasks)])]),
    textTable(groupCells('Project', report.byProject, report)),
    textTable(groupCells('Model', report.byModel, report)),
    textTable(groupCells('Week', report.byWeek, report)),
    costNote(report),
  ]
    .filter(Boolean)
    .join('\n\n')
}

export async function runReport(args: Arguments, call: Call): Promise<Reply> {
  const [typed, second] = [...args.words, ...args.values('out')]
  if (second !== undefined || (typed !== undefined && !args.flag('html')))
    throw invalidInput('a report goes to a file as one page: report --html FILE.')
  if (typed === undefined && args.flag('html') && call.surface === 'web')
    throw invalidInput("name the page's file: report --html FILE.")
  const out = typed === undefined ? undefined : { ...(await outPath(call, typed)), overwrite: args.flag('overwrite') }
  if (out) await requireFree(out)
  const report = await reportOn(call.ledger, periodOf(args), call)
  if (out) {
    await writeOutFile(out, reportHtml(report))
    return told([reason('report-written', { count: report.tasks, file: out.label })], report)
  }
  if (args.flag('html')) return { text: reportHtml(report).trimEnd(), json: report }
  return { text: reportText(report), json: report, card: { kind: 'report', report } }
}
