import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildCriterion, commandCheck } from '../../src/domain/build-criterion.ts'
import { parseContractFile } from '../../src/export/contract-file.ts'
import { testLedger } from './ledger.ts'
import { mutationsOf } from './mutations.ts'

const FILE = {
  schema_version: 'outcome-loop.contract.v1',
  session_id: 'session-elsewhere',
  goal: { kind: 'explicit', text: '发布 the invoice page' },
  workspace_root: '/srv/elsewhere',
  constraints: [{ id: 'small', description: 'Keep the change small' }],
  criteria: [
    { kind: 'command-exit', command: 'make lint', expectExitCode: 0 },
    {
      kind: 'test-report',
      framework: 'junit',
      minPassed: 5,
      maxFailed: 0,
      command: 'make test',
      reportPath: 'out/junit.xml',
    },
    { kind: 'file-exists', path: 'NEWS' },
    { kind: 'file-absent', path: 'core' },
    { kind: 'file-digest', path: 'LICENSE', algorithm: 'sha256', digest: 'ab'.repeat(32) },
    { kind: 'json-schema', path: 'app.json', schema: { type: 'object', properties: { token: { const: null } } } },
    { kind: 'git-scope', allowedPrefixes: ['web/'], forbiddenPrefixes: [] },
    { kind: 'diagnostic-count', command: 'tsc', maxErrors: 0, maxWarnings: 3 },
    { kind: 'manual', prompt: 'Does it print well?' },
    { kind: 'custom', providerId: 'contrast', params: { least: 4.5 } },
  ].map((specification, index) => ({
    description: `criterion ${index}`,
    kind: specification.kind,
    ...(index === 2 && { required: false, severity: 'warning' }),
    specification,
    freshness: { invalidateOnWorkspaceChange: true },
  })),
}

async function imported(content, settings) {
  const t = await testLedger([], settings)
  writeFileSync(join(t.cwd, 'c.json'), typeof content === 'string' ? content : JSON.stringify(content))
  const reply = await t.json('import', 'c.json')
  return { ...t, reply, contracts: await t.ledger.store.read(({ sidecar }) => sidecar.contracts()) }
}

test('every kind of criterion comes back as it went in, without the workspace', async () => {
  const t = await imported(FILE)
  await t.run(['export-contract', '--out', 'again.json'])
  const { workspace_root: _root, ...expected } = { ...FILE, session_id: t.contracts[0].sessionId }
  expect(readFileSync(join(t.cwd, 'again.json'), 'utf8')).toBe(`${JSON.stringify(expected, null, 2)}\n`)
  expect((await t.json('export-contract', '--out', 'again.json')).error.message).toContain('--overwrite')
})

test('importing permits no command, whatever the gate and the file say', async () => {
  const t = await imported(
    { ...FILE, verificationPolicy: { autoRun: true }, scope: { allowActiveVerification: true } },
    { gate: 'enforce' },
  )
  expect(t.contracts).toMatchObject([
    {
      imported: true,
      verificationPolicy: { autoRun: false },
      scope: { allowActiveVerification: false, workspaceRoot: t.cwd },
    },
  ])
  expect(t.reply.warnings).toEqual(['Unknown keys were ignored: verificationPolicy and scope.'])
  expect(await t.text('import', 'c.json')).toContain('criterion 0: `make lint`')
})

test('reads a byte order mark, a goal by reference and null limits, and names a mistyped key', async () => {
  const criteria = [
    { specification: { kind: 'test-report', framework: 'any', minPassed: null, maxFailed: null, minPased: 9 } },
  ]
  const t = await imported(
    `\uFEFF${JSON.stringify({ ...FILE, goal: { kind: 'reference', session_id: 's', seq: 7 }, criteria })}\r\n`,
  )
  expect(t.contracts[0].goal).toEqual({ kind: 'reference', ref: { sessionId: 's', seq: 7 } })
  expect(t.contracts[0].criteria[0].specification).toMatchObject({ minPassed: 1, maxFailed: 0 })
  expect(t.reply.warnings.join()).toContain('criteria[0].specification.minPased')
})

const withSpecification = (specification) => ({ ...FILE, criteria: [{ specification }] })

test.each([
  ['{\n  "a": 1,\n}', 'line 3'],
  ['// mine\n{}', 'unexpected "/"'],
  ['', 'empty or cut short'],
  [{ ...FILE, schema_version: 'outcome-loop.contract.v2' }, 'reads outcome-loop.contract.v1'],
  [{ criteria: [] }, 'schema_version: missing'],
  [
    withSpecification({ kind: 'command-exit', comand: 'make' }),
    'criteria[0].specification.command: missing. Unknown keys: criteria[0].specification.comand',
  ],
  [withSpecification({ kind: 'file-exists', path: '../x' }), 'stay inside the workspace'],
  [withSpecification({ kind: 'test-report', minPassed: 'two' }), 'criteria[0].specification.minPassed'],
  [withSpecification({ kind: 'command-exit', command: 'TOKEN=[redacted] make' }), 'replace [redacted]'],
  [{ ...FILE, criteria: Array(101).fill(FILE.criteria[0]) }, 'at most 100'],
  [
    JSON.stringify(withSpecification({ kind: 'custom', providerId: 'p', params: 'DEEP' })).replace(
      '"DEEP"',
      '['.repeat(50_000) + ']'.repeat(50_000),
    ),
    'nested',
  ],
])('a faulty file is refused, and nothing is stored (%#)', async (content, cause) => {
  const { reply, contracts } = await imported(content)
  expect(reply.error.message).toContain(cause)
  expect(contracts).toEqual([])
})

test('an exported file holds no secret, digest of one, or path of the workspace', async () => {
  const criteria = ['API_TOKEN=abc123xyz make', 'cd /srv/work/shop/api && make', '/opt/bin/check'].map((line) =>
    buildCriterion(commandCheck(line), 'person'),
  )
  const t = await testLedger([{ goal: '修复/srv/work/shop/a.js，问 jo@example.test', contract: { criteria } }])
  const { warnings } = await t.json('export-contract', t.ids[0], '--out', 'c.json')
  const text = readFileSync(join(t.cwd, 'c.json'), 'utf8')
  expect(text).not.toMatch(/abc123|commandDigest|\/srv\/work|jo@/)
  expect(JSON.parse(text).criteria[1].specification.command).toBe('cd ./api && make')
  expect(warnings).toEqual([
    expect.stringContaining('criteria[0] held a secret'),
    expect.stringContaining('absolute path'),
    expect.stringContaining('criteria[2] and goal'),
  ])
})

test('a damaged file gives criteria or a clear error', async () => {
  await fc.assert(
    fc.property(mutationsOf(FILE), (text) => {
      let file
      try {
        file = parseContractFile(text, 'c.json').file
      } catch (error) {
        expect(error).toMatchObject({ code: 'invalid-input', message: expect.stringMatching(/^c\.json: /) })
        return
      }
      expect(file.criteria?.map((stated) => buildCriterion(stated, 'person')).length).toBe(
        JSON.parse(text).criteria?.length,
      )
    }),
    { seed: 5, numRuns: 2000 },
  )
})
