// Where a branch began, as a snapshot, so that a task can start there without anything being checked out.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { invalidInput } from '../domain/errors.ts'
import { oneLine } from '../domain/wording.ts'
import { topFolder } from './contents.ts'
import { readModified } from './git-index.ts'
import { git } from './git.ts'
import { ABSENT, fromRaw, lookUp, recordOf, recordsOf, type Listing, type RawPath } from './listing.ts'
import { Pace } from './pace.ts'
import type { Programs } from './programs.ts'
import { repositoryAt, type Repository } from './repository.ts'
import { fingerprintOf, type Snapshot } from './snapshot-content.ts'

const FETCH_HISTORY =
  'This clone is shallow: run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`.'

async function answerOf(programs: Programs, cwd: string, args: Parameters<typeof git>[1]): Promise<string> {
  return (await git(programs, args, { cwd, accept: [0, 1, 128] })).toString().trim()
}

async function mergeBase({ top, commonDir }: Repository, ref: string, programs: Programs): Promise<string> {
  const commitOf = (name: string): Promise<string> =>
    answerOf(programs, top, ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`])
  const shown = oneLine(ref, 100)
  const shallow = existsSync(join(commonDir, 'shallow')) ? ` ${FETCH_HISTORY}` : ''
  // CI checks out one branch, and has the others only under the remote's name.
  const commit = (await commitOf(ref)) || (await commitOf(`origin/${ref}`))
  if (!/^[0-9a-f]+$/.test(commit)) {
    const branch = shown.replace(/^origin\//, '')
    const fetch = `git fetch origin ${branch}:refs/remotes/origin/${branch}`
    const hint = /^\w[\w./-]*$/.test(branch) ? ` If it is a branch of the remote, run \`${fetch}\`.` : ''
    throw invalidInput(`git knows no commit "${shown}" here.${hint}${shallow}`)
  }
  const base = await answerOf(programs, top, ['merge-base', commit, 'HEAD'])
  if (!base) throw invalidInput(`HEAD and "${shown}" have no commit in common here.${shallow}`)
  return base
}

/** A commit's files, with those of the submodules that are checked out. */
async function listCommit(
  programs: Programs,
  top: string,
  now: Snapshot,
  commit: string,
  folder: RawPath = '',
): Promise<Listing> {
  const tree = await git(programs, ['ls-tree', '-r', '-z', '--full-tree', commit], { cwd: join(top, fromRaw(folder)) })
  const records: [RawPath, Listing][] = []
  for (const record of tree.toString('latin1').split('\0').filter(Boolean)) {
    const tab = record.indexOf('\t')
    const [mode, type, id = ''] = record.slice(0, tab).split(' ')
    const path = folder + record.slice(tab + 1)
    if (type === 'blob') records.push([path, recordOf(path, `${mode} ${id}`)])
    else if (now.nested.includes(`${path}/`))
      records.push([`${path}/`, await listCommit(programs, top, now, id, `${path}/`)])
  }
  return records
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, listing]) => listing)
    .join('')
}

/**
 * What differs from git's record on any checkout here, and so is no change: converted line ends, files behind a filter,
 * runner settings that git ignores, and the files that a sparse checkout leaves out.
 */
async function checkoutEffects(
  repository: Repository,
  now: Snapshot,
  base: Listing,
  programs: Programs,
): Promise<Listing> {
  if (now.overlay === '') return ''
  const paths = async (...options: string[]): Promise<string[]> =>
    (await git(programs, ['ls-files', '-z', ...options], { cwd: repository.top })).toString('latin1').split('\0')
  const changed = new Set([...(await readModified(repository, programs)), ...(await paths('-o', '--exclude-standard'))])
  // Git does not look at these, so only their absence is known to be its own doing.
  const unwatched = new Set((await paths('-v')).filter((line) => !line.startsWith('H')).map((line) => line.slice(2)))
  const isEffect = (path: RawPath, entry: string): boolean =>
    !changed.has(path) &&
    (!unwatched.has(path) || entry === ABSENT) &&
    lookUp(base, path) === lookUp(now.index, path) &&
    !now.nested.some((folder) => path.startsWith(folder))
  return [...recordsOf(now.overlay)]
    .filter(([path, entry]) => isEffect(path, entry))
    .map(([path, entry]) => recordOf(path, entry))
    .join('')
}

/** The merge base of `ref` and HEAD. `now` is a snapshot of the workspace. */
export async function baseSnapshot(root: string, now: Snapshot, ref: string, programs: Programs): Promise<Snapshot> {
  const repository = now.git ? repositoryAt(topFolder(root, now)) : undefined
  if (!repository) throw invalidInput('--base needs a git repository, and this folder is in none that git will open.')
  const head = await mergeBase(repository, ref, programs)
  const index = await listCommit(programs, repository.top, now, head)
  const overlay = await checkoutEffects(repository, now, index, programs)
  return { ...now, head, index, overlay, fingerprint: await fingerprintOf(index, overlay, new Pace()) }
}
