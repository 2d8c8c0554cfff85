import { WORKSPACE_LIMITS } from '../domain/limits.ts'
import { git, GitUnavailable } from './git.ts'
import type { Programs } from './programs.ts'
import { decodeText } from './text.ts'

/** The text of blobs by id. Those that git does not have are absent; throws only if git hangs or the output is past its limit. */
export async function readBlobs(
  root: string,
  programs: Programs,
  hashes: Iterable<string>,
): Promise<Map<string, string>> {
  const contents = await readBlobBytes(root, programs, hashes)
  return new Map([...contents].map(([id, bytes]) => [id, decodeText(bytes)]))
}

export async function readBlobBytes(
  root: string,
  programs: Programs,
  hashes: Iterable<string>,
): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>()
  let ids = [...new Set(hashes)].filter((id) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id))
  // One process answers all, except that git gives up at an object that a partial clone would have to fetch. Then go on after it.
  for (let attempt = 0; ids.length > 0 && attempt < WORKSPACE_LIMITS.blobAttempts; attempt++) {
    try {
      const output = await git(programs, ['cat-file', '--batch'], {
        cwd: root,
        stdin: `${ids.join('\n')}\n`,
        accept: [0, 128],
      })
      ids = ids.slice(readAnswers(output, contents) + 1)
    } catch (error) {
      if (error instanceof GitUnavailable) break
      throw error
    }
  }
  return contents
}

/** Gives the number of answers. */
function readAnswers(output: Buffer, contents: Map<string, Buffer>): number {
  let answers = 0
  for (let at = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', at), answers++) {
    const [id = '', type, size] = output.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    const content = output.subarray(at, at + Number(size))
    if (type === 'blob' && content.length === Number(size)) contents.set(id, content)
    at += Number(size) + 1
  }
  return answers
}
