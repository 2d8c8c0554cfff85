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

/** A finding that needs revalidation is not called supported. */
export function briefOf({
  id,
  statement,
  claimKind,
  epistemicState,
  lifecycleState,
  applicability,
  reasons,
}: FindingView): string {
  const causes = reasons
    .filter((reason) => reason.applicability === applicability)
    .slice(0, 2)
    .map(({ text }) => oneLine(text, 160))
  const standing = [
    claimKind,
    lifecycleState !== 'current' && lifecycleState,
    !(applicability === 'needs_revalidation' && epistemicState === 'supported') && STATES[epistemicState],
    applicability !== 'applicable' && `${DOUBTS[applicability]}: ${quoted(causes.join('; '))}`,
  ]
  return `${shortId(id)} [${standing.filter(Boolean).join('; ')}] ${quoted(statement)}`
}
