// A standing rule is a constraint or decision in the user's own words. It has the policy `always`.
import type { Cited, Finding } from './records.ts'
import { claimOf, sharedWeight, takeOppositeSides, weightOfClaim } from './rewordings.ts'
import { isLocatedSupport, normaliseText } from './states.ts'

/** The share of a statement's telling words that must be the user's, so that a quotation cannot carry another claim. */
const LEAST_SHARE = 1 / 3
const FOR_NOW =
  /\b(?:for now|today|tonight|this time|just this once|for the moment|(?:for|in) this (?:task|change|fix|session|pr))\b|暂时|这次|本次|今天|先别|先不/i

export const mayBeRule = ({ claimKind }: Pick<Finding, 'claimKind'>): boolean =>
  claimKind === 'constraint' || claimKind === 'decision'

export const isUsersWord = (cited: Cited): boolean =>
  isLocatedSupport(cited) && cited.source.sourceKind === 'user_statement'

export const isStandingRule = (
  finding: Pick<Finding, 'claimKind' | 'retrievalPolicy'>,
  evidence: readonly Cited[],
): boolean => finding.retrievalPolicy === 'always' && mayBeRule(finding) && evidence.some(isUsersWord)

/** The sentence in which a message holds the words. What it quotes or fences was pasted from a file or a tool. */
function ownSentence(message: string, words: string): string | undefined {
  const own = message.replaceAll(/^ *(```|~~~)[^]*?(?:^ *\1|(?![^]))|^ *>.*|<([\w-]+)[^<>]*>[^]*?<\/\2>/gm, '\n')
  const quote = normaliseText(words)
  const holdsQuote = (text: string): boolean => normaliseText(text).includes(quote)
  return holdsQuote(own) ? (own.split(/(?<=[.!?])\s|[\n。！？]/).find(holdsQuote) ?? words) : undefined
}

/** Whether the words, as the message holds them, lay down what the statement says, and for longer than one task. */
export function laysDown(statement: string, words: string, message: string): boolean {
  const sentence = ownSentence(message, words)
  if (sentence === undefined || FOR_NOW.test(sentence) || /[?？]$/.test(sentence)) return false
  const [claim, said] = [claimOf(statement), claimOf(sentence)]
  const shared = sharedWeight(claim, said)
  return shared > 0 && shared >= LEAST_SHARE * weightOfClaim(claim) && !takeOppositeSides(claim, said)
}
