import { shortId } from '../../domain/ids.ts'
import type { Verdict } from '../../domain/verification-run.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import type { CriterionView, TaskView } from '../../service/tasks/views.ts'

/** Stored reasons name a verb without saying how it is typed, which depends on where they are shown. */
const withPrefix = (reason: string, prefix: string): string =>
  reason.replaceAll(/`(?=verify --run`|waive test-integrity |check COMMAND`)/g, `\`${prefix} `)

/** The answer first, then why, and what to do next. */
export function verdictLines(
  { status, labelStrength, reasons }: Pick<Verdict, 'status' | 'labelStrength' | 'reasons'>,
  prefix: string,
): string[] {
  const [main = '', ...further] = reasons.map((reason) => withPrefix(oneLine(reason), prefix))
  const caveat = status === 'passed' && labelStrength !== 'strong' ? ` (${labelStrength} evidence)` : ''
  return [`${status}${main && `: ${main}`}${caveat}`, ...further.map((reason) => `  ${reason}`)]
}

export function criterionLine({ id, status, description, required, severity }: CriterionView): string {
  const weight = severity === 'warning' ? ' (warning only)' : required ? '' : ' (optional)'
  return `  ${status.padEnd(8)} ${shortId(id)}  ${oneLine(description, 120)}${weight}`
}

export const noChecksHint = (prefix: string): string =>
  `No check was found. Add one with \`${prefix} check COMMAND\`, or in .dsh/outcome.yml.`

export function statusLines(view: TaskView, prefix: string): string[] {
  const { contractId, status, disposition, criteria, cost, goal } = view
  const facts = [
    `Task ${shortId(contractId)}${goal ? ` "${oneLine(goal, 80)}"` : ''}`,
    ...(cost.calls > 0 ? [`${plural(cost.totalTokens, 'token')} in ${plural(cost.calls, 'model call')}`] : []),
    disposition === 'none'
      ? `yours to \`${prefix} accept\` or \`${prefix} reject\``
      : disposition === 'revised'
        ? 'changes asked for'
        : disposition,
  ]
  const checks = criteria.length === 0 && status === 'not-run' ? [noChecksHint(prefix)] : criteria.map(criterionLine)
  return [...verdictLines(view, prefix), '', ...checks, facts.join(' · ')]
}

/** In the reader's own time zone. */
export const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ')
