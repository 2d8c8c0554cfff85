import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Contract, Waiver } from '../../domain/contract.ts'
import { releasedSentence, type IntegrityChange } from '../../integrity/keys.ts'

/**
 * The first release hashed a few constructs in another way, so its key for a weakening can differ from today's.
 * Its waiver still holds where it names the weakening, and the file has not been touched since.
 */
function coversByName({ summary, summaryData, at }: Waiver, root: string, { path, reason }: IntegrityChange): boolean {
  const sentence = summaryData || !path ? undefined : releasedSentence(reason)
  if (!sentence || !`; ${summary}; `.includes(`; ${sentence}; `)) return false
  const stats = statSync(join(root, path), { throwIfNoEntry: false })
  return !stats || stats.ctimeMs <= at
}

export const isWaived = ({ waivers = [], scope }: Contract, change: IntegrityChange): boolean =>
  waivers.some((waiver) => waiver.changes.includes(change.key) || coversByName(waiver, scope.workspaceRoot, change))
