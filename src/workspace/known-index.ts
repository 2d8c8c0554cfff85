// Starting git costs more than all the rest of a small repository's snapshot, and a test run is captured twice.
// So git's list of the files is kept, for as long as nothing has changed that the list depends on.
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { foldersAbove } from '../domain/paths.ts'
import type { Artefacts } from './artefacts.ts'
import { Disk } from './disk.ts'
import type { IndexView } from './git-index.ts'
import { pathsOf, type RawPath } from './listing.ts'
import type { Pace } from './pace.ts'
import { ownSettingsOf, type Repository } from './repository.ts'

interface Site {
  repository: Repository
  disk: Disk
  pace: Pace
  artefacts: Artefacts
}

const REMEMBERED_REPOSITORIES = 16
const known = new Map<string, { view: IndexView; folders: Set<RawPath>; stamp: string; askedAt: number }>()

/** Those that hold a listed file, at any depth. Undefined if there are too many files. */
function foldersOf({ listing, untracked }: IndexView): Set<RawPath> | undefined {
  const paths = [...pathsOf(listing), ...untracked]
  if (paths.length > WORKSPACE_LIMITS.smallRepositoryFiles) return undefined
  const folders = paths.flatMap(foldersAbove).filter((folder) => folder !== '')
  return new Set(['', ...folders.map((folder) => `${folder}/`)])
}

/** Not every file system keeps a folder's times, so its names count too. Undefined if they cannot vouch for git's list. */
function namesIn(folders: Set<RawPath>, { disk, artefacts }: Site): string | undefined {
  const paths: RawPath[] = []
  for (const folder of folders) {
    for (const child of disk.children(folder)) {
      const path = folder + child.name
      if (path === '.git') continue
      // Only git knows whether any other folder is ignored, or empty so far.
      const isUnwatched = child.isDirectory() && !folders.has(`${path}/`) && !artefacts.hasFolder(`${path}/`)
      if (isUnwatched || child.name === '.git' || paths.length >= WORKSPACE_LIMITS.watchedNames) return undefined
      paths.push(path)
    }
  }
  return paths.join('\0')
}

/** What `askGit` gives, or gave. It must list the untracked files too. */
export async function knownIndex(site: Site, askGit: () => Promise<IndexView>): Promise<IndexView> {
  const { repository, disk, pace } = site
  // Made before git starts, so that a change while it runs is too young to be stamped.
  const [gitDir, commonDir] = [new Disk(repository.gitDir, pace), new Disk(repository.commonDir, pace)]
  const settings = ownSettingsOf(repository)

  function stampOf(folders: Set<RawPath>): string | undefined {
    // Such a file of rules may lie anywhere.
    if (/excludesfile/i.test(settings ?? '')) return undefined
    const parts = [
      settings,
      gitDir.settledStamp('index'),
      commonDir.settledStamp('info/exclude'),
      ...[...folders].flatMap((folder) => [disk.settledStamp(folder), disk.settledStamp(`${folder}.gitignore`)]),
      namesIn(folders, site),
    ]
    return parts.includes(undefined) ? undefined : parts.join('\0')
  }

  const last = known.get(repository.top)
  const now = performance.now()
  if (last && now - last.askedAt < WORKSPACE_LIMITS.knownIndexMs && stampOf(last.folders) === last.stamp)
    return last.view
  known.delete(repository.top)

  const view = await askGit()
  const folders = foldersOf(view)
  const stamp = folders && stampOf(folders)
  if (known.size >= REMEMBERED_REPOSITORIES) known.clear()
  if (folders && stamp) known.set(repository.top, { view, folders, stamp, askedAt: now })
  return view
}
