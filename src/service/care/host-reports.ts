// What each profile's host was last found to support. It is stored, since the binary has no host to ask.
import * as z from 'zod/mini'
import { type FeatureStates, HOST_FEATURES, type HostFeature } from '../../domain/host-features.ts'
import { inEnglish, reason, type Reason } from '../../domain/reasons/reason.ts'
import { reasonSchema, storedReason } from '../../domain/reasons/stored.ts'
import { asStored } from '../../domain/redaction.ts'
import type { Ledger } from '../ledger.ts'

export interface HostReport {
  profile: string
  /** The host's version. */
  version: string | null
  working: HostFeature[]
  missing: { feature: HostFeature; reason: string; reasonData: Reason }[]
}

const KEY_PREFIX = 'host:'

/** A later release may know more features. */
const reportSchema = z.lazy(() =>
  z.object({
    profile: z.string(),
    version: z.nullable(z.string()),
    working: z.array(z.string()),
    missing: z.array(z.object({ feature: z.string(), reason: z.string(), reasonData: reasonSchema })),
  }),
)

/** The features of the host that a ledger lives in. */
export const liveFeatures = new WeakMap<Ledger, FeatureStates>()

export const featureMissing = (feature: HostFeature, why: Reason): Reason =>
  reason('host-feature-missing', { feature, why })

/** Git may be at fault on any host. */
export const errorCodeOf = (why: Reason): 'tool-error' | 'dsh-version-unsupported' =>
  why.code === 'git-not-started' ? 'tool-error' : 'dsh-version-unsupported'

function reportOf(profile: string, version: string | undefined, states: FeatureStates): HostReport {
  return {
    profile,
    version: version ?? null,
    working: HOST_FEATURES.filter((feature) => states[feature] === null),
    missing: HOST_FEATURES.flatMap((feature) => {
      const why = states[feature]
      return why ? { feature, reason: inEnglish(why), reasonData: why } : []
    }),
  }
}

/** What does not work on this host, a sentence each. */
export function hostGaps(ledger: Ledger): Reason[] {
  const { missing } = reportOf('', undefined, liveFeatures.get(ledger) ?? {})
  return missing.map(({ feature, reasonData }) => featureMissing(feature, reasonData))
}

export async function saveHostReport(ledger: Ledger, profile: string): Promise<void> {
  const value = JSON.stringify(asStored(reportOf(profile, ledger.hostVersion, liveFeatures.get(ledger) ?? {})))
  const key = KEY_PREFIX + profile
  const stored = await ledger.store.read(({ sql }) =>
    sql.get<{ value: string }>('SELECT value FROM outcome_meta WHERE key = ?', key),
  )
  if (stored?.value === value) return
  await ledger.store.write(({ sql }) => sql.run('INSERT OR REPLACE INTO outcome_meta VALUES (?, ?)', key, value))
}

export async function hostReports({ store }: Ledger): Promise<HostReport[]> {
  const rows = await store.read(({ sql }) =>
    sql.all<{ value: string }>('SELECT value FROM outcome_meta WHERE key GLOB ? ORDER BY key', `${KEY_PREFIX}*`),
  )
  return rows.map(({ value }) => {
    const { profile, version, working, missing } = reportSchema.parse(JSON.parse(value))
    const states = [
      ...working.map((feature) => [feature, null]),
      ...missing.map((each) => [each.feature, storedReason(each.reasonData, each.reason)]),
    ]
    return reportOf(profile, version ?? undefined, Object.fromEntries(states) as FeatureStates)
  })
}
