// Which project each repository on this machine belonged to when it was last seen.
import type { Sql } from '../sql.ts'

export interface Checkout {
  id: string
  /** The project's key. */
  key: string
  root: string
}

const PREFIX = 'checkout:'

export function checkoutById(sql: Sql, id: string): Checkout | undefined {
  const row = sql.get<{ value: string }>('SELECT value FROM outcome_meta WHERE key = ?', PREFIX + id)
  return row && (JSON.parse(row.value) as Checkout)
}

export const checkoutsOf = (sql: Sql, key: string): Checkout[] =>
  sql
    .all<{ value: string }>('SELECT value FROM outcome_meta WHERE key GLOB ?', `${PREFIX}*`)
    .map(({ value }) => JSON.parse(value) as Checkout)
    .filter((checkout) => checkout.key === key)

export function putCheckout(sql: Sql, checkout: Checkout): void {
  sql.run('INSERT OR REPLACE INTO outcome_meta VALUES (?, ?)', PREFIX + checkout.id, JSON.stringify(checkout))
}
