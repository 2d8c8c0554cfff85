import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import type { FindingIds, Reader } from './task-page.ts'

/** By the number of the turn. */
export type TurnFindings = Record<number, FindingIds | undefined>

const LISTS = ['recalled', 'recorded'] as const

const timesOf = ({ findings }: Contract): { list: keyof FindingIds; id: string; at: number }[] =>
  LISTS.flatMap((list) => Object.entries(findings?.[`${list}At`] ?? {}).map(([id, at]) => ({ list, id, at })))

/** A subagent's turns are in the same task, and have numbers of their own. */
function turnEnds(evidence: readonly Evidence[], sessionId: string): { turn: number; at: number }[] {
  return evidence
    .flatMap(({ fact, sourceRef, observedAt: at }) =>
      fact.kind === 'turn' && sourceRef?.sessionId === sessionId ? { turn: fact.turn, at } : [],
    )
    .sort((a, b) => a.at - b.at)
}

/** What each finished turn of the session recalled and recorded. */
export function turnFindings({ ledger, place: { sessionId = '' } }: Reader): Promise<TurnFindings> {
  return ledger.store.read(({ sidecar }) => {
    const byTurn: TurnFindings = {}
    for (const contract of sidecar.contracts({ where: ['session_id', sessionId] })) {
      const times = timesOf(contract)
      const ends = times.length > 0 ? turnEnds(sidecar.evidence(contract.id), sessionId) : []
      for (const { list, id, at } of times) {
        const turn = ends.find((end) => end.at >= at)?.turn
        if (turn !== undefined) (byTurn[turn] ??= { recalled: [], recorded: [] })[list].push(id)
      }
    }
    return byTurn
  })
}
