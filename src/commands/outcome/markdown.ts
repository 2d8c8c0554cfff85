// A verdict as a comment on a pull request. Test names, paths and commands are the branch's words, and must stay text.
import { oneLine } from '../../domain/wording.ts'
import type { TaskView } from '../../service/tasks/views.ts'
import { standingOf } from '../../domain/standing.ts'

const FAILURES_LISTED = 50
const LINE_CHARACTERS = 1_000

/** In a code span or block nothing is markup, and GitHub makes no link, mention or reference either. */
const fenceFor = (text: string, least: number): string =>
  '`'.repeat(Math.max(least - 1, ...Array.from(text.matchAll(/`+/g), ([ticks]) => ticks.length)) + 1)

function span(text: string): string {
  const line = oneLine(text, LINE_CHARACTERS)
  const fence = fenceFor(line, 1)
  return `${fence} ${line} ${fence}`
}

function block(lines: readonly string[]): string {
  const text = lines.map((line) => oneLine(line, LINE_CHARACTERS)).join('\n')
  const fence = fenceFor(text, 3)
  return `${fence}text\n${text}\n${fence}`
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join('\n')] : []
}

export function verdictMarkdown({ status, goal, reasons, criteria, failures, notes }: TaskView): string {
  const failing = failures
    .slice(0, FAILURES_LISTED)
    .map((failure) => `**${standingOf(failure)}** ${span(failure.test)}`)
  if (failures.length > FAILURES_LISTED) failing.push(`and ${failures.length - FAILURES_LISTED} more`)
  return [
    `## Outcome: ${status}`,
    ...(goal ? [span(goal)] : []),
    ...(reasons.length > 0 ? [block(reasons)] : []),
    ...section('Failing tests', failing),
    ...section(
      'Notes',
      notes.map(({ code, text }) => `**${code}** ${span(text)}`),
    ),
    ...section(
      'Checks',
      criteria.map((criterion) => `**${criterion.status}** ${span(criterion.description)}`),
    ),
  ].join('\n\n')
}
