// How two histories of one finding become one, as when a teammate's file is imported again.
import { digestOf } from '../ids.ts'
import type { EpistemicState, Finding, FindingEvent } from './records.ts'

type Happening = Omit<FindingEvent, 'findingId'>
type Merged = Pick<
  Finding,
  'epistemicState' | 'lifecycleState' | 'scope' | 'tags' | 'retrievalPolicy' | 'lastValidatedAt'
>

/** Not the id, which differs where one home holds the finding for two projects. */
const keyOf = ({ eventType, actorType, createdAt, after }: Happening): string =>
  digestOf([eventType, actorType, createdAt, after])

/** The events of `history` that `other` lacks. */
export function newsIn<Event extends Happening>(history: readonly Event[], other: readonly Happening[]): Event[] {
  const known = new Set(other.map(keyOf))
  return history.filter((event) => !known.has(keyOf(event)))
}

/** The event that marks a conflict is nobody's assessment, and a finding without evidence has not been assessed. */
const lastAssessment = (events: readonly Happening[]): Happening | undefined =>
  events.findLast(({ eventType, before, after }) => {
    const state = after?.epistemicState
    if (state === undefined || state === 'unassessed') return eventType === 'revalidated'
    return eventType !== 'merged' && (eventType !== 'evidence_added' || state !== before?.epistemicState)
  })

function mergedState(ours: Side, theirs: Side): EpistemicState {
  const [mine, other] = [lastAssessment(ours.news), lastAssessment(theirs.news)]
  const theyMerged = theirs.news.some(({ eventType }) => eventType === 'merged')
  if (!other) return theyMerged && !mine ? theirs.finding.epistemicState : ours.finding.epistemicState
  if (!mine) return theirs.finding.epistemicState
  const stances = [mine.after?.epistemicState, theirs.finding.epistemicState]
  if (stances[0] === stances[1]) return theirs.finding.epistemicState
  if (stances.includes('contested')) return 'contested'
  if (stances.includes('refuted')) return stances.includes('inconclusive') ? 'refuted' : 'contested'
  return (other.createdAt > mine.createdAt ? theirs : ours).finding.epistemicState
}

export interface Side {
  finding: Merged
  /** What has happened on this side, and not on the other. */
  news: readonly Happening[]
}

/** Opposite assessments give `contested`. Of every other field, the later change stands. */
export function mergeSides(ours: Side, theirs: Side): Merged {
  function later<Field extends keyof Merged>(field: Field): Merged[Field] {
    const changedAt = ({ news }: Side): string =>
      news.findLast(({ before, eventType }) => before && field in before && eventType !== 'held_back')?.createdAt ?? ''
    return (changedAt(theirs) > changedAt(ours) ? theirs : ours).finding[field]
  }
  return {
    epistemicState: mergedState(ours, theirs),
    // A finding that has a successor here stays superseded.
    lifecycleState: ours.finding.lifecycleState === 'superseded' ? 'superseded' : later('lifecycleState'),
    scope: later('scope'),
    tags: later('tags'),
    retrievalPolicy: later('retrievalPolicy'),
    lastValidatedAt: later('lastValidatedAt'),
  }
}
