// The rules that tie a finding's epistemic state to its evidence.
import { digestOf } from '../ids.ts'
import { reason, type Reason } from '../reasons/reason.ts'
import type { Actor, Cited, CitedRun, EpistemicState, Finding, FindingEvent } from './records.ts'

const located =
  (relation: Cited['relation']) =>
  (cited: Cited): boolean =>
    cited.relation === relation && cited.source.metadata.located === true
export const isLocatedSupport = located('supports')

/** What a finding's standing rests on: for a refuted one, the evidence against it. */
export const groundsOf = ({ epistemicState }: Pick<Finding, 'epistemicState'>, evidence: readonly Cited[]): Cited[] =>
  evidence.filter(located(epistemicState === 'refuted' ? 'contradicts' : 'supports'))

/** The state once `added` is cited. New evidence never settles a conflict or lifts a refutation: that takes an assessment. */
export function stateAfter(state: EpistemicState, added: readonly Cited[]): EpistemicState {
  if (state === 'refuted') return added.some(isLocatedSupport) ? 'contested' : state
  if (added.some(({ relation }) => relation === 'contradicts')) return 'contested'
  if (state === 'contested' || state === 'not_applicable') return state
  if (added.some(isLocatedSupport)) return 'supported'
  return state === 'unassessed' && added.some(({ relation }) => relation === 'supports') ? 'provisional' : state
}

/** Why the finding cannot be given this state, if it cannot. `evidence` is oldest first. */
export function objectionTo(
  state: EpistemicState,
  { claimKind }: Pick<Finding, 'claimKind'>,
  evidence: readonly Cited[],
  actor: Actor['type'],
): Reason | undefined {
  if (state === 'not_applicable' && (claimKind === 'observation' || claimKind === 'diagnosis')) {
    return reason('finding-true-or-false', { kind: claimKind })
  }
  if (state !== 'supported') return undefined
  const newestSupport = evidence.findLastIndex(isLocatedSupport)
  if (newestSupport < 0) return reason('finding-needs-support')
  if (actor !== 'user' && evidence.findLastIndex(located('contradicts')) > newestSupport) {
    return reason('finding-needs-newer-support')
  }
  return undefined
}

export const wasRefutedSinceSupport = (history: readonly FindingEvent[]): boolean =>
  history.findLast(({ after }) => after?.epistemicState === 'refuted' || after?.epistemicState === 'supported')?.after
    ?.epistemicState === 'refuted'

/** Case, width, spacing and the closing full stop do not make another claim. */
export const normaliseText = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/ (?=\p{sc=Han})|(?<=\p{sc=Han}) /gu, '')
    .trim()
    .replace(/ ?[.。!]{1,3}$/, '')

export const duplicateKey = ({
  statement,
  claimKind,
  scope,
}: Pick<Finding, 'statement' | 'claimKind' | 'scope'>): string =>
  digestOf([normaliseText(statement), claimKind, scope.match]).slice(0, 32)

/** Whether a later run of a check says the same as a cited one. A part that passes says nothing of the whole, nor a whole that fails of a part. */
export function compareRuns(cited: CitedRun, later: CitedRun): 'agrees' | 'opposes' | undefined {
  if (cited.outcome === 'unknown' || later.outcome === 'unknown') return undefined
  const sameExtent = cited.narrowed === later.narrowed && (!cited.narrowed || cited.line === later.line)
  if (cited.outcome === later.outcome)
    return sameExtent || (later.outcome === 'pass' && !later.narrowed) ? 'agrees' : undefined
  return sameExtent || !(cited.outcome === 'pass' ? cited : later).narrowed ? 'opposes' : undefined
}

/** The later run, on other code, that still speaks against a cited one. */
export function divergingRun({ source }: Cited, evidence: readonly Cited[]): Cited | undefined {
  const newest = evidence.findLast((each) => each.relation === 'context' && each.source.metadata.repeats === source.id)
  return newest?.source.metadata.run?.outcome === source.metadata.run?.outcome ? undefined : newest
}
