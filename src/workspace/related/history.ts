import { git, type GitOptions } from '../git.ts'
import type { Programs } from '../programs.ts'

/** The files of each commit that changed a file, the latest first. */
export type Commits = readonly (readonly string[])[]

const RECENT_COMMITS = 8000
const COMMITS_OF_FILE = 60
const FILES_OF_COMMIT = 15
const FILES_LOOKED_UP = 50
const REMEMBERED_FILES = 500

/** By folder, commit and file. */
const known = new Map<string, Commits>()

/** The commits of each file. History is only a hint, so without git, or without commits, there are none. */
export async function commitsOf(
  paths: readonly string[],
  programs: Programs,
  options: GitOptions,
): Promise<Map<string, Commits>> {
  try {
    const head = (await git(programs, ['rev-parse', '--verify', 'HEAD'], options)).toString().trim()
    const keyOf = (path: string): string => `${options.cwd}\0${head}\0${path}`
    if (known.size >= REMEMBERED_FILES) known.clear()
    const wanted = paths.slice(0, FILES_LOOKED_UP).filter((path) => !known.has(keyOf(path)))
    if (wanted.length > 0) {
      for (const [path, commits] of await readCommits(wanted, head, programs, options)) known.set(keyOf(path), commits)
    }
    return new Map(paths.map((path) => [path, known.get(keyOf(path)) ?? []]))
  } catch (error) {
    if (options.signal?.aborted) throw error
    return new Map()
  }
}

async function readCommits(
  paths: readonly string[],
  head: string,
  programs: Programs,
  options: GitOptions,
): Promise<[string, Commits][]> {
  const filesByCommit = async (commits: string, only: readonly string[]): Promise<Map<string, string[]>> => {
    const pathspecs = only.map((path) => `:(literal)${path}`)
    const flags = ['--stdin', '-r', '-z', '--name-only', '--no-renames', '--relative']
    return parse(await git(programs, ['diff-tree', ...flags, '--', ...pathspecs], { ...options, stdin: commits }))
  }
  const count = `--max-count=${RECENT_COMMITS}`
  const recent = await git(programs, ['rev-list', '--no-merges', count, head, '--'], options)
  const touching = [...(await filesByCommit(recent.toString(), paths))]
  const idsByPath = paths.map((path) => {
    const ids = touching.filter(([, files]) => files.includes(path)).map(([id]) => id)
    return { path, ids: ids.slice(0, COMMITS_OF_FILE) }
  })
  const all = new Set(idsByPath.flatMap(({ ids }) => ids))
  const whole = await filesByCommit(Array.from(all, (id) => `${id}\n`).join(''), [])
  // A sweeping commit, such as a reformatting, relates nothing.
  const isFocused = (files: string[]): boolean => files.length <= FILES_OF_COMMIT
  return idsByPath.map(({ path, ids }) => [path, ids.map((id) => whole.get(id) ?? []).filter(isFocused)])
}

function parse(output: Buffer): Map<string, string[]> {
  const commits = new Map<string, string[]>()
  let files: string[] = []
  for (const field of output.toString().split('\0')) {
    if (/^([\da-f]{40}|[\da-f]{64})$/.test(field)) commits.set(field, (files = []))
    else if (field !== '') files.push(field)
  }
  return commits
}
