import { statfs } from 'node:fs/promises'
import { isTestIntegrity } from '../../domain/criterion.ts'
import { LedgerError, toLedgerError, type ErrorCode } from '../../domain/errors.ts'
import { STORAGE_LIMITS } from '../../domain/limits.ts'
import { inEnglish } from '../../domain/reasons/reason.ts'
import { VERSION } from '../../domain/version.ts'
import { plural } from '../../domain/wording.ts'
import { faultKind } from '../../persistence/fault-kind.ts'
import { inspect, probeWriting } from '../../persistence/inspect.ts'
import type { Route } from '../../persistence/store.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recentEvidence } from '../recent-evidence.ts'
import { isSnapshot, captureFolder } from '../snapshots.ts'
import { projectCriteria } from '../tasks/project-criteria.ts'
import { newestBackup } from './backup.ts'
import { errorCodeOf, featureMissing, type HostReport, hostReports } from './host-reports.ts'
import { hostVersionIn, profilesOf, type Profile } from './profiles.ts'
import { remedyFor } from './remedies.ts'
import { countSecrets } from './secrets.ts'
import { storageNotices } from './storage-notices.ts'

interface Problem {
  code: ErrorCode
  message: string
  remedy: string
}

export interface Diagnosis {
  healthy: boolean
  versions: { outcomeLedger: string; node: string; dsh: string | null }
  home: string
  /** These three are null where a fault hides them. */
  route: Route | null
  tasks: number | null
  findings: number | null
  integrity: 'ok' | 'failed' | 'unchecked'
  newestBackup: string | null
  gate: string
  /** What a task opened in this folder would have to pass. */
  checks: { description: string; source: string | undefined }[]
  profiles: Pick<Profile, 'name' | 'version'>[]
  /** What each profile's host supported when it last ran. */
  hosts: HostReport[]
  problems: Problem[]
  /** Worth knowing, but no fault. */
  notes: string[]
}

async function requireRoom({ home }: Ledger): Promise<void> {
  const free = await statfs(home).then(
    ({ bavail, bsize, blocks }) => (blocks > 0 ? bavail * bsize : Infinity),
    () => Infinity,
  )
  if (free < STORAGE_LIMITS.lowDiskBytes)
    throw new LedgerError('storage-error', `${home}: its disk has ${Math.floor(free / 1024)} KiB left`, {
      cause: { code: 'ENOSPC' },
    })
}

function profileProblems(profiles: readonly Profile[]): Problem[] {
  return profiles
    .filter(({ hasOutcomeLoop }) => hasOutcomeLoop)
    .map(({ name, version }) => ({
      code: 'policy-denied',
      message: `the ${name} profile has dsh-outcome-loop. While that is enabled, ${version ? 'the ledger is off there, and ' : ''}it overwrites what others write to outcome_loop.json`,
      remedy: `Run \`dsh plugin --profile ${name} remove dsh-outcome-loop\`. Its data is kept.`,
    }))
}

function hostProblems(hosts: readonly HostReport[]): Problem[] {
  return hosts.flatMap(({ profile, missing }) =>
    missing.map(({ feature, reasonData }): Problem => {
      const message = `in the ${profile} profile, ${inEnglish(featureMissing(feature, reasonData))}`
      const code = errorCodeOf(reasonData)
      const remedy =
        code === 'tool-error'
          ? 'Make git work there, then send the agent a message.'
          : 'Upgrade dsh-outcome-ledger, then restart DSH.'
      return { code, message, remedy }
    }),
  )
}

async function secretProblems(ledger: Ledger): Promise<Problem[]> {
  const count = await countSecrets(ledger)
  if (count === 0) return []
  const message = `what looks like a secret is stored unredacted in ${plural(count, 'record')}, by an earlier release`
  return [{ code: 'policy-denied', message, remedy: 'Run `outcome doctor --remove-secrets`.' }]
}

function turnedOff(off: LedgerError, hasOtherProblems: boolean): Problem {
  const restart = `Restart this host${hasOtherProblems ? ' once that is mended' : ''}.`
  const remedy = off.code === 'dsh-version-unsupported' ? 'Upgrade dsh-outcome-ledger.' : restart
  return { code: off.code, message: `this host turned the ledger off at: ${off.message}`, remedy }
}

/** What a task that is opened in this folder would meet. */
async function diagnoseFolder(
  ledger: Ledger,
  { cwd, programs }: Place,
): Promise<Pick<Diagnosis, 'checks' | 'problems' | 'notes'>> {
  const problems: Problem[] = []
  const capture = await captureFolder(ledger, cwd, programs)
  // A fault of the store is reported in its own right.
  const earlier = await recentEvidence(ledger, cwd).catch(() => [])
  const { criteria, problem } = await projectCriteria(cwd, capture, undefined, earlier)
  if (problem)
    problems.push({
      code: 'invalid-input',
      message: problem,
      remedy: 'Correct the project file. Until then, new tasks here have no checks.',
    })
  if (!isSnapshot(capture))
    problems.push({
      code: 'tool-error',
      message: `this folder cannot be fingerprinted: ${capture.problem}`,
      remedy: "Mend that, or work in a project's own folder. Until then, no task here can pass.",
    })

  const isUnchecked = criteria.length === 0 && !problem
  return {
    checks: criteria
      .filter((criterion) => !isTestIntegrity(criterion))
      .map(({ description, addedBy }) => ({ description, source: addedBy })),
    problems,
    notes: isUnchecked
      ? ['No check was found in this folder. Name one in .dsh/outcome.yml, or with `check COMMAND`.']
      : [],
  }
}

function profileNotes(profiles: readonly Profile[]): string[] {
  if (!profiles.some(({ version }) => version))
    return [
      'No profile of this home has the plugin, so no session is recorded. `dsh plugin --profile NAME add` installs it.',
    ]
  return profiles
    .filter(({ version }) => version && version !== VERSION)
    .map(
      ({ name, version }) => `The ${name} profile has release ${version}, and this is ${VERSION}. Keep them in step.`,
    )
}

/** Works whatever state the ledger is in, and changes no record. `off` is the fault at which this host turned the ledger off. */
export async function diagnose(ledger: Ledger, place: Place, off?: LedgerError): Promise<Diagnosis> {
  const { home, store, config } = ledger
  const problems: Problem[] = []
  function note(caught: unknown): undefined {
    const fault = toLedgerError(caught)
    if (!problems.some(({ message }) => message === fault.message))
      problems.push({ code: fault.code, message: fault.message, remedy: remedyFor(ledger, fault) })
  }

  let integrity: Diagnosis['integrity'] = 'ok'
  const contents = await inspect(store).catch((caught: unknown) => {
    integrity = faultKind(toLedgerError(caught)) === 'damaged' ? 'failed' : 'unchecked'
    return note(caught)
  })
  if (contents) await probeWriting(store).catch(note)
  await requireRoom(ledger).catch(note)
  if (off) problems.push(turnedOff(off, problems.length > 0))
  if (contents) problems.push(...((await secretProblems(ledger).catch(note)) ?? []))
  const profiles = profilesOf(home)
  const reports = (contents && (await hostReports(ledger).catch(note))) ?? []
  const hosts = reports.filter(({ profile }) => profiles.some(({ name, version }) => name === profile && version))
  problems.push(...profileProblems(profiles), ...hostProblems(hosts))
  for (const message of ledger.configProblems)
    problems.push({ code: 'invalid-input', message, remedy: 'Correct the setting, then restart DSH.' })

  const folder = await diagnoseFolder(ledger, place)
  problems.push(...folder.problems)

  return {
    healthy: problems.length === 0,
    versions: {
      outcomeLedger: VERSION,
      node: process.versions.node,
      dsh: ledger.hostVersion ?? hostVersionIn(home) ?? null,
    },
    home,
    route: contents?.route ?? (await store.read(({ route }) => route).catch(() => null)),
    tasks: contents?.tasks ?? null,
    findings: contents?.findings ?? null,
    integrity,
    newestBackup: newestBackup(ledger) ?? null,
    gate: config.gate,
    checks: folder.checks,
    profiles: profiles.map(({ name, version }) => ({ name, version })),
    hosts,
    problems,
    notes: [
      ...(contents ? await storageNotices(ledger).catch(() => []) : []),
      ...profileNotes(profiles),
      ...folder.notes,
    ],
  }
}
