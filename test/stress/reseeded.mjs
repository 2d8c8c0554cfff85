// Stands in for fast-check under `npm run stress`, so that the other property tests try further cases too.
import * as fc from 'fast-check'
import { SEED } from './scale.mjs'

export * from 'fast-check'
export const assert = (property, settings) =>
  fc.assert(property, { ...settings, seed: SEED, numRuns: (settings?.numRuns ?? 100) * 5 })
