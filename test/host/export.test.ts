import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { sha256 } from '../../src/domain/ids.ts'
import { onTerminal } from '../export/terminal.ts'
import { createHome } from '../support/home.mjs'
import { bash } from '../support/model.mjs'
import { commitProject, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { breakArea, claim, npmTest } from '../support/steps.mjs'

const home = createHome(scratch())
const newProject = () => commitProject(scratch(), { ...shapes(), '.gitignore': 'out/\n' })
const KEY = `sk-${'q7Zx'.repeat(6)}`

describe('in the web profile', () => {
  let web
  beforeAll(async () => {
    writeFiles(home.path, { 'outcome-ledger/config.yml': 'gate: verify\ncontribution:\n  enabled: true\n' })
    web = await home.web()
  })
  afterAll(() => web?.stop())

  async function passedTask(prompt = 'Check the area') {
    const project = newProject()
    const session = await web.createSession(project)
    await web.turn(session, prompt, [npmTest, claim])
    return {
      project,
      session,
      run: (line, options) => web.command(session, `/outcome ${line}`, options),
      json: (line) => web.json(session, `/outcome ${line}`),
    }
  }

  test('a second command approves the preview, here or in the binary, and the file holds nothing private', async () => {
    const { project, run, json } = await passedTask(`My private garden 私人花园 uses ${KEY}`)
    await run(`check --manual "问 jo@example.test，密钥${KEY}在${project}/a和/etc/garden里"`)
    await run('verify')
    const { digest } = await json('export')
    const preview = await run('export')
    expect(await json(`export --approve ${digest} --out out/a.jsonl`)).toEqual({ digest, records: 1 })
    expect(await home.json(project, 'export', '--approve', digest, '--out', 'out/b.jsonl')).toEqual({
      digest,
      records: 1,
    })

    const content = readFileSync(join(project, 'out/a.jsonl'), 'utf8')
    expect(sha256(content)).toBe(digest)
    expect(preview).toContain(content)
    for (const planted of ['garden', '花园', KEY, 'jo@', project, 'width']) expect(preview).not.toContain(planted)
    const record = JSON.parse(content)
    expect(record).toMatchObject({
      cost: { input_tokens: 2000, total_tokens: 2100 },
      lineage: { dsh_version: expect.stringMatching(/^0\./) },
    })
    expect(record.trajectory.seq_end).toBeGreaterThan(record.trajectory.seq_start)
    expect(new Ajv2020().validate(createRequire(home.binary)('dsh-outcome-ledger/export.v1.schema.json'), record)).toBe(
      true,
    )
    expect(await json('exports')).toHaveLength(2)

    expect((await json(`export --approve ${digest} --out ../outside.jsonl`)).error.code).toBe('policy-denied')
    await run('accept')
    expect((await json(`export --approve ${digest} --out out/c.jsonl`)).error.code).toBe('export-approval-invalid')
  })

  test('the question card shows the records, and only Approve writes them', async () => {
    const { project, run } = await passedTask()
    let card
    const reply = (answer) =>
      run('export --out out/a.jsonl', { answer: ([question]) => [{ id: (card = question).id, ...answer }] })
    for (const answer of [{ selected: ['Cancel'] }, { selected: [], custom: 'maybe' }])
      expect(await reply(answer)).toMatch(/^export-approval-invalid/)
    expect(existsSync(join(project, 'out'))).toBe(false)
    expect(await reply({ selected: ['Approve'] })).toMatch(/^Wrote 1 record to out\/a.jsonl/)
    expect(card.detail).toContain(readFileSync(join(project, 'out/a.jsonl'), 'utf8'))

    writeFileSync(join(project, 'lib/area.js'), '')
    expect(await run('export')).toContain('was last recorded as passed, but is inconclusive now')
  })

  test("a contribution is revoked, but never the project's test folder", async () => {
    const { project, json } = await passedTask()
    const { digest } = await json('contribute preview')
    expect(await json(`contribute approve ${digest} --out out/set`)).toEqual({ digest, records: 1 })
    expect((await json('contribute revoke test --yes')).error.code).toBe('policy-denied')
    await json('contribute revoke out/set --yes')
    expect([readdirSync(join(project, 'test')).length, readdirSync(join(project, 'out'))]).toEqual([2, []])
  })

  test('a contract file works in another session, and runs nothing until a person asks', async () => {
    const first = await passedTask()
    await first.run('check touch out/ran')
    await first.run('export-contract --out out/contract.json')
    const session = await web.createSession(first.project)
    const { contractId, criteria } = await web.json(session, '/outcome import out/contract.json')
    expect(criteria.map(({ description }) => description)).toEqual(['npm test', 'touch out/ran', 'test-integrity'])

    await web.turn(session, 'Go', [bash('echo more >> notes.txt'), npmTest, claim])
    expect(await web.json(session, '/outcome verify')).toMatchObject({ contractId, status: 'inconclusive' })
    expect(existsSync(join(first.project, 'out/ran'))).toBe(false)
    expect(await web.json(session, '/outcome verify --run')).toMatchObject({ contractId, status: 'passed' })
  })
})

describe.skipIf(process.platform === 'win32')('on a terminal', () => {
  const project = newProject()
  beforeAll(() => home.headless(project, 'Tidy up', [...breakArea, npmTest, claim]))
  const typing = (keys, ...args) =>
    onTerminal([process.execPath, home.binary, ...args], keys, { cwd: project, env: home.environment() })

  test.each([
    ['Enter', '\n'],
    ['n', 'n\n'],
    ['another word', 'yeah\n'],
    ['Ctrl-D', '\x04'],
    ['Ctrl-C', '\x03'],
  ])('%s declines', async (_name, keys) => {
    expect(await typing(keys, 'export', '--out', 'out/no.jsonl')).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('not approved'),
    })
    expect(existsSync(join(project, 'out/no.jsonl'))).toBe(false)
  })

  test('y approves what was shown', async () => {
    const { exitCode, stdout } = await typing('y\n', 'export', '--out', 'out/yes.jsonl')
    expect(exitCode).toBe(0)
    expect(stdout.split('[y/N]')[0]).toContain(readFileSync(join(project, 'out/yes.jsonl'), 'utf8').trim())
  })

  test("without a terminal nobody is asked, and an agent's shell cannot approve", async () => {
    const { digest } = await home.json(project, 'export')
    expect((await home.json(project, 'export', '--out', 'out/no.jsonl')).error.code).toBe('export-approval-invalid')
    expect(
      (await home.outcome(project, ['export', '--approve', digest, '--out', 'out/no.jsonl'], { DSH_SHELL: '1' }))
        .stderr,
    ).toMatch(/^permission-denied/)
    expect(
      (await home.headless(project, `/outcome export --approve ${digest} --out out/headless.jsonl`)).stdout,
    ).toMatch(/^Wrote 1 record/)
  })
})
