import { join } from 'node:path'
import { setImmediate as yieldToHost } from 'node:timers/promises'
import type { Contract } from '../../domain/contract.ts'
import type { ChangedText } from '../../integrity/expected-files.ts'
import { plainText } from '../../integrity/syntax/grammars.ts'
import type { Programs } from '../../workspace/programs.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { readBlobs, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { startTexts } from '../start-store.ts'

export interface Inspection {
  ledger: Ledger
  programs: Programs
  now: Snapshot
}

export async function readTextsAfter(root: string, files: readonly ChangedText[]): Promise<void> {
  for (const file of files.filter(({ after }) => after !== undefined)) {
    await yieldToHost()
    const text = readSmallText(join(root, file.path))
    file.textAfter = text && plainText(text)
  }
}

/** From the start store or git. A new project's tests are measured from a later moment, of which only git knows. */
export async function readTextsBefore(
  { ledger, programs }: Inspection,
  contract: Contract,
  files: readonly ChangedText[],
): Promise<void> {
  const wanted = files.filter(({ before }) => before !== undefined)
  if (wanted.length === 0) return
  const isLater = contract.baseline?.testsFrom !== undefined
  const reading = isLater
    ? readBlobs(
        contract.scope.workspaceRoot,
        programs,
        wanted.map(({ before }) => before!),
      )
    : startTexts(
        ledger,
        contract,
        programs,
        wanted.map(({ path }) => path),
      )
  const texts = await reading.catch(() => new Map<string, string>())
  for (const file of wanted) {
    const text = texts.get(isLater ? file.before! : file.path)
    file.textBefore = text && plainText(text)
  }
}
