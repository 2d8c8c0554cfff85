// Behind `tail`, a monorepo's run shows only its last package. But these tools end by saying whether any package failed.
import { join } from 'node:path'
import { readText } from '../shell/context.ts'
import { programOf, type Step, stepsOf } from '../shell/flow.ts'
import type { RunOutput } from '../types.ts'
import type { Attempt } from './attempt.ts'
import { followsSuccessOf } from './exit-status.ts'
import { isFailing, type Report } from './report.ts'
import { hasTimeLimit, taskFailed } from './trouble.ts'
import { type Neighbours, showsLastWords, visibilityOf } from './visibility.ts'

/** The last `closing` line counts: an earlier one may be that of a build. */
const LAST_WORDS: Record<string, { closing: RegExp; success: RegExp }> = {
  turbo: { closing: /^ *Tasks: /, success: /^ *Tasks: +([1-9]\d*) successful, \1 total/ },
  nx: { closing: /^\W*NX /, success: /^\W*NX +Successfully ran targets? / },
}
const PNPM_FAILED = /^Exit status \d|^Summary: \d+ fails|^\W*ERROR\b|: Failed$|Command failed with/
const QUIETENS = /^(?:-s$|--(?:silent|reporter|loglevel)|p?npm_config_(?:reporter|loglevel))/i

function mayBeSilenced({ targets, project }: Attempt, spread: Step): boolean {
  const words = targets.flatMap(stepsOf).flatMap(({ typed, env }) => [...typed, ...env.keys()])
  const settings = ['.npmrc', 'pnpm-workspace.yaml'].map((name) => project && readText(project, join(spread.cwd, name)))
  return words.some((word) => QUIETENS.test(word)) || settings.some((text) => text?.includes('silent'))
}

/** pnpm says nothing of a success. It reports a failure after all else, so a green summary with no such report is one. */
function pnpmSucceeded(attempt: Attempt, spread: Step, reports: readonly Report[], lines: readonly string[]): boolean {
  const endsGreen = reports.some(({ summaries }) => summaries.some(({ passed }) => passed))
  return endsGreen && !lines.some((line) => PNPM_FAILED.test(line)) && !mayBeSilenced(attempt, spread)
}

function showsItsEnd(attempt: Attempt, spread: Step, { printer, imitations }: Neighbours, output: RunOutput): boolean {
  const isEndShown = showsLastWords(visibilityOf(attempt, spread, undefined, output))
  return isEndShown && !printer && imitations.length === 0 && !hasTimeLimit(attempt) && output.exitCode === 0
}

/** The check's last program runs a script in several packages, and the end of its output stands for its exit status. */
export function succeededByLastWords(
  attempt: Attempt,
  { reports, neighbours, lines }: { reports: readonly Report[]; neighbours: Neighbours; lines: readonly string[] },
  output: RunOutput,
): boolean {
  const spread = attempt.workers.at(-1)
  if (!spread?.members?.length || !showsItsEnd(attempt, spread, neighbours, output)) return false
  const earlier = attempt.workers.slice(0, -1)
  if (earlier.length > 0 && !followsSuccessOf(attempt.line, spread, earlier)) return false
  if (taskFailed(lines) || reports.some(({ summaries }) => summaries.some(isFailing))) return false
  const words = LAST_WORDS[programOf(spread)]
  if (words) return words.success.test(lines.findLast((line) => words.closing.test(line)) ?? '')
  return spread.typed.includes('pnpm') && pnpmSucceeded(attempt, spread, reports, lines)
}
