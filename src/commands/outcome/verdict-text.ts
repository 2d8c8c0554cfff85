import type { ChangedFile } from '../../domain/change.ts'
import type { FailingTest } from '../../domain/criterion-result.ts'
import { shortId } from '../../domain/ids.ts'
import { typed, type Audience } from '../../domain/reasons/catalogue.ts'
import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'
import type { Review } from '../../domain/review.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import type { CriterionView, RunView, TaskStory } from '../../service/tasks/views.ts'

/** How many items of a list `status` shows. `show` has them all. */
export const IN_BRIEF = 8

export function section(title: string, lines: readonly string[], most = Infinity): string[] {
  const shown = lines.length > most ? [...lines.slice(0, most - 1), `… and ${lines.length - most + 1} more`] : lines
  return lines.length > 0 ? ['', title, ...shown.map((line) => `  ${line}`)] : []
}

/** The answer first, then why, and what to do next. */
export function verdictLines(
  { status, labelStrength, reasons, caveat, notes, rerunOffer }: Review,
  audience: Audience,
): string[] {
  const words = (said: Reason): string => oneLine(inEnglish(said, audience))
  const [main = '', ...further] = reasons.map(words)
  const strength = status === 'passed' && labelStrength !== 'strong' ? ` (${labelStrength} evidence)` : ''
  const remarks = [
    ...further,
    ...notes.map((note) => `note: ${words(note.reason)}`),
    ...(rerunOffer ? [words(rerunOffer)] : []),
  ]
  return [
    `${status}${main && `: ${main}`}${caveat ? ` ${words(caveat)}` : ''}${strength}`,
    ...remarks.map((line) => `  ${line}`),
  ]
}

export function criterionLine({ id, status, description, required, severity }: CriterionView): string {
  const optional = required ? '' : ' (optional)'
  return `  ${status.padEnd(8)} ${shortId(id)}  ${oneLine(description, 120)}${severity === 'warning' ? ' (warning only)' : optional}`
}

export const noChecksHint = (audience: Audience): string =>
  `No check was found. Add one with ${typed(audience, 'check COMMAND')}, or in .dsh/outcome.yml.`

function failureLine({ test, since, flaky, cause }: FailingTest): string {
  return `${(flaky ? 'flaky' : since).padEnd(8)} ${oneLine(test, 200)}${cause ? `: ${oneLine(cause, 160)}` : ''}`
}

/** The new ones first, and beside those `status` only counts those that failed before the change too. */
function failureLines({ review: { failures }, reproduce = {} }: TaskStory, audience: Audience, most: number): string[] {
  const isBrief = most !== Infinity
  const old = failures.filter(({ since, requested }) => since === 'old' && !requested)
  const folded = isBrief && old.length < failures.length ? old : []
  const named = failures.filter((failure) => !folded.includes(failure))
  const listing = section('Failing tests', named.map(failureLine), most)
  const commands = new Set(named.flatMap(({ test }) => (Object.hasOwn(reproduce, test) ? (reproduce[test] ?? []) : [])))
  const rest = `${plural(folded.length, 'old failure')}, which ${typed(audience, 'show')} lists`
  return [
    ...listing,
    ...(folded.length > 0 ? [`  and ${rest}`] : []),
    ...section(
      'To reproduce',
      [...commands].slice(0, isBrief ? 1 : undefined).map((command) => oneLine(command)),
    ),
  ]
}

const changeLine = ({ status, role, path }: ChangedFile): string =>
  `${status.padEnd(8)} ${oneLine(path, 200)} (${role})`

function runLine({ command, outcome, reason, code }: RunView, audience: Audience): string {
  const where = { now: '', start: ' (on the starting code)', other: ' (on other code)' }[code]
  return `${outcome.padEnd(8)} \`${oneLine(command, 120)}\`: ${oneLine(inEnglish(reason, audience), 300)}${where}`
}

function factsLine({ view, request }: TaskStory, audience: Audience): string {
  const { contractId, disposition, dispositionReason, cost, branch } = view
  const decisions: Record<string, string> = {
    none: `yours to ${typed(audience, 'accept')} or ${typed(audience, 'reject')}`,
    revised: 'changes asked for',
  }
  return [
    `Task ${shortId(contractId)}${request ? ` "${oneLine(request, 80)}"` : ''}`,
    ...(branch ? [`on ${oneLine(branch, 60)}`] : []),
    ...(cost.calls > 0 ? [`${plural(cost.totalTokens, 'token')} in ${plural(cost.calls, 'model call')}`] : []),
    `${decisions[disposition] ?? disposition}${dispositionReason ? ` (${oneLine(dispositionReason, 200)})` : ''}`,
  ].join(' · ')
}

/** The verdict, what needs a person's eye, the changed files, the tests that ran, and the checks. */
export function statusLines(story: TaskStory, audience: Audience, most = IN_BRIEF, bends: string[] = []): string[] {
  const { view, review, testRuns, otherPrograms } = story
  const { status, criteria } = view
  const lacksCheck = criteria.length === 0
  return [
    ...verdictLines(review, audience),
    ...story.removedCriteria.map((name) => `  note: a person removed the check "${oneLine(inEnglish(name), 120)}".`),
    ...failureLines(story, audience, most),
    ...bends,
    ...section('Changed files', review.changes.map(changeLine), most),
    ...section(
      'Tests that ran, the latest first',
      testRuns.toReversed().map((run) => runLine(run, audience)),
      most,
    ),
    // They decide nothing, but without a check a person may want to make one of them the check.
    ...section(
      'Also ran',
      lacksCheck || most === Infinity ? otherPrograms.map((label) => oneLine(label, 120)) : [],
      most,
    ),
    '',
    ...(lacksCheck && status === 'not-run' ? [noChecksHint(audience)] : criteria.map(criterionLine)),
    factsLine(story, audience),
  ]
}

/** In the reader's own time zone. */
export const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ')
