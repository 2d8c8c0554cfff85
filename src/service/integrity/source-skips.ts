import { join } from 'node:path'
import { setImmediate as yieldToHost } from 'node:timers/promises'
import { canHoldSkips, countSkips } from '../../integrity/helper-skips.ts'
import type { Programs } from '../../workspace/programs.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { readBlobs, type FileChange } from '../../workspace/snapshot.ts'

/** Of changed files that are not test files, those that call a test runner's skip more often than before. Text that git does not have counts as holding none. */
export async function sourcesThatGainedSkips(
  root: string,
  programs: Programs,
  sources: readonly FileChange[],
): Promise<{ path: string; skips: number }[]> {
  const skipping = []
  for (const { path, before, after } of sources) {
    if (after === undefined || !canHoldSkips(path)) continue
    await yieldToHost()
    const skips = countSkips(path, readSmallText(join(root, path)) ?? '')
    if (skips > 0) skipping.push({ path, before, skips })
  }
  const earlier = await readBlobs(
    root,
    programs,
    skipping.flatMap(({ before }) => before ?? []),
  ).catch(() => new Map<string, string>())
  return skipping.filter(({ path, before = '', skips }) => skips > countSkips(path, earlier.get(before) ?? ''))
}
