import { existsSync, realpathSync, statSync } from 'node:fs'
import { join, relative, resolve, sep } from 'node:path'
import { LedgerError, messageOf } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { Artefacts } from './artefacts.ts'
import { type Algorithm, Disk } from './disk.ts'
import { coversFolder } from './git-index.ts'
import { GitUnavailable } from './git.ts'
import {
  ABSENT,
  differingPaths,
  fromRaw,
  type Listing,
  lookUp,
  pathsOf,
  type RawPath,
  recordOf,
  splitAtFolder,
  toRaw,
} from './listing.ts'
import { Pace } from './pace.ts'
import { isWithin, realPathOf } from './paths.ts'
import type { Programs } from './programs.ts'
import { algorithmOf, findRepository, readHead, repositoryAt } from './repository.ts'
import { entryOf, fingerprintOf, type Snapshot } from './snapshot-content.ts'
import { Survey } from './survey.ts'

export { readBlobs } from './blobs.ts'
export { decodeSnapshot, encodeSnapshot, type SnapshotPart } from './snapshot-codec.ts'
export { changedFiles, type FileChange, hashOf, isInGit, listFiles, type Snapshot } from './snapshot-content.ts'

const RUNNER_SETTINGS =
  /^(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|\.npmrc|\.mocharc\.\w+|(jest|vitest)\.config\.\w+|bunfig\.toml|\.rspec(-local)?|phpunit\.xml)$/

export interface SnapshotOptions {
  programs: Programs
  /** The task's first snapshot of the same root. It fixes what is covered, so pass it for all snapshots that will be compared. */
  baseline?: Snapshot
  /** Absolute folders to leave out. One that holds the workspace itself is disregarded. */
  exclude?: readonly string[]
  signal?: AbortSignal
}

/** Never throws. */
export async function takeSnapshot(root: string, options: SnapshotOptions): Promise<Snapshot | { problem: string }> {
  try {
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
      return { problem: 'the workspace folder does not exist' }
    return await snapshotOf(realpathSync.native(root), options)
  } catch (error) {
    return { problem: messageOf(error) }
  }
}

async function snapshotOf(root: string, options: SnapshotOptions): Promise<Snapshot> {
  const { programs, baseline, signal } = options
  const pace = new Pace(signal)
  pace.check()
  const top = await topOf(root, options)
  const repository = repositoryAt(top)
  const algorithm = baseline?.algorithm ?? (repository ? algorithmOf(repository) : 'sha1')
  const excluded = await excludedFolders(top, root, options.exclude ?? [])
  const isExcluded = (path: RawPath): boolean => excluded.some((folder) => path.startsWith(folder))
  const disk = new Disk(top, pace)
  // A task that began without git keeps its rules, so that `git init` changes nothing.
  const walked = baseline?.walked === true || !repository
  const artefacts = new Artefacts((folder) => disk.list(folder).map(({ name }) => name), baseline?.walked ?? walked)

  const survey = new Survey({ programs, disk, pace, artefacts, algorithm, isExcluded })
  const git = repository !== undefined && (await survey.addRepository(repository, '', !walked))
  if (walked || !git) await survey.walk('')
  // Git lists nothing of a repository that stands where a tracked file stood.
  for (const path of survey.toRead) {
    if (disk.stat(path)?.isDirectory() && existsSync(join(top, fromRaw(path), '.git')))
      await survey.addFolder(`${path}/`)
    if (pace.due) await pace.rest()
  }
  await survey.addAll(runnerSettings(disk, toRaw(folderBelow(top, root))))
  for (const folder of excluded) await survey.addAll(pathsOf(splitAtFolder(survey.index, folder)[1]))

  const held = (path: RawPath): boolean =>
    baseline !== undefined && (entryOf(baseline, path) ?? lookUp(baseline.index, path)) !== undefined
  if (baseline) {
    // What left the index stays in. What was staged since is read as it is on disk, so that no filter or line-end conversion shows.
    await survey.addAll(differingPaths(baseline.index, survey.index))
    await survey.addAll(pathsOf(baseline.overlay))
  }
  // Committing an artefact does not make it source.
  const counts = (path: RawPath): boolean => !isExcluded(path) && (!baseline || !artefacts.hasFile(path) || held(path))
  const overlay = await readOverlay(survey, counts, { disk, pace, algorithm })

  const head = git ? await readHead(repository, programs, signal) : undefined
  const { index, nested } = survey
  const fingerprint = await fingerprintOf(index, overlay, pace)
  return {
    fingerprint,
    ...(head && { head }),
    git,
    algorithm,
    prefix: folderBelow(top, root),
    walked,
    nested: nested.sort(),
    index,
    overlay,
  }
}

/** They can deselect tests, so they count even where git ignores them. */
function runnerSettings(disk: Disk, workspace: RawPath): RawPath[] {
  const folders = disk
    .list(workspace)
    .filter((child) => child.isDirectory() && /^tests?$/.test(child.name))
    .map(({ name }) => `${workspace}${name}/`)
  return [workspace, ...folders].flatMap((folder) =>
    disk
      .list(folder)
      .filter(({ name }) => RUNNER_SETTINGS.test(name))
      .map(({ name }) => folder + name),
  )
}

/** The folder that the snapshot covers: the whole repository, since a sibling package can break the tests. */
async function topOf(root: string, { programs, baseline, signal }: SnapshotOptions): Promise<string> {
  if (baseline) {
    const top = resolve(root, baseline.prefix.replace(/[^/]+/g, '..'))
    if (folderBelow(top, root) !== baseline.prefix)
      throw new LedgerError('invalid-input', 'the baseline was taken of another folder')
    return top
  }
  const repository = findRepository(root)
  if (!repository || repository.top === root) return root
  try {
    return (await coversFolder(repository, folderBelow(repository.top, root).slice(0, -1), programs, signal))
      ? repository.top
      : root
  } catch (error) {
    if (error instanceof GitUnavailable) return root
    throw error
  }
}

const folderBelow = (top: string, folder: string): string =>
  top === folder ? '' : `${relative(top, folder).replaceAll(sep, '/')}/`

async function excludedFolders(top: string, root: string, folders: readonly string[]): Promise<RawPath[]> {
  const real = await Promise.all(folders.map((folder) => realPathOf(resolve(folder)).catch(() => folder)))
  return real
    .filter((folder) => isWithin(top, folder) && !isWithin(folder, root))
    .map((folder) => toRaw(folderBelow(top, folder)))
}

async function readOverlay(
  { toRead, index }: Survey,
  counts: (path: RawPath) => boolean,
  { disk, pace, algorithm }: { disk: Disk; pace: Pace; algorithm: Algorithm },
): Promise<Listing> {
  const counted = new Set<RawPath>()
  let bytes = 0
  for (const path of toRead) {
    if (pace.due) await pace.rest()
    if (!counts(path)) continue
    counted.add(path)
    bytes += disk.stat(path)?.size ?? 0
    if (bytes > WORKSPACE_LIMITS.snapshotBytes) {
      const limit = `${WORKSPACE_LIMITS.snapshotBytes / 2 ** 20} MiB`
      throw new LedgerError(
        'verification-output-limit',
        `the workspace's untracked and changed files exceed ${limit} at ${fromRaw(path)}`,
      )
    }
  }
  const records: Listing[] = []
  for (const path of [...toRead].sort()) {
    const staged = lookUp(index, path)
    const entry = counted.has(path) ? await disk.entry(path, algorithm, staged) : undefined
    if (entry !== staged) records.push(recordOf(path, entry ?? ABSENT))
    if (pace.due) await pace.rest()
  }
  return records.join('')
}
