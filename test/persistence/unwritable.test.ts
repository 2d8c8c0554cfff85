import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { filesOf } from '../../src/persistence/files.ts'
import { unpack } from '../release/workspaces.mjs'
import { scratch } from '../support/scratch.mjs'
import { withSql } from './damage.mjs'
import { allRows, ROUTES, terminal } from './homes.mjs'

const NOBODY = 65_534

/** Modes do not bind root, so root gives the files away and acts as their owner. */
async function whileReadOnly(folder, home, work) {
  const isRoot = process.geteuid() === 0
  if (isRoot) execFileSync('chown', ['-R', String(NOBODY), folder])
  execFileSync('chmod', ['-R', 'a-w', home])
  if (isRoot) process.seteuid(NOBODY)
  try {
    return await work()
  } finally {
    if (isRoot) process.seteuid(0)
    execFileSync('chmod', ['-R', 'u+w', home])
  }
}

/** The last write is only in the write-ahead log, as after a kill. */
function leaveLog(home) {
  const { database } = filesOf(home)
  const kept = join(scratch(), 'kept')
  withSql(database, (sql) => {
    sql.exec("UPDATE findings SET details = 'only in the log'")
    for (const suffix of ['', '-wal']) copyFileSync(database + suffix, kept + suffix)
  })
  for (const suffix of ['', '-wal']) copyFileSync(kept + suffix, database + suffix)
}

describe.skipIf(process.platform === 'win32').each(ROUTES)('on the %s route', (route) => {
  test.each([false, true])(
    'a read-only home is read and backed up, and stays as it is (with a log: %s)',
    async (hasLog) => {
      // Loads what the verbs need, which another user may not be able to read.
      const other = unpack(route, scratch())
      for (const argv of [['status'], ['backup'], ['new', 'x']])
        await terminal(undefined, other.home, other.shapes).json(...argv)

      const folder = scratch()
      const { home, shapes } = unpack(route, folder)
      const { json, files } = terminal(undefined, home, shapes)
      if (hasLog) leaveLog(home)
      const names = readdirSync(files.folder)
      await whileReadOnly(folder, home, async () => {
        expect(await json('status')).toMatchObject({ goal: 'Drop the redundant test' })
        expect(await json('list')).toHaveLength(3)
        expect(await json('backup', '../copy')).toMatchObject({ tasks: 4, findings: 4 })
        for (const argv of [['new', 'x'], ['backup']])
          expect((await json(...argv)).error.message).toContain('read-only')
      })
      expect(readdirSync(files.folder)).toEqual(names)
      expect(await allRows(join(folder, 'copy'))).toEqual(await allRows(home))
      const details = withSql(filesOf(join(folder, 'copy')).database, (sql) =>
        sql.prepare('SELECT details FROM findings').pluck().get(),
      )
      expect(details).toBe(hasLog ? 'only in the log' : null)
    },
  )

  test('a home where no byte can be written is read', () => {
    const { home, shapes } = unpack(route, scratch())
    const { stdout } = spawnSync(
      'bash',
      [
        '-c',
        'trap "" XFSZ; ulimit -f 0; exec "$@"',
        '-',
        process.execPath,
        join(process.cwd(), 'src/cli/main.ts'),
        'list',
        '--json',
      ],
      { cwd: shapes, env: { ...process.env, DSH_HOME: home }, encoding: 'utf8' },
    )
    expect(JSON.parse(stdout)).toMatchObject([{ status: 'passed' }, { status: 'passed' }, { status: 'failed' }])
  })
})
