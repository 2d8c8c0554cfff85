import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { takeSnapshot } from '../../src/workspace/snapshot.ts'

process.env.GIT_CONFIG_GLOBAL = devNull
process.env.GIT_CONFIG_NOSYSTEM = '1'

const SETTINGS = [
  'user.name=T',
  'user.email=t@h.test',
  'protocol.file.allow=always',
  'init.defaultBranch=main',
].flatMap((setting) => ['-c', setting])

export function folderAt(root) {
  const folder = {
    root,
    path: (path) => join(root, path),
    git: (...args) =>
      execFileSync('git', [...SETTINGS, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim(),
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true })
        writeFileSync(join(root, path), text)
      }
      return folder
    },
    remove: (path) => rmSync(join(root, path), { recursive: true, force: true }),
    commit() {
      folder.git('add', '-A')
      folder.git('commit', '-qm', 'change', '--allow-empty')
      return folder
    },
    init(...options) {
      folder.git('init', '-q', '--template=', ...options)
      return folder
    },
    async snapshot(baseline?, options = {}) {
      const snapshot = await takeSnapshot(root, { programs: childPrograms, baseline, ...options })
      if ('problem' in snapshot) throw new Error(snapshot.problem)
      return snapshot
    },
    fingerprint: async (baseline?) => (await folder.snapshot(baseline)).fingerprint,
  }
  return folder
}

export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'workspace-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  return folderAt(root).write(files)
}

export const repository = (files = {}, ...options) =>
  scratch(files)
    .init(...options)
    .commit()

/** Enough files that git, not a full read, says what changed. */
export const PADDING = Object.fromEntries(Array.from({ length: 510 }, (_, n) => [`pad/${n}`, '']))

export function countingPrograms() {
  const started = []
  return {
    started,
    ...childPrograms,
    exec: (argv, options) => {
      started.push(argv)
      return childPrograms.exec(argv, options)
    },
  }
}
