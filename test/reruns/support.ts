import { onTestFinished } from 'vitest'
import { openLedger } from '../../src/service/ledger.ts'
import { newTask } from '../../src/service/tasks/new-task.ts'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { scratch } from '../workspace/scratch.ts'

/** A ledger in a new home, with a task that starts from the folder as it is. */
export async function taskIn(folder, settings = {}) {
  const home = scratch().root
  const ledger = await openLedger({ home, settings })
  onTestFinished(() => ledger.store.close())
  const place = { cwd: folder.root, programs: childPrograms }
  return { home, ledger, place, contract: await newTask(ledger, place, 'Change it') }
}
