import { statfs } from 'node:fs/promises'
import { isTestIntegrity } from '../../domain/criterion.ts'
import { LedgerError, toLedgerError, type ErrorCode } from '../../domain/errors.ts'
import { STORAGE_LIMITS } from '../../domain/limits.ts'
import { reason, verbatim, type Reason } from '../../domain/reasons/reason.ts'
import { VERSION } from '../../domain/version.ts'
import { faultKind } from '../../persistence/fault-kind.ts'
import { inspect, probeWriting } from '../../persistence/inspect.ts'
import type { Route } from '../../persistence/store.ts'
import type { Ledger, Place } from '../ledger.ts'
import type { EarlierEvidence } from '../proven-commands.ts'
import { recentEvidence } from '../recent-evidence.ts'
import { isSnapshot, captureFolder } from '../snapshots.ts'
import { projectCriteria } from '../tasks/project-criteria.ts'
import { newestBackup } from './backup.ts'
import { errorCodeOf, featureMissing, type HostReport, hostReports } from './host-reports.ts'
import { hostVersionIn, profilesOf, type Profile } from './profiles.ts'
import { remedyFor } from './remedies.ts'
import { countSecrets } from './secrets.ts'
import { storageRemarks } from './storage-notices.ts'

interface Problem {
  code: ErrorCode
  message: Reason
  remedy: Reason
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
  notes: Reason[]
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
      message: reason('doctor-outcome-loop', { profile: name, isOff: Boolean(version) }),
      remedy: reason('remedy-outcome-loop', { profile: name }),
    }))
}

function hostProblems(hosts: readonly HostReport[]): Problem[] {
  return hosts.flatMap(({ profile, missing }) =>
    missing.map(({ feature, reasonData }): Problem => {
      const message = reason('doctor-in-profile', { profile, what: featureMissing(feature, reasonData) })
      const code = errorCodeOf(reasonData)
      const remedy = code === 'tool-error' ? reason('remedy-git') : reason('remedy-upgrade', { restart: true })
      return { code, message, remedy }
    }),
  )
}

async function secretProblems(ledger: Ledger): Promise<Problem[]> {
  const count = await countSecrets(ledger)
  if (count === 0) return []
  return [{ code: 'policy-denied', message: reason('doctor-secrets', { count }), remedy: reason('remedy-secrets') }]
}

function turnedOff(off: LedgerError, hasOtherProblems: boolean): Problem {
  const remedy =
    off.code === 'dsh-version-unsupported'
      ? reason('remedy-upgrade', { restart: false })
      : reason('remedy-restart', { later: hasOtherProblems })
  return { code: off.code, message: reason('doctor-turned-off', { fault: off.message }), remedy }
}

/** What a task that is opened in this folder would meet. */
async function diagnoseFolder(
  ledger: Ledger,
  { cwd, programs }: Place,
): Promise<Pick<Diagnosis, 'checks' | 'problems' | 'notes'>> {
  const problems: Problem[] = []
  const capture = await captureFolder(ledger, cwd, programs)
  // A fault of the store is reported in its own right.
  const earlier: EarlierEvidence = (tasks) => recentEvidence(ledger, cwd, tasks).catch(() => [])
  const { criteria, problem } = await projectCriteria(cwd, capture, undefined, earlier)
  if (problem)
    problems.push({
      code: 'invalid-input',
      message: verbatim(problem),
      remedy: reason('remedy-project-file'),
    })
  if (!isSnapshot(capture))
    problems.push({
      code: 'tool-error',
      message: reason('doctor-no-fingerprint', { why: capture.cause }),
      remedy: reason('remedy-folder'),
    })

  const isUnchecked = criteria.length === 0 && !problem
  return {
    checks: criteria
      .filter((criterion) => !isTestIntegrity(criterion))
      .map(({ description, addedBy }) => ({ description, source: addedBy })),
    problems,
    notes: isUnchecked ? [reason('doctor-no-check')] : [],
  }
}

function profileNotes(profiles: readonly Profile[]): Reason[] {
  if (!profiles.some(({ version }) => version)) return [reason('doctor-no-profile')]
  return profiles
    .filter(({ version }) => version && version !== VERSION)
    .map(({ name, version }) => reason('doctor-other-release', { profile: name, theirs: version ?? '', ours: VERSION }))
}

/** Works whatever state the ledger is in, and changes no record. `off` is the fault at which this host turned the ledger off. */
export async function diagnose(ledger: Ledger, place: Place, off?: LedgerError): Promise<Diagnosis> {
  const { home, store, config } = ledger
  const problems: Problem[] = []
  const noted = new Set<string>()
  function note(caught: unknown): undefined {
    const fault = toLedgerError(caught)
    if (!noted.has(fault.message))
      problems.push({ code: fault.code, message: verbatim(fault.message), remedy: remedyFor(ledger, fault) })
    noted.add(fault.message)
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
    problems.push({ code: 'invalid-input', message: verbatim(message), remedy: reason('remedy-setting') })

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
      ...(contents ? await storageRemarks(ledger).catch(() => []) : []),
      ...profileNotes(profiles),
      ...folder.notes,
    ],
  }
}
