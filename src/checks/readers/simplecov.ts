import type { Reason } from '../../domain/reasons/reason.ts'
import { reasonIf, THRESHOLD_MISSED } from './reader.ts'

const MISSED = /^SimpleCov failed with exit|^(?:Line c|Branch c|C)overage .* is below the expected minimum/

/** Ruby's coverage tool speaks after the summary of any runner. */
export const missedCoverage = (lines: readonly string[]): Reason | undefined =>
  reasonIf(lines, MISSED, THRESHOLD_MISSED)
