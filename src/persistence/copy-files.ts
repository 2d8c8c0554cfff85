// A backup is a folder laid out like a home, so that DSH_HOME can point at it.
import { chmodSync, copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { filesOf, flushPath, inFile, moveFile, timeInName, type HomeFiles } from './files.ts'
import type { Sql } from './sql.ts'

export function copyPrivately(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 })
  copyFileSync(source, target)
  chmodSync(target, 0o600)
  flushPath(target)
}

/** Writers commit SQLite first, so in this order the database holds all that the json file's rows refer to. */
export function copyFiles(sql: Sql, { json }: HomeFiles, folder: string): void {
  const copy = filesOf(folder)
  if (existsSync(json)) copyPrivately(json, copy.json)
  mkdirSync(copy.folder, { recursive: true, mode: 0o700 })
  writeFileSync(copy.database, '', { mode: 0o600 })
  sql.run('VACUUM INTO ?', copy.database)
  flushPath(copy.database)
}

/** For the holder of the database's write lock. The folder appears whole or not at all. */
export function backUpBeforeUpgrade(sql: Sql, files: HomeFiles): void {
  const draft = join(files.backups, '.upgrade.draft')
  inFile(files.database, () => {
    rmSync(draft, { recursive: true, force: true })
    try {
      copyFiles(sql, files, draft)
      moveFile(draft, join(files.backups, `${timeInName()}-before-upgrade`))
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  })
}
