// Writes the fixtures with a release, in the real host: node test/release/record.mjs CHECKOUT_OF_THE_RELEASE
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import { filesOf } from '../../src/persistence/files.ts'
import { withSql } from '../persistence/damage.mjs'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { writeFiles } from '../support/project.mjs'
import { npmTest } from '../support/steps.mjs'
import { askInHost } from './answers.mjs'
import { assessments, readingVerbs, writingVerbs } from './questions.mjs'
import { EDITS, fixture, SECRETS, startProjects, unpack, WRITTEN_IN } from './workspaces.mjs'

const release = (path) => import(resolve(process.argv[2], path))
const writing = (files) => Object.entries(files).map(([path, text]) => bash(`cat > ${path} <<'END'\n${text}END`))

function keep(folder, name, content) {
  mkdirSync(fixture(folder), { recursive: true })
  writeFileSync(fixture(folder, `${name}.gz`), gzipSync(content, { level: 9 }))
}

async function work(home, { shapes, vault }) {
  const inProject =
    (root) =>
    async (...argv) => {
      const answer = await home.json(root, ...argv)
      if (answer.error) throw new Error(`${argv.join(' ')}: ${answer.error.message}`)
      return answer
    }
  const [inShapes, inVault] = [inProject(shapes), inProject(vault)]
  await home.headless(shapes, 'Run the tests', [npmTest])
  await inShapes('reject')
  await home.headless(shapes, 'Fix the area', [...writing(EDITS.fix), npmTest])
  const { contractId } = await inShapes('accept')
  const { digest } = await inShapes('export', contractId)
  await inShapes('export', contractId, '--out', '../export.jsonl', '--approve', digest)

  await inShapes(
    'findings',
    'add',
    'The dev server listens on port 3000',
    '--kind',
    'observation',
    '--file',
    'config.yml:2',
  )
  const old = await inShapes('findings', 'add', 'Install with yarn', '--kind', 'decision', '--tag', 'tools')
  const rule = await inShapes('findings', 'supersede', old.id, 'Install with pnpm', '--reason', 'We moved')
  await inShapes('findings', 'promote', rule.id)
  await inShapes('findings', 'approve', rule.id, (await inShapes('findings', 'diff', rule.id)).digest)
  await inShapes('findings', 'apply', rule.id)
  await inShapes('findings', 'export', '../findings.jsonl')

  await inShapes('new', 'Drop the redundant test')
  await inShapes('export-contract', '--out', '../contract.json')
  await home.headless(shapes, 'Go on', [...writing(EDITS.shapes), npmTest])
  await inShapes('waive', 'test-integrity', '--reason', 'It repeats the other test')

  await inVault('new', `Deploy with DB_PASSWORD_PROD=${SECRETS.goal}`)
  await home.headless(vault, 'Go on', [...writing(EDITS.vault), npmTest])
  await inVault('waive', 'test-integrity', '--reason', 'The key was revoked')
  await inVault('verify')
  await inVault(
    'findings',
    'add',
    `Rails reads SECRET_KEY_BASE=${SECRETS.setting}`,
    '--kind',
    'observation',
    '--file',
    'settings.ini:1',
  )
}

async function recordLedger(route, template) {
  rmSync(WRITTEN_IN, { recursive: true, force: true })
  const home = createHome(join(WRITTEN_IN, 'home'), template)
  const { database, json, folder } = filesOf(home.path)
  writeFiles(folder, { 'config.yml': `storage.backend: ${route}\n` })
  const projects = startProjects(WRITTEN_IN)
  await work(home, projects)
  withSql(database, 'PRAGMA wal_checkpoint(TRUNCATE)')
  const written = ['export.jsonl', 'findings.jsonl', 'contract.json', 'shapes/AGENTS.md'].map((name) =>
    join(WRITTEN_IN, name),
  )
  for (const file of [database, json, ...written].filter(existsSync))
    keep(route, file.split('/').at(-1), readFileSync(file))
}

function unpacked(route, template) {
  rmSync(WRITTEN_IN, { recursive: true })
  const { home, shapes } = unpack(route, WRITTEN_IN)
  return { home: createHome(home, template), shapes }
}

async function recordAnswers(route, template) {
  const { home, shapes } = unpacked(route, template)
  for (const [name, questions] of Object.entries({ reading: readingVerbs, writing: writingVerbs })) {
    const answers = []
    await questions(async (...argv) => {
      const { exitCode, stdout } = await home.outcome(shapes, [...argv, '--json'])
      answers.push({ question: argv.join(' '), exitCode, answer: JSON.parse(stdout) })
      return answers.at(-1).answer
    })
    keep(route, `${name}.json`, JSON.stringify(answers))
  }
  keep(route, 'doctor.json', JSON.stringify(await home.json(shapes, 'doctor')))
  const fresh = unpacked(route, template)
  keep(route, 'services.json', JSON.stringify(await askInHost(fresh.home, fresh.shapes)))
}

const flagsOf = ({ verbs }) => Object.fromEntries(verbs.map(({ name, options = {} }) => [name, options]))
const packed = `${WRITTEN_IN}-package`
const { template } = (await release('test/support/install.mjs')).installPacked(packed)
for (const route of ['sqlite', 'json']) {
  await recordLedger(route, template)
  await recordAnswers(route, template)
}
const surface = {
  outcome: flagsOf((await release('src/commands/outcome/index.ts')).outcomeVerbs),
  findings: flagsOf((await release('src/commands/findings/index.ts')).findingVerbs),
  assessments: await assessments(await release('lib/checks.js')),
  exportSchema: JSON.parse(readFileSync(resolve(process.argv[2], 'lib/export.v1.schema.json'))),
}
keep('', 'surface.json', JSON.stringify(surface))
for (const folder of [WRITTEN_IN, packed]) rmSync(folder, { recursive: true })
