import type { Evidence } from './evidence.ts'

export interface Cost {
  /** Cached tokens included, so that input + output = total. */
  inputTokens: number
  outputTokens: number
  totalTokens: number
  calls: number
}

export function costOf(evidence: readonly Evidence[]): Cost {
  const cost = { inputTokens: 0, outputTokens: 0, totalTokens: 0, calls: 0 }
  for (const { fact } of evidence) {
    if (fact.kind !== 'usage') continue
    const output = fact.outputTokens ?? 0
    const total = Math.max(fact.totalTokens ?? 0, (fact.inputTokens ?? 0) + output)
    cost.inputTokens += total - output
    cost.outputTokens += output
    cost.totalTokens += total
    cost.calls++
  }
  return cost
}
