import type { Reason } from './reasons/reason.ts'

/** What the plugin needs a host for. Each rests on seams that may differ from host to host. */
export const HOST_FEATURES = [
  'sessions',
  'calls',
  'jobs',
  'git',
  'checks',
  'gate',
  'recall',
  'tools',
  'commands',
  'page',
  'history',
] as const
export type HostFeature = (typeof HOST_FEATURES)[number]

/** Why a feature does not work, or null if it does. One that this profile has not used is absent. */
export type FeatureStates = Partial<Record<HostFeature, Reason | null>>
