// A private temporary folder that outlives neither its use nor its process.
import { spawn } from 'node:child_process'
import { mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { lstat, readdir, rm } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const PREFIX = 'outcome-rerun-'
const ABANDONED_AFTER_MS = 86_400_000
/** Its input ends when we die, however that happens. Commands in the folder then have two seconds to see the lease go. */
const JANITOR = 'read -r _; rm -f -- "$1/lease"; sleep 2; chmod -R u+w "$1"; rm -rf -- "$1"'

export interface TemporaryFolder {
  path: string
  /** A file that exists for as long as this process wants the folder. */
  lease: string
  remove(): Promise<void>
}

const removeTree = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 })

/** For what a power cut left, and for Windows, which has no janitor. By age: a process id may be another container's. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    if (!name.startsWith(PREFIX)) continue
    const path = join(parent, name)
    const stats = await lstat(path).catch(() => undefined)
    if (stats?.isDirectory() && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await removeTree(path).catch(() => {})
  }
}

/** Gives the way to dismiss it. */
function startJanitor(path: string): (tidy: boolean) => void {
  if (process.platform === 'win32') return () => {}
  const janitor = spawn('/bin/sh', ['-c', JANITOR, 'outcome-janitor', path], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const input = janitor.stdin as Socket
  janitor.on('error', () => {}).unref()
  input.on('error', () => {}).unref()
  return (tidy) => {
    if (tidy) janitor.kill()
    input.destroy()
  }
}

export async function temporaryFolder(): Promise<TemporaryFolder> {
  const parent = realpathSync.native(tmpdir())
  await removeAbandoned(parent)
  const path = mkdtempSync(join(parent, PREFIX))
  const dismissJanitor = startJanitor(path)
  const lease = join(path, 'lease')
  writeFileSync(lease, '')
  return {
    path,
    lease,
    // A test may have left a read-only folder, which the janitor can deal with.
    remove: () =>
      removeTree(path).then(
        () => dismissJanitor(true),
        () => dismissJanitor(false),
      ),
  }
}
