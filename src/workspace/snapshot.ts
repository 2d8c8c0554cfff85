import { existsSync, realpathSync, statSync } from 'node:fs'
import { join, relative, resolve, sep } from 'node:path'
import { LedgerError } from '../domain/errors.ts'
import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { reasonOf } from '../domain/reasons/explained-error.ts'
import { inEnglish, reason, type Reason } from '../domain/reasons/reason.ts'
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
import { readProjectFile } from './project-file.ts'
import { algorithmOf, findRepository, readHead, repositoryAt } from './repository.ts'
import { entryOf, fingerprintOf, shown, withRealNames, type Snapshot } from './snapshot-content.ts'
import { IgnoredFiles } from './snapshot-ignore.ts'
import { tooLarge, tooManyFiles } from './snapshot-limits.ts'
import { Survey } from './survey.ts'
import { ignoreMatcher } from './task-scope.ts'

export { readBlobs } from './blobs.ts'
export { decodeSnapshot, encodeSnapshot } from './snapshot-codec.ts'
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

/** Why a workspace cannot be read: as data, and in English. */
export interface Unreadable {
  problem: string
  cause: Reason
}

export const unreadable = (cause: Reason): Unreadable => ({ problem: inEnglish(cause), cause })

/** Never throws. */
export async function takeSnapshot(root: string, options: SnapshotOptions): Promise<Snapshot | Unreadable> {
  try {
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) return unreadable(reason('workspace-missing'))
    return await snapshotOf(realpathSync.native(root), options)
  } catch (error) {
    return unreadable(reasonOf(error))
  }
}

/** What one snapshot covers, and the means to read it. */
interface Site {
  disk: Disk
  pace: Pace
  algorithm: Algorithm
  prefix: string
  excluded: RawPath[]
  ignored: IgnoredFiles
  artefacts: Artefacts
}

const isExcluded = ({ excluded }: Site, path: RawPath): boolean => excluded.some((folder) => path.startsWith(folder))

/** A mistake in the project file is for the task's criteria to name. */
async function ignorePatterns(root: string, baseline: Snapshot | undefined): Promise<readonly string[]> {
  const source = baseline ?? (await readProjectFile(root).catch(() => undefined))
  return source?.ignore ?? []
}

async function snapshotOf(root: string, options: SnapshotOptions): Promise<Snapshot> {
  const { programs, baseline, signal, exclude = [] } = options
  const pace = new Pace(signal)
  pace.check()
  const top = await topOf(root, options)
  const prefix = folderBelow(top, root)
  const repository = repositoryAt(top)
  const disk = new Disk(top, pace)
  // A task that began without git keeps its rules, so that `git init` changes nothing.
  const walked = baseline?.walked === true || !repository
  const ignore = await ignorePatterns(root, baseline)
  const isIgnored = await ignoreMatcher(ignore)
  const site: Site = {
    disk,
    pace,
    prefix,
    algorithm: baseline?.algorithm ?? (repository ? algorithmOf(repository) : 'sha1'),
    excluded: await excludedFolders(top, root, exclude),
    ignored: new IgnoredFiles(disk, (path) => ignore.length > 0 && isIgnored(shown({ prefix }, path))),
    artefacts: new Artefacts((folder) => disk.list(folder).map(({ name }) => name), baseline?.walked ?? walked),
  }

  const survey = new Survey({
    ...site,
    programs,
    isExcluded: (path) => isExcluded(site, path) || site.ignored.setAside(path),
  })
  try {
    const git = repository !== undefined && (await survey.addRepository(repository, '', !walked))
    if (walked || !git) await survey.walk('')
    await addUnlisted(survey, site)
    const overlay = await readOverlay(survey, site, baseline && (await addHeld(survey, baseline)))
    const head = git ? await readHead(repository, programs, signal) : undefined
    const { index, nested } = survey
    return {
      fingerprint: await fingerprintOf(index, overlay, pace),
      ...(head && { head }),
      git,
      algorithm: site.algorithm,
      prefix,
      walked,
      nested: nested.sort(),
      index,
      overlay,
      ...(ignore.length > 0 && { ignore }),
      ...(site.ignored.areTooMany && { lacksIgnored: true }),
    }
  } catch (error) {
    throw survey.toRead.size > WORKSPACE_LIMITS.snapshotFiles ? tooManyFiles(survey.toRead, prefix) : error
  }
}

/** What counts although neither git nor the walk has listed it. */
async function addUnlisted(survey: Survey, { disk, pace, prefix, excluded, ignored, artefacts }: Site): Promise<void> {
  // Git lists nothing of a repository that stands where a tracked file stood.
  for (const path of survey.toRead) {
    if (disk.stat(path)?.isDirectory() && existsSync(join(disk.top, fromRaw(path), '.git')))
      await survey.addFolder(`${path}/`)
    if (pace.due) await pace.rest()
  }
  await survey.addAll(ignored.covered.filter((path) => !artefacts.hasFile(path)))
  await survey.addAll(runnerSettings(disk, toRaw(prefix)))
  for (const folder of excluded) await survey.addAll(pathsOf(splitAtFolder(survey.index, folder)[1]))
}

/** Adds what the baseline holds, and gives the baseline with its files' real names. */
async function addHeld(survey: Survey, stored: Snapshot): Promise<Snapshot> {
  const found = stored.aliased ? Array.from(survey.toRead, (path) => recordOf(path, ABSENT)).join('') : ''
  const baseline = withRealNames(stored, survey.index, found)
  // What left the index stays in. What was staged since is read as it is on disk, so that no filter or line-end conversion shows.
  await survey.addAll(differingPaths(baseline.index, survey.index))
  await survey.addAll(pathsOf(baseline.overlay))
  return baseline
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

/** Committing an artefact does not make it source. */
function counts(path: RawPath, site: Site, baseline: Snapshot | undefined): boolean {
  if (isExcluded(site, path)) return false
  if (!baseline || !site.artefacts.hasFile(path)) return true
  return (entryOf(baseline, path) ?? lookUp(baseline.index, path)) !== undefined
}

async function readOverlay({ toRead, index }: Survey, site: Site, baseline: Snapshot | undefined): Promise<Listing> {
  const { disk, pace, algorithm, ignored } = site
  const sizes = new Map<RawPath, number>()
  for (const path of toRead) {
    if (counts(path, site, baseline)) sizes.set(path, ignored.isTooLargeToRead(path) ? 0 : (disk.stat(path)?.size ?? 0))
    if (pace.due) await pace.rest()
  }
  const bytes = sizes.values().reduce((sum, size) => sum + size, 0)
  if (bytes > WORKSPACE_LIMITS.snapshotBytes) throw tooLarge(sizes, site.prefix)

  const records: Listing[] = []
  for (const path of [...toRead].sort()) {
    const staged = lookUp(index, path)
    const entry = sizes.has(path)
      ? await disk.entry(path, algorithm, staged, ignored.isTooLargeToRead(path))
      : undefined
    if (entry !== staged) records.push(recordOf(path, entry ?? ABSENT))
    if (pace.due) await pace.rest()
  }
  return records.join('')
}
