import type { Config } from '../domain/config.ts'
import type { FactOf } from '../domain/fact.ts'

export interface Money {
  currency: string
  amount: number
}

/** What one model call cost by the user's own table; undefined if no row of it was in force for that model. */
export type Pricer = (usage: FactOf<'usage'>, time: number) => Money | undefined

export function pricerOf(table: Config['cost']['priceTable']): Pricer {
  // A row that names the provider goes before one that does not, and then the newest.
  const rows = table
    .map((row) => ({ ...row, from: new Date(row.effectiveFrom ?? 0).getTime() }))
    .sort((a, b) => Number(b.provider !== undefined) - Number(a.provider !== undefined) || b.from - a.from)
  return ({ provider, model, inputTokens = 0, outputTokens = 0, totalTokens = 0 }, time) => {
    const row = rows.find(
      (each) => each.model === model && (each.provider ?? provider) === provider && each.from <= time,
    )
    if (!row) return undefined
    const cached = Math.max(0, totalTokens - inputTokens - outputTokens)
    const millionths =
      inputTokens * row.pricePerMillionInput +
      cached * (row.pricePerMillionCachedInput ?? row.pricePerMillionInput) +
      outputTokens * row.pricePerMillionOutput
    return { currency: row.currency, amount: millionths / 1e6 }
  }
}
