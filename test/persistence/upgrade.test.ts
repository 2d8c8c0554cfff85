import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import Database from 'better-sqlite3'
import { filesOf } from '../../src/persistence/files.ts'
import { ADDITIONS } from '../../src/persistence/migrations/additions.ts'
import { unpack } from '../release/workspaces.mjs'
import { scratch } from '../support/scratch.mjs'
import { withSql } from './damage.mjs'
import { allRows, ROUTES, terminal } from './homes.mjs'

Object.assign(ADDITIONS, { later: 'CREATE TABLE later (key TEXT PRIMARY KEY)' })

const isUpgraded = (home) =>
  withSql(filesOf(home).database, (sql) => sql.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'later'").get()) !==
  undefined
const backupsOf = (home) => readdirSync(filesOf(home).backups).map((name) => join(filesOf(home).backups, name))

/** Opens the home in a process that is killed at the first statement that begins so. */
const KILLED = `
  const [home, fatal] = process.argv.slice(1)
  const { Sql } = await import('./src/persistence/sql.ts')
  const { Store } = await import('./src/persistence/store.ts')
  Object.assign((await import('./src/persistence/migrations/additions.ts')).ADDITIONS, ${JSON.stringify(ADDITIONS)})
  const { run } = Sql.prototype
  Sql.prototype.run = function (query, ...parameters) {
    const changes = run.call(this, query, ...parameters)
    if (query.startsWith(fatal)) process.kill(process.pid, 'SIGKILL')
    return changes
  }
  await new Store(home).read(() => {})`

describe.each(ROUTES)('an upgrade of the %s route', (route) => {
  test('takes one backup first, and leaves alone all that a running release looks at', async () => {
    const { home } = unpack(route, scratch())
    const release = new Database(filesOf(home).database)
    onTestFinished(() => release.close())
    const [versions, tables] = ['schema_migrations', 'sqlite_schema'].map((table) =>
      release.prepare(`SELECT * FROM ${table}`),
    )
    const before = [versions.all(), tables.all()]

    const [rows] = await Promise.all([allRows(home), allRows(home)])
    expect(versions.all()).toEqual(before[0])
    expect(tables.all()).toEqual(expect.arrayContaining(before[1]))
    expect(release.prepare("SELECT 1 FROM sqlite_schema WHERE type = 'trigger'").all()).toEqual([])
    const [backup, ...others] = backupsOf(home)
    expect([isUpgraded(home), isUpgraded(backup), others]).toEqual([true, false, []])
    expect(await allRows(backup)).toEqual(rows)
  })

  test.each(['VACUUM', 'INSERT INTO outcome_meta'])('survives kill -9 after %s', async (fatal) => {
    const { home, shapes } = unpack(route, scratch())
    expect(spawnSync(process.execPath, ['--input-type=module', '-e', KILLED, home, fatal]).signal).toBe('SIGKILL')
    expect(isUpgraded(home)).toBe(false)
    expect(await terminal(undefined, home, shapes).json('doctor')).toMatchObject({
      integrity: 'ok',
      tasks: 4,
      findings: 4,
    })
    expect(isUpgraded(home)).toBe(true)
    for (const backup of backupsOf(home)) expect(backup).toMatch(/-before-upgrade$/)
  })
})
