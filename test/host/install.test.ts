// Installs as users do it, outside the checkout.
import { execFileSync } from 'node:child_process'
import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { createHome, runProgram } from '../support/home.mjs'
import { CHECKOUT, dshPlugin } from '../support/install.mjs'
import { BAD_AREA, commitProject, git, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, fixArea, npmTest, subagent } from '../support/steps.mjs'

const NAME = 'dsh-outcome-ledger'
const PROFILES = ['headless', 'web']
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--silent', '--prefer-offline', '--no-audit', '--no-fund'], { cwd, encoding: 'utf8' })

/** A home of its own, since `createHome` shares the template's packages. */
const emptyHome = () => createHome(scratch(), scratch())

function nextRelease() {
  const folder = scratch()
  execFileSync('tar', ['-xzf', process.env.PACKED_TARBALL], { cwd: folder })
  const manifest = join(folder, 'package', 'package.json')
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), version: '99.0.0' }))
  execFileSync('tar', ['-czf', 'next.tgz', 'package'], { cwd: folder })
  return join(folder, 'next.tgz')
}

async function withWeb(home, env, work) {
  const web = await home.web({ env })
  return work(web).finally(() => web.stop())
}

test.each([
  ['npm install', [], 'node_modules/.bin'],
  ['npm install -g', ['-g', '--prefix', '.'], 'bin'],
])('%s gives a binary that needs no host', async (_, options, bin) => {
  const folder = writeFiles(join(scratch(), 'my 工具'), { 'package.json': '{}' })
  npm(folder, 'install', ...options, process.env.PACKED_TARBALL)
  const modules = join(folder, options.length > 0 ? `lib/node_modules/${NAME}/node_modules` : 'node_modules')
  expect([existsSync(join(modules, 'better-sqlite3')), existsSync(join(modules, '@deepseek-ai'))]).toEqual([
    true,
    false,
  ])

  const [cwd, user] = [commitProject(scratch()), scratch()]
  const outcome = (...args) =>
    runProgram(join(folder, bin, 'outcome'), args, { cwd, env: { PATH: process.env.PATH, HOME: user } })
  for (const args of [
    ['new', 'Try it'],
    ['verify', '--run'],
    ['findings', 'add', 'It installs', '--kind', 'observation'],
    ['report'],
    ['backup'],
  ]) {
    expect(await outcome(...args)).toMatchObject({ exitCode: 0 })
  }
  expect(JSON.parse((await outcome('doctor', '--json')).stdout)).toMatchObject({
    healthy: true,
    home: join(user, '.dsh'),
    versions: { dsh: null },
    tasks: 1,
    findings: 1,
  })
})

test(
  'after every feature was used, an upgrade keeps the ledger, and removal leaves every session readable',
  { timeout: 600_000 },
  async () => {
    const [home, project] = [emptyHome(), commitProject(scratch(), shapes(BAD_AREA))]
    for (const profile of PROFILES) dshPlugin(home.path, profile, 'add', process.env.PACKED_TARBALL)
    const enforce = { OUTCOME_GATE: 'enforce' }
    const record = {
      tool: 'finding_record',
      args: {
        statement: 'The area of a rectangle multiplies its sides',
        claim_kind: 'diagnosis',
        evidence: [{ kind: 'command', ref: 'npm test' }],
      },
    }
    const first = await home.headless(project, 'Fix the area', [npmTest, claim, ...fixArea, npmTest, record, claim], {
      env: enforce,
    })
    expect([first.exitCode, JSON.stringify(first.requests[2])]).toEqual([
      0,
      expect.stringContaining('verdict on this task is failed'),
    ])

    const before = await withWeb(home, enforce, async (web) => {
      const session = await web.createSession(project)
      const [{ id }] = await web.json(session, '/findings list')
      await web.turn(session, 'How does the area of a rectangle treat its sides?', [
        { tool: 'finding_search', args: { query: 'area' } },
        { tool: 'finding_get', args: { id } },
        { tool: 'finding_update', args: { id, action: 'propose_rule', reason: 'It lasts' } },
        subagent('Run the tests'),
        npmTest,
        claim,
        claim,
      ])
      expect(JSON.stringify(web.requests[0].messages)).toContain('multiplies its sides')
      const { digest } = await web.json(session, '/outcome export')
      const lines = [
        'check --exists lib/area.js',
        'verify --run',
        'show',
        'accept',
        `export --all`,
        'export-contract',
        'report',
        'doctor',
        'backup',
        'migrate --to json',
      ]
      for (const line of [`export --approve ${digest} --out tasks.jsonl`, ...lines])
        expect(await web.execute(session, `/outcome ${line}`)).toMatchObject({ kind: 'success' })
      await web.command(session, '/compact')
      return { session, tasks: (await web.json(session, '/outcome list')).map(({ contractId }) => contractId) }
    })

    const next = nextRelease()
    for (const profile of PROFILES) dshPlugin(home.path, profile, 'add', next)
    await withWeb(home, {}, async (web) => {
      expect(await web.json(before.session, '/outcome list')).toMatchObject(
        before.tasks.map((contractId) => ({ contractId })),
      )
      expect(await web.json(before.session, '/outcome doctor')).toMatchObject({
        healthy: true,
        findings: 1,
        profiles: PROFILES.map((name) => ({ name, version: '99.0.0' })),
      })
      expect((await web.turn(before.session, 'Again', [npmTest, claim])).reason.kind).toBe('completed')
    })

    for (const profile of PROFILES) dshPlugin(home.path, profile, 'remove', NAME)
    await withWeb(home, {}, async (web) => {
      const { items } = await web.rpc('session.list')
      const roots = items.filter(({ origin }) => origin !== 'subagent')
      expect([roots.length, items.length]).toEqual([2, 3])
      for (const { sessionId } of items)
        expect((await web.rpc('session.history', { sessionId })).events.length).toBeGreaterThan(0)
      for (const { sessionId } of roots)
        expect((await web.turn(sessionId, 'Still there?', [claim])).reason.kind).toBe('completed')
      await expect(web.command(before.session, '/outcome')).rejects.toThrow('unknown command')
    })
    expect(await home.headless(project, 'And here?', [claim])).toMatchObject({ exitCode: 0, stderr: '' })
    expect(existsSync(join(home.path, 'outcome-ledger', 'ledger.sqlite'))).toBe(true)
  },
)

// It installs every development dependency in order to build.
test.runIf(process.env.STRESS)('a git URL installs once pnpm may build it', { timeout: 900_000 }, async () => {
  const [home, clone] = [emptyHome(), scratch()]
  for (const path of git(CHECKOUT, 'ls-files', '-z').split('\0').filter(Boolean))
    cpSync(join(CHECKOUT, path), join(clone, path))
  const url = `git+${pathToFileURL(commitProject(clone, {}))}`
  const key = `${NAME}@${url}#${git(clone, 'rev-parse', 'HEAD').trim()}`
  expect(() => dshPlugin(home.path, 'headless', 'add', url)).toThrow('allowBuilds')
  appendFileSync(join(home.path, 'profiles/headless/pnpm-workspace.yaml'), `allowBuilds:\n  ${key}: true\n`)
  dshPlugin(home.path, 'headless', 'add', url)
  expect((await home.headless(commitProject(scratch()), 'Test it', [npmTest, claim])).stderr).toMatch(/^passed/)
})
