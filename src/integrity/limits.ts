export const INTEGRITY_LIMITS = {
  /** A longer test name keeps its end and a hash of the rest. */
  nameCharacters: 300,
  /** Further skip conditions of one test are folded into one hash. */
  conditionsPerTest: 16,
  /** Only the first calls of a test are remembered. */
  callsPerTest: 32,
  /** How far a scanner looks around a token for a condition or the rest of a declaration. */
  nearbyTokens: 64,
  /** A longer path pattern matches nothing. */
  patternCharacters: 1_000,
} as const
