import * as z from 'zod'
import { RUN_LIMITS } from './limits.ts'
import { positive, SELDOM_PARSED } from './primitives.ts'

const priceSchema = z.strictObject({
  provider: z.string().optional(),
  model: z.string(),
  currency: z.string(),
  pricePerMillionInput: z.number().nonnegative(),
  pricePerMillionCachedInput: z.number().nonnegative().optional(),
  pricePerMillionOutput: z.number().nonnegative(),
  effectiveFrom: z
    .union([z.iso.date(), z.iso.datetime({ offset: true }), z.int()], 'expected a date such as 2026-01-31')
    .optional(),
  source: z.string().optional(),
})

export const gateSchema = z.enum(['observe', 'verify', 'enforce'])
export type Gate = z.infer<typeof gateSchema>

export const configSchema = z.strictObject({
  gate: gateSchema.default('observe'),
  storage: z.strictObject({ backend: z.enum(['auto', 'sqlite', 'json']).default('auto') }).prefault({}),
  verification: z
    .strictObject({
      commandTimeoutMs: positive.default(RUN_LIMITS.commandTimeoutMs),
      maxCommandOutputBytes: positive.default(RUN_LIMITS.commandOutputBytes),
      oldFailures: z.enum(['ask', 'allow']).default('ask'),
      reruns: z.boolean().default(true),
    })
    .prefault({}),
  findings: z.strictObject({ enabled: z.boolean().default(true), recallTokens: positive.default(600) }).prefault({}),
  contribution: z.strictObject({ enabled: z.boolean().default(false) }).prefault({}),
  retention: z.strictObject({ maxAgeDays: positive.optional() }).prefault({}),
  cost: z.strictObject({ priceTable: z.array(priceSchema).default([]) }).prefault({}),
})
export type Config = z.infer<typeof configSchema>

/** The settings that a task keeps from its start. */
export const runLimitsOf = ({ verification }: Config): { commandTimeoutMs: number; maxCommandOutputBytes: number } => ({
  commandTimeoutMs: verification.commandTimeoutMs,
  maxCommandOutputBytes: verification.maxCommandOutputBytes,
})

export interface ConfigSource {
  name: string
  settings: unknown
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Later sources win. A bad setting is named and left out, so that it costs no other setting. */
export function resolveConfig(sources: readonly ConfigSource[]): { config: Config; problems: string[] } {
  let accepted: Record<string, unknown> = {}
  const problems: string[] = []

  const offer = (source: string, name: string, candidate: Record<string, unknown>): void => {
    const issue = configSchema.safeParse(candidate, SELDOM_PARSED).error?.issues[0]
    if (!issue) accepted = candidate
    else if (issue.code === 'unrecognized_keys' && issue.path.length < 2)
      problems.push(`${source}: there is no setting "${name}"; it is ignored.`)
    else problems.push(`${source}: ${issue.path.join('.')}: ${issue.message}; the setting is ignored.`)
  }

  for (const { name: source, settings } of sources) {
    if (settings === undefined || settings === null) continue
    if (!isMap(settings)) {
      problems.push(`${source}: expected settings such as "gate: verify"; it is ignored.`)
      continue
    }
    for (const [name, value] of Object.entries(settings)) {
      const [group = name, dotted] = name.split(/\.(.*)/)
      const members = dotted === undefined ? value : { [dotted]: value }
      if (!isMap(members)) offer(source, name, { ...accepted, [name]: value })
      else
        for (const [key, member] of Object.entries(members)) {
          const siblings = accepted[group]
          offer(source, `${group}.${key}`, {
            ...accepted,
            [group]: { ...(isMap(siblings) ? siblings : {}), [key]: member },
          })
        }
    }
  }
  return { config: configSchema.parse(accepted, SELDOM_PARSED), problems }
}
