import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

const folders = []
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
})

/** An empty folder that goes when the test file ends. */
export function scratch() {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), 'outcome-test-'))))
  return folders.at(-1)
}
