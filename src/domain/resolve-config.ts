// Checks the settings that a person gave. A home without any never loads this.
import * as z from 'zod'
import { DEFAULT_CONFIG, gateSchema } from './config.ts'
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

const configSchema = z.strictObject({
  gate: gateSchema,
  storage: z.strictObject({ backend: z.enum(['auto', 'sqlite', 'json']) }),
  verification: z.strictObject({
    commandTimeoutMs: positive,
    maxCommandOutputBytes: positive,
    oldFailures: z.enum(['ask', 'allow']),
    reruns: z.boolean(),
  }),
  findings: z.strictObject({ enabled: z.boolean(), recallTokens: positive }),
  contribution: z.strictObject({ enabled: z.boolean() }),
  retention: z.strictObject({ maxAgeDays: z.optional(positive) }),
  cost: z.strictObject({ priceTable: z.array(priceSchema) }),
})
export type Config = z.infer<typeof configSchema>

export interface ConfigSource {
  name: string
  settings: unknown
}

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Later sources win. A bad setting is named and left out, so that it costs no other setting. */
export function resolveConfig(sources: readonly ConfigSource[]): { config: Config; problems: string[] } {
  let accepted: Config = DEFAULT_CONFIG
  const problems: string[] = []

  const offer = (source: string, name: string, candidate: Record<string, unknown>): void => {
    const { data, error } = configSchema.safeParse(candidate, SELDOM_PARSED)
    const issue = error?.issues[0]
    if (!issue) accepted = data!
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
      if (members === undefined) continue
      if (!isMap(members)) offer(source, name, { ...accepted, [name]: value })
      else
        for (const [key, member] of Object.entries(members)) {
          if (member === undefined) continue
          const siblings = accepted[group as keyof Config]
          offer(source, `${group}.${key}`, {
            ...accepted,
            [group]: { ...(isMap(siblings) ? siblings : {}), [key]: member },
          })
        }
    }
  }
  return { config: accepted, problems }
}
