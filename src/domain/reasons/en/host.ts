import type { HostFeature } from '../../host-features.ts'
import { sentence } from '../../wording.ts'
import { type Clause, type Entries, typed } from '../catalogue.ts'

export const FEATURE_NAMES: Record<HostFeature, string> = {
  sessions: 'following sessions',
  calls: "reading the agent's check runs",
  jobs: 'following background runs',
  git: 'using git, for ignore rules and the project key',
  checks: 'running checks',
  gate: 'the gate',
  recall: 'recalling findings',
  tools: "offering the agent's finding tools",
  commands: 'offering slash commands',
  page: 'serving the strip and the tabs',
  history: 'reading stored sessions',
}

/** Which features work on this host. */
export const host = {
  'host-feature': ({ feature }: { feature: HostFeature }) => FEATURE_NAMES[feature],
  'host-feature-missing': ({ feature, why }: { feature: HostFeature; why: Clause }) =>
    `this host does not support ${FEATURE_NAMES[feature]}: ${why}`,
  'host-gaps': ({ first, more }: { first: Clause; more: number }, audience) =>
    `${sentence(first.charAt(0).toUpperCase() + first.slice(1))} ${typed(audience, 'doctor')} lists ${more > 0 ? `${more} more` : 'what works'}.`,
  'host-lacks': ({ name }: { name: string }) => `it has no ${name}`,
  'host-log-format': ({ version }: { version: number }) =>
    `its session log format ${version} is newer than this release`,
  'host-shell-result': () => "its shell tool's result has an unknown shape",
  'host-log-too-new': ({ version }: { version: number }) =>
    `a later DSH wrote it in log format ${version}, which this one cannot read. Run backfill in that DSH.`,
  'git-not-started': ({ cause }: { cause: string }) => `git cannot be used (${cause})`,

  'run-status-contradicts-output': () => 'its output shows a pass, but the line ended as it does after a failure',
  'windows-scripts-disabled': () =>
    "PowerShell's execution policy kept a script from running; call the .cmd instead, such as npm.cmd",
  'windows-silent-shim': ({ name }: { name: string }) =>
    `it printed nothing, as when ${name}.ps1 cannot start Node; call ${name}.cmd instead`,
  'windows-no-chains': () => 'Windows PowerShell 5.1 has no && or ||, so nothing in the line ran',
  'windows-spawn-refused': () =>
    'the sandbox kept it from starting other programs (spawn EPERM); run it again with wider permissions',
} satisfies Entries
