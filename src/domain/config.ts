import * as z from 'zod/mini'
import { RUN_LIMITS } from './limits.ts'
import type { Config } from './resolve-config.ts'

export type { Config }

export const gateSchema = z.enum(['observe', 'verify', 'enforce'])
export type Gate = z.infer<typeof gateSchema>

export const DEFAULT_CONFIG: Config = {
  gate: 'observe',
  storage: { backend: 'auto' },
  verification: {
    commandTimeoutMs: RUN_LIMITS.commandTimeoutMs,
    maxCommandOutputBytes: RUN_LIMITS.commandOutputBytes,
    oldFailures: 'ask',
    reruns: true,
  },
  findings: { enabled: true, recallTokens: 600 },
  contribution: { enabled: false },
  retention: {},
  cost: { priceTable: [] },
}

/** The settings that a task keeps from its start. */
export const runLimitsOf = ({ verification }: Config): { commandTimeoutMs: number; maxCommandOutputBytes: number } => ({
  commandTimeoutMs: verification.commandTimeoutMs,
  maxCommandOutputBytes: verification.maxCommandOutputBytes,
})
