import { git, GitUnavailable } from './git.ts'
import type { Programs } from './programs.ts'

/** The text of blobs by id. Those that git does not have are absent; throws only if git hangs or the output is past its limit. */
export async function readBlobs(root: string, programs: Programs, hashes: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>()
  const ids = [...new Set(hashes)].filter((id) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id))
  if (ids.length === 0) return texts
  // Git gives up with 128 outside a repository, and at an object that a partial clone would have to fetch.
  const output = await git(programs, ['cat-file', '--batch', '--buffer'], { cwd: root, stdin: `${ids.join('\n')}\n`, accept: [0, 128] })
    .catch((error: unknown) => {
      if (error instanceof GitUnavailable) return Buffer.alloc(0)
      throw error
    })

  for (let at = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', at)) {
    const [id = '', type, size] = output.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    const content = output.subarray(at, at + Number(size))
    if (type === 'blob' && content.length === Number(size)) texts.set(id, new TextDecoder().decode(content))
    at += Number(size) + 1
  }
  return texts
}
