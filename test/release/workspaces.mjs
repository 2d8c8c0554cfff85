// The two projects in which release 0.1.0 wrote the fixtures, and a home made from a fixture.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { filesOf } from '../../src/persistence/files.ts'
import { withSql } from '../persistence/damage.mjs'
import { BAD_AREA, git, GOOD_AREA, shapes, writeFiles } from '../support/project.mjs'

/** The folder that the fixtures name. */
export const WRITTEN_IN = '/tmp/released'
export const fixture = (...path) => join(fileURLToPath(new URL('fixtures', import.meta.url)), ...path)
export const readFixture = (...path) => gunzipSync(readFileSync(`${fixture(...path)}.gz`))

/** Made up. The release stored each of them as it is. */
export const SECRETS = Object.fromEntries(
  ['branch', 'test', 'file', 'setting', 'goal'].map((place) => [place, `${place}Zq7`.repeat(4)]),
)

function commitAt(root, files, branch) {
  writeFiles(root, files)
  git(root, 'init', '-q', '-b', branch)
  git(root, 'remote', 'add', 'origin', `https://example.test/team/${root.split('/').at(-1)}.git`)
  git(root, 'add', '-A')
  const date = '2026-01-01T00:00:00Z'
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '-qm', 'Start'], {
    cwd: root,
    env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  })
  return root
}

const withoutLastTest = (text) => text.replace(/test\([^\n]*\n$/, '')
const PERIMETER = 'test/perimeter.test.js'
const vaultTests = `${shapes()[PERIMETER]}test('accepts ghp_${SECRETS.test}', () => assert.ok(perimeter(1, 1)))\n`

/** What the agent makes of each project. Both lose a test, which a person waives. */
export const EDITS = {
  fix: { 'lib/area.js': GOOD_AREA },
  shapes: { [PERIMETER]: withoutLastTest(shapes()[PERIMETER]) },
  vault: { [PERIMETER]: withoutLastTest(vaultTests) },
}

export const startProjects = (folder) => ({
  shapes: commitAt(
    join(folder, 'shapes'),
    { ...shapes(BAD_AREA), 'config.yml': 'name: shapes\nport: 3000\n', 'AGENTS.md': '# Rules\n' },
    'main',
  ),
  vault: commitAt(
    join(folder, 'vault'),
    {
      ...shapes(),
      [PERIMETER]: vaultTests,
      [`ghp_${SECRETS.file}.txt`]: 'A file that is named like a key.\n',
      'settings.ini': `SECRET_KEY_BASE=${SECRETS.setting}\n`,
    },
    `fix/ghp_${SECRETS.branch}`,
  ),
})

/** The home and the projects as the release left them, moved to `folder`. */
export function unpack(route, folder) {
  const projects = startProjects(folder)
  writeFiles(projects.shapes, { ...EDITS.fix, ...EDITS.shapes, 'AGENTS.md': readFixture(route, 'AGENTS.md') })
  writeFiles(projects.vault, EDITS.vault)
  for (const name of ['export.jsonl', 'findings.jsonl', 'contract.json'])
    writeFiles(folder, { [name]: readFixture(route, name) })

  const home = join(folder, 'home')
  const { database, json } = filesOf(home)
  writeFiles(dirname(database), { 'ledger.sqlite': readFixture(route, 'ledger.sqlite') })
  withSql(database, (sql) => {
    const move = (table, column) =>
      sql.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`).run(WRITTEN_IN, folder)
    for (const table of ['outcome_contracts', 'outcome_evidence', 'outcome_verification_runs']) move(table, 'value')
    move('outcome_contracts', 'workspace_root')
    move('projects', 'root_path_hint')
  })
  if (existsSync(fixture(route, 'outcome_loop.json.gz'))) {
    mkdirSync(dirname(json))
    writeFileSync(json, readFixture(route, 'outcome_loop.json').toString().replaceAll(WRITTEN_IN, folder))
  }
  return { home, ...projects }
}
