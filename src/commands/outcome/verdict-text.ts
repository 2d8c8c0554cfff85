import type { ChangedFile } from '../../domain/change.ts'
import type { FailingTest } from '../../domain/criterion-result.ts'
import { shortId } from '../../domain/ids.ts'
import { typed, type Audience } from '../../domain/reasons/catalogue.ts'
import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'
import type { Review } from '../../domain/review.ts'
import { standingOf } from '../../domain/standing.ts'
import { oneLine, plural } from '../../domain/wording.ts'
import type { CriterionView, RunView, TaskStory } from '../../service/tasks/views.ts'

/** How many items of a list `status` shows. `show` has them all. */
export const IN_BRIEF = 8

export function section(title: string, lines: readonly string[], most = Infinity): string[] {
  const shown = lines.length > most ? [...lines.slice(0, most - 1), `… and ${lines.length - most + 1} more`] : lines
  return lines.length > 0 ? ['', title, ...shown.map((line) => `  ${line}`)] : []
}

const wordsOf = (said: Reason, audience: Audience): string => oneLine(inEnglish(said, audience))

function headline({ status, labelStrength, reasons: [main], caveat }: Review, audience: Audience): string {
  const strength = status === 'passed' && labelStrength !== 'strong' ? ` (${labelStrength} evidence)` : ''
  const why = main ? `: ${wordsOf(main, audience)}` : ''
  return `${status}${why}${caveat ? ` ${wordsOf(caveat, audience)}` : ''}${strength}`
}

/** What there is to say beyond the headline, with what the reruns showed apart. */
function remarksOf({ reasons, notes, rerunOffer }: Review, audience: Audience): Record<'own' | 'ofReruns', string[]> {
  const noted = (isFromRerun: boolean): string[] =>
    notes.filter((note) => note.isFromRerun === isFromRerun).map((note) => `note: ${wordsOf(note.reason, audience)}`)
  const further = [...(rerunOffer ? [rerunOffer] : []), ...reasons.slice(1)].map((said) => wordsOf(said, audience))
  return { own: [...further, ...noted(false)], ofReruns: noted(true) }
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

/** The answer first, then why, and what to do next. */
export function verdictLines(review: Review, audience: Audience): string[] {
  const { own, ofReruns } = remarksOf(review, audience)
  return [headline(review, audience), ...indented([...own, ...ofReruns])]
}

export function criterionLine({ id, status, description, required, severity }: CriterionView): string {
  const optional = required ? '' : ' (optional)'
  return `  ${status.padEnd(8)} ${shortId(id)}  ${oneLine(description, 120)}${severity === 'warning' ? ' (warning only)' : optional}`
}

export const noChecksHint = (audience: Audience): string =>
  `No check was found. Add one with ${typed(audience, 'check COMMAND')}, or in .dsh/outcome.yml.`

function failureLine(failure: FailingTest): string {
  const { test, cause } = failure
  return `${standingOf(failure).padEnd(8)} ${oneLine(test, 200)}${cause ? `: ${oneLine(cause, 160)}` : ''}`
}

/** The new ones first, and beside those `status` only counts those that failed before the change too. */
function failureLines({ review: { failures }, reproduce = {} }: TaskStory, audience: Audience, most: number): string[] {
  const isBrief = most !== Infinity
  const old = failures.filter(({ since, requested }) => since === 'old' && !requested)
  const folded = isBrief && old.length < failures.length ? old : []
  const named = failures.filter((failure) => !folded.includes(failure))
  const listing = section('Failing tests', named.map(failureLine), most)
  const open = named.filter(({ known }) => !isBrief || !known)
  const commands = new Set(open.flatMap(({ test }) => (Object.hasOwn(reproduce, test) ? (reproduce[test] ?? []) : [])))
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

/** Of a failed run only the counts, since the failures are named above. */
export function resultOf(run: Pick<RunView, 'outcome' | 'passed' | 'failed' | 'skipped'>, words: string): string {
  if (run.outcome !== 'fail' || !run.failed) return words
  return (['failed', 'passed', 'skipped'] as const)
    .flatMap((kind) => (run[kind] ? `${run[kind]} ${kind}` : []))
    .join(', ')
}

function runLine(run: RunView, audience: Audience): string {
  const { command, outcome, reason, code } = run
  const where = { now: '', start: ' (on the starting code)', other: ' (on other code)' }[code]
  const result = resultOf(run, oneLine(inEnglish(reason, audience), 300))
  return `${outcome.padEnd(8)} \`${oneLine(command, 120)}\`: ${result}${where}`
}

/** A remark stands right below the headline, unless a listing has come between. */
function attentionLines(story: TaskStory, audience: Audience, most: number, bends: string[]): string[] {
  const { own, ofReruns } = remarksOf(story.review, audience)
  const removals = story.removedCriteria.map(
    (name) => `note: a person removed the check "${oneLine(inEnglish(name), 120)}".`,
  )
  const failures = failureLines(story, audience, most)
  const remarks = [...own, ...removals]
  return [
    ...failures,
    ...(failures.length > 0 ? section('Also needs your eye', remarks) : indented(remarks)),
    ...bends,
    ...(failures.length + bends.length > 0 ? section('What the reruns showed', ofReruns) : indented(ofReruns)),
  ]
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
    headline(review, audience),
    ...attentionLines(story, audience, most, bends),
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
    ...(lacksCheck && status === 'not-run' ? [noChecksHint(audience)] : []),
    ...(lacksCheck ? [] : ['Criteria', ...criteria.map(criterionLine), '']),
    factsLine(story, audience),
  ]
}

/** In the reader's own time zone. */
export const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ')
