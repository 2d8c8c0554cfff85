// A task cache prints an old run's output and exits with 0. It is only as right as the inputs that the project declared.
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { programOf, type Step } from '../shell/flow.ts'
import type { Report } from './report.ts'

interface TaskCache {
  tool: string
  /** The option that makes it run the task. */
  force: string
  isForced: RegExp
  /** A line that says that the task in its first group came from the cache. */
  hit: RegExp
  /** The closing line, which counts the hits of all tasks in its first group. */
  total: RegExp
}

const CACHES: readonly TaskCache[] = [
  {
    tool: 'turbo',
    force: '--force',
    isForced: /^(?:--force(?:=true)?|TURBO_FORCE=(?:true|1))$/,
    hit: /^(?:\S+?[:#](\S+): )?cache hit\b.*, (?:replaying|suppressing) (?:logs|output)/,
    total: /^ *Cached: +(\d+) cached, \d+ total/,
  },
  {
    tool: 'nx',
    force: '--skip-nx-cache',
    isForced: /^(?:--skip-nx-cache|--skipNxCache|NX_SKIP_NX_CACHE=true)$/,
    hit: /^\W*(?:nx run )?\S+?:(\S+) .*\[(?:local cache|remote cache|existing outputs match the cache)/,
    total: /read the output from the cache instead of running the command for (\d+) out of/,
  },
]

/** What tests need first may well come from the cache. */
const PREPARES = /^(?!.*(?:test|spec))(?:pre)?(?:build|compile|codegen|generate)/

const replayedBy = ({ tool, force }: TaskCache): Reason => reason('run-replayed', { tool, force })

function showsReplay({ hit, total }: TaskCache, lines: readonly string[]): boolean {
  const hits = lines.map((line) => hit.exec(line)).filter((match) => match !== null)
  const counted = Math.max(0, ...lines.flatMap((line) => total.exec(line)?.slice(1).map(Number) ?? []))
  return hits.some(([, task = '']) => !PREPARES.test(task)) || counted > hits.length
}

function mayUse({ tool, isForced }: TaskCache, step: Step): boolean {
  const words = [...step.argv, ...[...step.env].map((pair) => pair.join('='))]
  return programOf(step) === tool && !words.some((word) => isForced.test(word))
}

export const isTaskCache = (step: Step): boolean => CACHES.some(({ tool }) => programOf(step) === tool)

/** Why a pass may be an old one. `isShown` tells whether the end of a step's output can be seen. */
export function replayIn(
  workers: readonly Step[],
  reports: readonly Report[],
  lines: readonly string[],
  isShown: (step: Step) => boolean,
): Reason | undefined {
  if (reports.some(({ replayed }) => replayed))
    return reason('run-replayed', { tool: 'Gradle', force: '--rerun-tasks' })
  // A test of a known runner may print anything.
  if (workers.every((step) => step.reader)) return undefined
  const onlyBuilds = workers.every(
    (step) =>
      isTaskCache(step) &&
      PREPARES.test(
        step.argv
          .filter((word) => !/^-|^run/.test(word))
          .slice(1)
          .join(' '),
      ),
  )
  if (onlyBuilds) return undefined
  const seen = CACHES.find((cache) => showsReplay(cache, lines))
  if (seen) return replayedBy(seen)
  const unseen = CACHES.find((cache) => workers.some((step) => mayUse(cache, step) && !isShown(step)))
  return unseen && reason('run-maybe-replayed', { tool: unseen.tool, force: unseen.force })
}
