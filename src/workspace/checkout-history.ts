// What git's own records tell of the work in a checkout.
import { existsSync, readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import { type Checkout, wasModifiedSince } from './checkouts.ts'
import { git } from './git.ts'
import type { Programs } from './programs.ts'
import { readSmallText } from './project-files.ts'
import { findRepository } from './repository.ts'

const COMMITS_SEARCHED = 500

/** The commits that a reflog shows being made, oldest first, each with the one that it was made on. */
function commitsIn(reflog: string): { parent: string; seconds: number }[] {
  const entries = (readSmallText(reflog) ?? '').matchAll(
    /^(\w+) .* (\d+) [+-]\d+\t(?:commit|cherry-pick|revert|am)\b/gm,
  )
  return Array.from(entries, ([, parent = '', seconds]) => ({ parent, seconds: Number(seconds) }))
}

const secondOf = (moment: number): number => Math.floor(moment / 1000)

/**
 * The last commit of a checkout that is no work of a task, which began at `since` on the commit `head`.
 * What the task committed elsewhere before it made the checkout is its work too.
 */
export async function startCommitOf(
  { top, gitDir, isNew }: Checkout,
  { since, head }: { since: number; head: string | undefined },
  programs: Programs,
): Promise<string | undefined> {
  const firstMade = commitsIn(join(gitDir, 'logs/HEAD')).find(({ seconds }) => isNew || seconds >= secondOf(since))
  const options = ['--first-parent', '--timestamp', `--max-count=${COMMITS_SEARCHED}`]
  const history = await git(programs, ['rev-list', ...options, firstMade?.parent ?? 'HEAD', '--'], {
    cwd: top,
    accept: [0, 128],
  })
  const commits = [...history.toString().matchAll(/^(\d+) (\w+)$/gm)]
  return commits.find(([, seconds, id]) => id === head || Number(seconds) < secondOf(since))?.[2]
}

/** A branch that got a commit since a moment, and that is checked out nowhere and not merged. */
export async function branchLeftBehind(root: string, since: number, programs: Programs): Promise<string | undefined> {
  const repository = findRepository(root)
  if (!repository) return undefined
  const logs = join(repository.commonDir, 'logs/refs/heads')
  if (!existsSync(logs)) return undefined
  const hasNewCommit = (log: string): boolean =>
    wasModifiedSince(log, since) && commitsIn(log).some(({ seconds }) => seconds >= secondOf(since))
  const refs = readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .filter((name) => hasNewCommit(join(logs, name)))
    .map((name) => `refs/heads/${name.replaceAll(sep, '/')}`)
  if (refs.length === 0) return undefined
  const format = '--format=%(refname:short) %(worktreepath)'
  const unmerged = await git(programs, ['for-each-ref', '--no-merged=HEAD', format, ...refs], {
    cwd: root,
    accept: [0, 128],
  })
  return /^(\S+) $/m.exec(unmerged.toString())?.[1]
}
