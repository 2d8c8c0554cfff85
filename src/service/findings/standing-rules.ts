import type { Cited, Finding } from '../../domain/findings/records.ts'
import { isUsersWord, laysDown, mayBeRule } from '../../domain/findings/standing-rules.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { wasPolicyChosen } from '../../persistence/findings/tables.ts'
import type { Caller } from './caller.ts'
import { change, type Book } from '../finding-journal/journal.ts'

/** The message that holds the words. A person who cites their own words has just typed them. */
function messageBehind({ actor, witness }: Caller, { source }: Cited): string | undefined {
  if (actor.type === 'user') return source.excerpt ?? undefined
  for (const { sessionId, seq, text } of witness?.personMessages() ?? [])
    if (source.locator === `${sessionId}#${seq}`) return text
  return undefined
}

/** Makes a standing rule of a finding for which the user's own words were just cited. What a person has demoted stays so. */
export function raiseToRule(
  book: Book,
  caller: Caller,
  finding: Finding,
  cited: readonly Cited[],
): Finding | undefined {
  const { id, statement, retrievalPolicy, epistemicState, projectId } = finding
  if (!mayBeRule(finding) || retrievalPolicy !== 'relevant' || projectId === null) return undefined
  if (epistemicState === 'refuted' || epistemicState === 'contested') return undefined
  const words = cited.filter(isUsersWord).find((each) => {
    const quotation = (each.source.excerpt ?? '').replace(/^["“「](.*)["”」]$/s, '$1')
    return laysDown(statement, quotation, messageBehind(caller, each) ?? '')
  })
  if (!words || wasPolicyChosen(book.sql, id, words.source.id)) return undefined
  const byLedger = { ...book, actor: { ...book.actor, type: 'system' } } as const
  return change(byLedger, finding, { retrievalPolicy: 'always' }, 'made_standing', reason('finding-own-words'))
}
