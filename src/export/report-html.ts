import { VERSION } from '../domain/version.ts'
import { plural } from '../domain/wording.ts'
import { VERDICTS, type Group, type Report } from './report.ts'
import { escaped, legend, rankedBars, verdictBar, weeklyChart } from './report-charts.ts'
import { REPORT_STYLE } from './report-style.ts'
import {
  costNote,
  dispositionCells,
  groupCells,
  headline,
  moneyText,
  number,
  share,
  type Cells,
} from './report-tables.ts'
import { CAUSES } from './undecided.ts'

const section = (title: string, content: string): string => `<section><h2>${title}</h2>${content}</section>`
const figure = (label: string, value: string, detail: string): string =>
  `<div class="figure"><span>${label}</span><b>${escaped(value)}</b><small>${detail}</small></div>`
const note = (text: string): string => (text ? `<p class="note">${text}</p>` : '')

function table([heading = [], ...rows]: Cells, groups?: readonly Group[]): string {
  const head = heading.map((cell, column) => `<th scope="col">${cell}</th>${groups && column === 0 ? '<td></td>' : ''}`)
  const body = rows.map(([name = '', ...cells], index) => {
    const bar = groups?.[index] ? `<td>${verdictBar(groups[index])}</td>` : ''
    return `<tr><th scope="row"><bdi>${escaped(name)}</bdi></th>${bar}${cells.map((cell) => `<td>${escaped(cell)}</td>`).join('')}</tr>`
  })
  return `<div class="scroll"><table${groups ? ' class="groups"' : ''}><thead><tr>${head.join('')}</tr></thead><tbody>\n${body.join('\n')}\n</tbody></table></div>`
}

function keyFigures(report: Report): string {
  const { tasks, verdicts, passedButRejected, failedButAccepted } = report
  const judged = tasks - verdicts['not-run']
  return `<div class="figures">${[
    figure('Passed', share(verdicts.passed, judged), `${number(verdicts.passed)} of ${number(judged)} judged`),
    figure(
      'Passed, but rejected',
      share(passedButRejected, verdicts.passed),
      `${number(passedButRejected)} of ${number(verdicts.passed)} passed`,
    ),
    figure(
      'Failed, but accepted',
      share(failedButAccepted, verdicts.failed),
      `${number(failedButAccepted)} of ${number(verdicts.failed)} failed`,
    ),
    figure('Tokens a passed task', number(report.tokensPerPassedTask), `${number(report.totalTokens)} in all tasks`),
    report.money.length > 0 ? figure('Cost', moneyText(report), 'by your price table') : '',
  ].join('')}</div>`
}

function body(report: Report): string[] {
  const { byWeek, inconclusiveReasons: reasons, thumbs } = report
  const grouped = (title: string, groups: readonly Group[]): string =>
    section(`By ${title.toLowerCase()}`, table(groupCells(title, groups, report), groups))
  return [
    `<header><h1>Outcome report</h1><p>${headline(report)}</p>${verdictBar(report)}${legend()}</header>`,
    keyFigures(report),
    '<div class="pair">',
    section(
      'Tasks by week',
      weeklyChart(
        'Tasks by week',
        byWeek,
        ({ verdicts }) => VERDICTS.map((style) => ({ style, value: verdicts[style] })),
        headline,
      ),
    ),
    section(
      'Tokens a passed task, by week',
      weeklyChart(
        'Tokens a passed task, by week',
        byWeek,
        (week) => [{ style: 'tokens', value: week.tokensPerPassedTask ?? 0 }],
        (week) => `${number(week.tokensPerPassedTask)} over ${plural(week.verdicts.passed, 'task')}`,
      ),
    ),
    section(
      'What people decided',
      table(dispositionCells(report)) +
        note(
          thumbs.positive + thumbs.negative > 0
            ? `Replies rated: ${number(thumbs.positive)} up, ${number(thumbs.negative)} down.`
            : '',
        ),
    ),
    section(
      'Why tasks were inconclusive',
      reasons.length > 0
        ? rankedBars(reasons.map(({ reason, tasks }) => ({ label: CAUSES[reason], value: tasks })))
        : note('None was.'),
    ),
    '</div>',
    grouped('Project', report.byProject),
    grouped('Model', report.byModel),
    grouped('Week', byWeek.toReversed()),
    `<footer>Each task counts with its last recorded verdict, under the model that used most of its tokens. Tokens/pass is the mean of the passed tasks.
Weeks start on Monday, UTC. ${costNote(report)} Written by dsh-outcome-ledger ${VERSION}.</footer>`,
  ]
}

/** One page without a script. Its policy lets it load nothing, whatever a name holds. */
export const reportHtml = (report: Report): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Outcome report</title>
<style>${REPORT_STYLE}</style>
</head>
<body><main>
${report.tasks > 0 ? body(report).join('\n') : '<header><h1>Outcome report</h1><p>There are no tasks to report on.</p></header>'}
</main></body>
</html>
`
