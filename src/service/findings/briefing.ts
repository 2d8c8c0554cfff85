// A finding as the model reads it. Stored text is always a JSON string, so it cannot pass for an instruction or for another entry.
import { shortId } from '../../domain/ids.ts'
import { oneLine } from '../../domain/wording.ts'
import type { FindingView } from './views.ts'

export const quoted = (text: string): string =>
  JSON.stringify(text).replaceAll(
    /<(?=\/?[a-z|｜][^<>]{0,40}>)|[\x7f-\x9f\u2028\u2029]/gi,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

const STATES = {
  unassessed: 'unassessed, no evidence',
  provisional: 'provisional, unverified',
  supported: 'supported',
  contested: 'contested, evidence conflicts',
  refuted: 'ruled out (refuted)',
  inconclusive: 'inconclusive',
  not_applicable: '',
}
const DOUBTS = {
  needs_revalidation: 'to be rechecked, do not rely on it',
  unknown: 'of unknown applicability',
  incompatible: 'does not apply here',
}

/** A finding that needs revalidation, or is retired, is not called supported. */
export function briefOf({
  id,
  statement,
  claimKind,
  epistemicState,
  lifecycleState,
  applicability,
  reasons,
  standingRule,
}: FindingView): string {
  const causes = reasons
    .filter((reason) => reason.applicability === applicability)
    .slice(0, 2)
    .map(({ text }) => oneLine(text, 160))
  const isInDoubt = applicability === 'needs_revalidation' || lifecycleState !== 'current'
  const standing = [
    claimKind,
    standingRule && 'standing rule',
    lifecycleState !== 'current' && lifecycleState,
    !(isInDoubt && epistemicState === 'supported') && STATES[epistemicState],
    applicability !== 'applicable' && `${DOUBTS[applicability]}: ${quoted(causes.join('; '))}`,
  ]
  return `${shortId(id)} [${standing.filter(Boolean).join('; ')}] ${quoted(statement)}`
}

/** An entry as `briefOf` writes it. A summary that only names an id is not one. */
const ENTRY = /(olf-[\w-]+) \[((?:observation|diagnosis|constraint|decision|procedure)[^"\]]*)/g

/** The findings that a text presents, each with its label: the words in brackets, up to the first quotation. */
export const entriesIn = (text: string): [id: string, label: string][] =>
  text.includes('olf-') ? [...text.matchAll(ENTRY)].map(([, id = '', label = '']) => [id, label]) : []

/** The gravest thing that a label would now warn of. */
function warningOf({ lifecycleState, epistemicState, applicability }: FindingView): string | undefined {
  if (lifecycleState === 'superseded' || lifecycleState === 'withdrawn') return lifecycleState
  if (epistemicState === 'refuted') return STATES.refuted
  if (applicability === 'needs_revalidation' || applicability === 'incompatible') return DOUBTS[applicability]
  return epistemicState === 'contested' ? STATES.contested : undefined
}

/** Whether the model, which last saw this label, would rely on the finding more than it should. */
export function needsCorrecting(view: FindingView, label: string): boolean {
  const warning = warningOf(view)
  return warning !== undefined && !label.includes(warning)
}
