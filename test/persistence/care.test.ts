import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { STORAGE_LIMITS } from '../../src/domain/limits.ts'
import { filesOf } from '../../src/persistence/files.ts'
import { shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { DAMAGE, withSql } from './damage.mjs'
import { allRows, configure, openStore, ROUTES, terminal } from './homes.mjs'
import { writeUnit } from './v1-unit.mjs'

async function used(route) {
  const made = terminal(route)
  writeFiles(made.cwd, shapes())
  await made.json('new', 'Plant a row')
  await made.json('findings', 'add', 'Pears ripen late', '--kind', 'observation')
  return made
}

test.each(DAMAGE)(
  '$route, $name: a write is refused, doctor says why, the file stays, and a backup mends it',
  async ({ route, file, code, says, apply }) => {
    const { home, files, run, json } = await used(route)
    const [{ backup }, rows] = [await json('backup'), await allRows(home)]
    apply(files[file])
    const bytes = readFileSync(files[file])

    const { error } = await json('accept')
    expect(error).toMatchObject({ code, message: expect.stringMatching(says) })
    expect(error.message).toContain(files[file])
    expect(await json('doctor')).toMatchObject({
      healthy: false,
      checks: [{ description: 'npm test' }],
      problems: [{ code, message: expect.stringContaining(files[file]) }],
    })
    expect(await run(['doctor'])).toMatchObject({
      exitCode: 1,
      output: expect.stringMatching(/^1 problem found.*(restore|write access)/s),
    })
    expect(readFileSync(files[file]).equals(bytes)).toBe(true)

    const { replaced } = await json('restore', backup, '--yes')
    expect(readFileSync(filesOf(replaced)[file]).equals(bytes)).toBe(true)
    expect(await allRows(home)).toEqual(rows)
    expect(await json('accept')).toMatchObject({ disposition: 'accepted' })
    expect(await json('doctor')).toMatchObject({ healthy: true, route, tasks: 1, findings: 1, newestBackup: backup })
  },
)

describe.each(ROUTES)('a backup of the %s route', (route) => {
  test('holds what an open connection wrote, restores into a home of either route, and can be undone', async () => {
    const { home, cwd, json } = await used(route)
    await openStore(home).write(({ sidecar }) =>
      sidecar.tables.put('session_cursors', 's', { lastSeq: 1, updatedAt: 1 }),
    )
    const status = await json('status')
    const folder = join(scratch(), "it's 备份")
    expect(await json('backup', '--out', folder)).toEqual({ backup: folder, route, tasks: 1, rows: 2, findings: 1 })
    for (const name of ['', ...readdirSync(folder, { recursive: true })])
      expect(statSync(join(folder, name)).mode & 0o077).toBe(0)

    for (const target of [
      terminal(undefined, scratch(), cwd),
      ...ROUTES.map((each) => terminal(each, scratch(), cwd)),
    ]) {
      if (existsSync(target.files.config)) await target.json('new', 'Later work')
      const before = await allRows(target.home)
      const { replaced } = await target.json('restore', folder, '--yes')
      expect(await allRows(target.home)).toEqual(await allRows(home))
      expect([await target.json('status'), await target.json('findings', 'search', 'pears')]).toMatchObject([
        status,
        [{ statement: 'Pears ripen late' }],
      ])
      if (replaced) await target.json('restore', replaced, '--yes')
      expect(await allRows(target.home)).toEqual(replaced ? before : await allRows(home))
    }
  })

  test('is not restored under a running host, unasked, from a host, or damaged', async () => {
    const { home, cwd, files, run, json } = await used(route)
    const { backup } = await json('backup')
    await json('accept')
    const [rows, host] = [await allRows(home), openStore(home)]
    await host.write(() => {})
    expect((await json('restore', backup, '--yes')).error.message).toMatch(/another process has it open/)
    host.close()
    expect((await json('restore', backup)).error.message).toMatch(/not confirmed/)
    expect((await run(['restore', backup, '--yes'], { surface: 'web' })).output).toMatch(/in a terminal/)
    expect((await json('restore', cwd, '--yes')).error.message).toMatch(/is no backup/)
    expect((await json('restore', home, '--yes')).error.message).toMatch(/the home itself/)
    const file = filesOf(backup)[route === 'json' ? 'json' : 'database']
    truncateSync(file, 500)
    expect((await json('restore', backup, '--yes')).error).toMatchObject({
      code: 'storage-error',
      message: expect.stringContaining(file),
    })
    expect(await allRows(home)).toEqual(rows)
    expect(readdirSync(files.folder).filter((name) => name.startsWith('.'))).toEqual([])
  })

  test('overwrites nothing, and a ledger with a bad row gives none', async () => {
    const { cwd, files, json } = await used(route)
    expect((await json('backup', 'lib')).error.message).toBe('lib exists. Name a new or an empty folder.')
    mkdirSync(join(cwd, 'empty'))
    expect(await json('backup', 'empty')).toMatchObject({ tasks: 1 })
    withSql(files.database, "UPDATE findings SET tags_json = '['")
    expect((await json('backup')).error.message).toContain(`${files.database}: table findings`)
    expect(readdirSync(files.backups)).toEqual([])
  })
})

test('doctor finds nothing wrong with an empty home, and leaves it empty', async () => {
  const { home, run, json } = terminal()
  expect(await run(['doctor'])).toMatchObject({
    exitCode: 0,
    output: expect.stringMatching(/^No problem found.*No profile of this home.*No check was found/s),
  })
  expect((await json('backup')).error.message).toMatch(/nothing to back up/)
  expect(readdirSync(home)).toEqual([])
})

test('doctor names a bad setting, a bad project file, the reference plugin, and releases that differ', async () => {
  const { home, cwd, json } = terminal()
  configure(home, 'gate: enforse\n')
  writeFiles(cwd, { '.dsh/outcome.yml': 'ignore: []\nchekcs: []\n' })
  writeFiles(home, {
    'profiles/web/package.json': JSON.stringify({
      dependencies: { 'dsh-outcome-ledger': '*', 'dsh-outcome-loop': '*' },
    }),
    'profiles/web/node_modules/dsh-outcome-ledger/package.json': '{"version":"0.0.1"}',
  })
  const { problems, notes } = await json('doctor')
  expect(problems).toMatchObject([
    { remedy: expect.stringContaining('dsh plugin --profile web remove dsh-outcome-loop') },
    { message: expect.stringMatching(/config.yml: gate/) },
    { message: expect.stringContaining('.dsh/outcome.yml:2') },
  ])
  expect(notes).toEqual([expect.stringContaining('The web profile has release 0.0.1')])
})

test.each([
  ['a lock file that is damaged', /delete .*ledger.lock/, ({ lock }) => writeFileSync(lock, 'x'.repeat(200))],
  ['a read-only folder', /write access/, ({ folder }) => chmodSync(folder, 0o500)],
  ['a finding that search would miss', /restore/, ({ database }) => withSql(database, 'DELETE FROM finding_search')],
  [
    'a missing baseline',
    /restore/,
    ({ database }) => withSql(database, 'PRAGMA foreign_keys = OFF; DELETE FROM outcome_blobs'),
  ],
])('doctor finds %s', async (_, remedy, apply) => {
  const { files, json } = await used('json')
  apply(files)
  const { problems } = await json('doctor')
  chmodSync(files.folder, 0o700)
  expect(problems).toMatchObject([{ code: 'storage-error', remedy: expect.stringMatching(remedy) }])
})

test('a database that was read while read-only works again once it is not', async () => {
  const { files, json } = await used('sqlite')
  for (const suffix of ['-wal', '-shm']) writeFileSync(files.database + suffix, '', { mode: 0o400 })
  expect(await json('accept')).toMatchObject({ disposition: 'accepted' })
})

test('doctor finds a home that is a file', async () => {
  const { json } = terminal(undefined, join(writeFiles(scratch(), { home: '' }), 'home'))
  expect((await json('doctor')).problems).toMatchObject([{ remedy: expect.stringContaining('DSH_HOME') }])
})

test('a json file past the limit is refused unread', async () => {
  const { home, json } = terminal()
  truncateSync(writeUnit(home), STORAGE_LIMITS.jsonBytes + 1)
  expect((await json('list')).error.message).toMatch(/holds at most 256 MiB/)
})
