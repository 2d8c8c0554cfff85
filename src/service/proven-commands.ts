// Detection guesses how a project's tests start. What has run there may have shown it.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { isDetected, type Criterion } from '../domain/criterion.ts'
import type { Evidence, StoredTestRun } from '../domain/evidence.ts'
import { RUN_LIMITS } from '../domain/limits.ts'
import { wasRedacted } from '../domain/redaction.ts'
import { wasCutShort } from '../domain/wording.ts'
import type { DetectedCheck } from '../workspace/detect.ts'

type Proven = StoredTestRun & { launcher: string; language: string }

/** What detection may put before a runner. */
const PLAIN_START = /^(cd \S+ && )?((uv|poetry) run )?((\.?venv\/\w+\/)?(python3?|py) (-m )?)?(\.\/)?/

const isProven = (run: StoredTestRun | undefined): run is Proven =>
  run?.launcher !== undefined &&
  run.language !== undefined &&
  run.trustworthy &&
  !run.scratch &&
  (run.passed ?? 0) > 0 &&
  !wasRedacted(run.launcher) &&
  !wasCutShort(run.launcher)

/** An environment in the temp folder, or a script, may have gone since. */
function isStillThere({ launcher, folder }: Proven, root: string): boolean {
  const paths = launcher.match(/(?<=^|[\s=])[\w.-]*(?:\/[\w.@+-]+)+(?=$|[\s:])/g) ?? []
  const exists = (path: string): boolean =>
    [root, resolve(root, folder)].some((from) => existsSync(resolve(from, path)))
  return paths.every((path) => path.endsWith('...') || exists(path))
}

/** The check, started as the run was: with its interpreter, environment and variables, but not its options. */
function startedLike(command: string, { launcher }: Proven): string | undefined {
  const own = command.replace(PLAIN_START, '')
  const runner = own.replace(/ (\.\/\.\.\.|--workspace|discover .*)$/, '')
  const at = `${launcher} `.lastIndexOf(`${runner} `)
  if (at < 0 || /\w/.test(launcher[at - 1] ?? '')) return undefined
  return launcher.slice(0, at) + own
}

/** The believed runs of what a check tests, oldest first. */
const runsFor = ({ covers }: DetectedCheck, proven: readonly Proven[]): Proven[] =>
  proven.filter(({ language, folder }) => covers.languages?.[0] === language && covers.folder === folder)

/** The check as its own runner was last started. */
const lastStart = (check: DetectedCheck, proven: readonly Proven[]): string | undefined =>
  runsFor(check, proven)
    .flatMap((run) => startedLike(check.command, run) ?? [])
    .at(-1)

const provenIn = (evidence: readonly Evidence[], root: string): Proven[] =>
  evidence
    .map(({ testRun }) => testRun)
    .filter(isProven)
    .filter((run) => isStillThere(run, root))

/**
 * Corrects detected checks by evidence, oldest first. Another runner takes a check's place only
 * where the check was tried and ran no test, since it may find fewer tests.
 */
export function preferProven(
  checks: readonly DetectedCheck[],
  evidence: readonly Evidence[],
  root: string,
): DetectedCheck[] {
  const proven = provenIn(evidence, root)

  function corrected(check: DetectedCheck): DetectedCheck {
    const { command, covers } = check
    const tries = evidence.flatMap(({ checkRun }) => (checkRun?.commandLabel === command ? checkRun : []))
    const isDead = tries.length > 0 && tries.every(({ outcome, passed }) => outcome === 'unknown' && !passed)
    const replacement = isDead ? runsFor(check, proven).at(-1)?.launcher : undefined
    return { command: lastStart(check, proven) ?? replacement ?? command, covers }
  }

  if (checks.length > 0) return checks.map(corrected)
  const latest = new Map(proven.map((run) => [`${run.language} ${run.folder}`, run]))
  return Array.from(latest.values(), ({ launcher, language, folder }) => ({
    command: launcher,
    covers: { languages: [language], folder },
  }))
}

/** Gives the evidence of so many of a workspace's latest tasks. */
export type EarlierEvidence = (tasks: number) => Promise<Evidence[]>

/** `preferProven` with the evidence of earlier tasks. The last one mostly shows how every check starts, and then no other is read. */
export async function provenEarlier(
  checks: readonly DetectedCheck[],
  earlier: EarlierEvidence,
  root: string,
): Promise<DetectedCheck[]> {
  const latest = await earlier(1)
  const proven = provenIn(latest, root)
  const isEnough = checks.length > 0 && checks.every((check) => lastStart(check, proven))
  return preferProven(checks, isEnough ? latest : await earlier(RUN_LIMITS.earlierTasks), root)
}

/** How the ledger should start a detected check: in the way that has run its tests in this task. */
export function provenCommand(criterion: Criterion, evidence: readonly Evidence[], root: string): string | undefined {
  const { specification, covers } = criterion
  if (!isDetected(criterion) || !covers || specification.kind !== 'command-exit') return undefined
  return preferProven([{ command: specification.command, covers }], evidence, root)[0]?.command
}
