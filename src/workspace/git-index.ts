import { statSync } from 'node:fs'
import { join } from 'node:path'
import { TOOL_FOLDERS } from './artefacts.ts'
import { git, type GitOptions } from './git.ts'
import type { Listing, RawPath } from './listing.ts'
import type { Programs } from './programs.ts'
import { ownSettingsOf, type Repository } from './repository.ts'

export interface IndexView {
  listing: Listing
  /** Not ignored. A nested repository is one path that ends in `/`. */
  untracked: RawPath[]
  submodules: RawPath[]
  /** In conflict, or marked so that git does not look at them. */
  unwatched: RawPath[]
}

/** Whatever the repository says, git compares all that it knows of a file. */
const STRICT = [
  'core.trustctime=true',
  'core.checkStat=default',
  'core.ignoreStat=false',
  ...(process.platform === 'win32' ? [] : ['core.fileMode=true']),
  ...(process.platform === 'linux' ? ['core.ignoreCase=false'] : []),
]
const LARGE_INDEX_BYTES = 96 * 1024

const optionsFor = ({ top }: Repository, signal: AbortSignal | undefined): GitOptions => ({
  cwd: top,
  workTree: top,
  config: STRICT,
  signal,
})

export const hasLargeIndex = ({ gitDir }: Repository): boolean =>
  (statSync(join(gitDir, 'index'), { throwIfNoEntry: false })?.size ?? 0) > LARGE_INDEX_BYTES

export async function readIndex(
  repository: Repository,
  programs: Programs,
  withUntracked: boolean,
  signal?: AbortSignal,
): Promise<IndexView> {
  const others = withUntracked
    ? ['--others', '--exclude-standard', ...TOOL_FOLDERS.map((name) => `--exclude=${name}`)]
    : []
  const output = (
    await git(programs, ['ls-files', '-z', '-v', '--stage', ...others], optionsFor(repository, signal))
  ).toString('latin1')
  const view: IndexView = { listing: '', untracked: [], submodules: [], unwatched: [] }
  // Only records other than an ordinary tracked file are looked at.
  const nextUnusual = /\0(?!H 1[02])/g
  let [kept, at] = [0, 0]
  while (at < output.length) {
    const end = output.indexOf('\0', at)
    if (end < 0) throw new Error('the output of git ls-files was cut short')
    view.listing += output.slice(kept, at) + sortOut(output.slice(at, end), view)
    kept = end + 1
    nextUnusual.lastIndex = end
    at = (nextUnusual.exec(output)?.index ?? output.length) + 1
  }
  view.listing += output.slice(kept)
  return view
}

/** Notes a record in the view, and gives what stands for it in the listing. */
function sortOut(record: string, view: IndexView): Listing {
  if (record.startsWith('? ')) {
    view.untracked.push(record.slice(2))
    return ''
  }
  const tab = record.indexOf('\t')
  const path = record.slice(tab + 1)
  if (record.startsWith('160000', 2)) {
    if (view.submodules.at(-1) !== path) view.submodules.push(path)
    return ''
  }
  if (record[0] !== 'H') view.unwatched.push(path)
  return record[tab - 1] === '0' ? `H${record.slice(1)}\0` : ''
}

/** Tracked files that differ from the index, or are gone. Git reads those whose times changed, with line ends converted and filters off. */
export async function readModified(
  repository: Repository,
  programs: Programs,
  signal?: AbortSignal,
): Promise<RawPath[]> {
  const options = { ...optionsFor(repository, signal), ownSettings: ownSettingsOf(repository) }
  const output = await git(programs, ['ls-files', '-z', '--modified'], options)
  return output.toString('latin1').split('\0').filter(Boolean)
}

/** Whether a folder below the top is part of the repository: not ignored, and with a tracked file. */
export async function coversFolder(
  repository: Repository,
  folder: string,
  programs: Programs,
  signal?: AbortSignal,
): Promise<boolean> {
  const options = optionsFor(repository, signal)
  const [tracked, ignored] = await Promise.all([
    git(programs, ['ls-files', '-z', '--', `:(literal)${folder}`], options),
    git(programs, ['check-ignore', '--no-index', '--', `./${folder}`], { ...options, accept: [0, 1] }),
  ])
  return tracked.length > 0 && ignored.length === 0
}
