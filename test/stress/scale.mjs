// `npm test` runs a slice of these tests. `npm run stress` runs them in full, with the seed in SEED.
import { createHash } from 'node:crypto'

export const SEED = Number(process.env.SEED ?? 1)
export const scaled = (slice, full) => (process.env.STRESS ? full : slice)

/** Gives `below(n)`, whose whole numbers follow from SEED and `label`. */
export function dice(label) {
  let throws = 0
  return (n) => createHash('sha256').update(`${SEED} ${label} ${throws++}`).digest().readUInt32BE() % n
}
