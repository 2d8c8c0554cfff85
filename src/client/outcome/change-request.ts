import type { TaskPage } from '../../service/web/task-page.ts'
import { language, t } from '../words/index.ts'
import { sayIn } from '../words/say.ts'

const FAILURES_NAMED = 10

/** Notes that the agent could act on. */
const OBJECTIONS = new Set(['passes-without-change', 'untested-change', 'expectations-changed', 'suppressions-added'])

/** What the ledger has against the work, as a message to the agent. Empty if it has nothing. */
export function changeRequest({ review: { status, reasons, notes, failures } }: TaskPage): string {
  const isSound = status === 'passed' || status === 'not-run'
  const objections = [
    ...reasons.filter(({ code }) => !isSound || code === 'warning'),
    ...notes.filter(({ code }) => OBJECTIONS.has(code)).map(({ reason }) => reason),
  ]
  if (objections.length === 0) return ''
  const ofTheTask = failures.filter(({ since, requested }) => since !== 'old' || requested)
  // Old failures are named only where they are what fails the task.
  const failing = (ofTheTask.length === 0 && status === 'failed' ? failures : ofTheTask)
    .slice(0, FAILURES_NAMED)
    .map(({ test, cause }) => `- ${test}${cause ? `: ${cause}` : ''}`)
  return [
    t('request.lead'),
    ...objections.map((reason) => `- ${sayIn(language.get(), reason, 'agent')}`),
    ...(failing.length > 0 ? ['', t('request.failures'), ...failing] : []),
    '',
  ].join('\n')
}
