import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { LedgerError } from '../../src/domain/errors.ts'
import { sha256 } from '../../src/domain/ids.ts'
import { FIELD_MANIFEST } from '../../src/export/schema.ts'
import { moveSidecar } from '../../src/persistence/move-sidecar.ts'
import { previewExport } from '../../src/service/history/export.ts'
import { scanTasks } from '../../src/service/history/scan.ts'
import { testLedger } from './ledger.ts'
import { DAY, START } from './tasks.mjs'

const recordsOf = async ({ ledger, place }, selection = {}) =>
  (await previewExport(ledger, place, selection, { show: Infinity })).lines.map((line) => JSON.parse(line))
const errorOf = async (t, ...argv) => (await t.json(...argv)).error

describe('a record', () => {
  test('has the keys of the specification, in its order, with cached tokens in the input', async () => {
    const t = await testLedger([{ session: 's', disposition: 'accepted' }])
    const [line] = (await previewExport(t.ledger, t.place, {})).lines
    const {
      lineage,
      task: {
        criteria: [{ id }],
      },
    } = JSON.parse(line)
    expect(line).toBe(
      JSON.stringify({
        schema_version: 'outcome-loop.export.v1',
        record_id: t.ids[0],
        task: {
          contract_id: t.ids[0],
          goal_ref: { session_id: 's', seq: 4 },
          goal_digest: '',
          criteria: [{ id, description: 'npm test', kind: 'command-exit', required: true, severity: 'blocking' }],
        },
        trajectory: {
          session_id: 's',
          seq_start: 4,
          seq_end: 10,
          model_routes: [{ provider: 'acme', model: 'small' }],
        },
        verification: {
          status: 'passed',
          criteria: [
            { criterion_id: id, status: 'pass', evidence_count: 0, stale_count: 0, conflict: false, note: null },
          ],
          label_strength: 'strong',
        },
        user_disposition: { status: 'accepted', revision: 1, updated_at: START },
        cost: { usage_kind: 'exact', input_tokens: 1000, output_tokens: 50, total_tokens: 1050, calls: 1 },
        privacy: { content_included: false, redaction_version: 'outcome-loop.redact.v1', license: 'private-only' },
        lineage: {
          outcome_loop_version: lineage.outcome_loop_version,
          dsh_version: null,
          config_digest: lineage.config_digest,
        },
      }),
    )
    expect(FIELD_MANIFEST).toHaveLength(17)
  })

  test('of a task with nothing recorded says so, and gives a stated goal only as a digest', async () => {
    const [record] = await recordsOf(await testLedger([{ status: 'not-run', usage: [], goal: 'Fix the cart' }]))
    expect(record).toMatchObject({
      task: { goal_ref: null, goal_digest: sha256('Fix the cart') },
      trajectory: { seq_start: 0, seq_end: 0, model_routes: [] },
      verification: { status: 'not-run', criteria: [], label_strength: 'unknown' },
      user_disposition: { status: 'none', revision: 0, updated_at: 0 },
      cost: { usage_kind: 'unknown', input_tokens: null, total_tokens: null, calls: 0 },
    })
  })

  test('never adds an estimate to an exact count', async () => {
    const [record] = await recordsOf(
      await testLedger([
        {
          usage: [
            { inputTokens: 10, outputTokens: 1 },
            { inputTokens: 999, usageKind: 'estimate' },
          ],
        },
      ]),
    )
    expect(record.cost).toEqual({ usage_kind: 'exact', input_tokens: 10, output_tokens: 1, total_tokens: 11, calls: 1 })
  })

  const KEY = `sk-${'a1B2'.repeat(6)}`
  test.each([
    [`call it with ${KEY} first`, KEY],
    [`密钥是${KEY}请保密`, KEY],
    ['密码：hunter2go', 'hunter2go'],
    ['Authorization: Bearer abc123def456ghi', 'abc123'],
    ['ask jo@example.test', 'jo@'],
    ['联系13800138000确认', '13800138000'],
    ['身份证110101199003074514', '110101199003074514'],
    ['see /home/jo/notes.txt', '/home/jo'],
    ['文件在/home/jo/笔记.txt里', '/home/jo'],
    ['open C:\\Users\\jo\\a.txt', 'Users'],
    ['cat "/Users/Jo Ann/tax return.pdf"', 'Ann'],
    ['cc -I/opt/private/include a.c', '/opt/private'],
    ['cd /srv/work/shop/api && make', '/srv/work'],
    ['PATH=./bin:/opt/private/bin make', '/opt/private'],
    ['make OUT=${OUT:-/opt/private}', '/opt/private'],
    ['node -e "assert(price(3) === 9)"', 'price(3)'],
    ["python3 -c 'import secretmod'", 'secretmod'],
    ['python - <<EOF import secretmod EOF', 'secretmod'],
    ['matches ```const x = secretFn()```', 'secretFn'],
    ['it failed:\n  at secretFn (a.js:1)', 'secretFn'],
  ])('does not hold what is planted in %j', async (text, planted) => {
    const t = await testLedger([{ description: text, result: { note: text }, model: text }])
    const preview = await previewExport(t.ledger, t.place, {})
    expect(JSON.stringify(preview)).not.toContain(planted)
    expect(new Set(preview.redactions.map(({ field }) => field))).toEqual(
      new Set(['task.criteria[0].description', 'trajectory.model_routes[0].model', 'verification.criteria[0].note']),
    )
  })

  test.each([
    'pytest tests/unit -k "a or b"',
    'bash -c "npm test"',
    'go test ./...',
    'src/cart.js changed, and/or 3/4 tests failed',
    '测试全部通过',
    'shows <b>0</b>',
  ])('keeps %j', async (description) => {
    expect((await recordsOf(await testLedger([{ description }])))[0].task.criteria[0].description).toBe(description)
  })
})

describe.each(['sqlite', 'json'])('approval on the %s route', (backend) => {
  const open = (tasks = [{}, { status: 'failed', at: START + DAY }]) => testLedger(tasks, { storage: { backend } })

  test('writes exactly the previewed bytes, and stores the manifest alone', async () => {
    const t = await open()
    const preview = await t.json('export', '--all')
    expect(preview).toEqual({ digest: expect.stringMatching(/^[0-9a-f]{64}$/), records: 2 })
    expect(await t.json('exports')).toEqual([])
    expect(await t.json('export', '--all', '--approve', preview.digest, '--out', 'new/a.jsonl')).toEqual(preview)
    const content = readFileSync(join(t.cwd, 'new/a.jsonl'), 'utf8')
    expect(sha256(content)).toBe(preview.digest)
    expect(await t.text('export', '--all')).toContain(content)
    expect(statSync(join(t.cwd, 'new/a.jsonl')).mode & 0o777).toBe(0o600)
    expect(readdirSync(join(t.cwd, 'new'))).toEqual(['a.jsonl'])
    expect(await t.json('exports', t.ids[1])).toMatchObject([
      { contentDigest: preview.digest, recordCount: 2, contractIds: t.ids },
    ])
    expect(await t.text('exports')).not.toContain('npm test')
  })

  test('is void after any change, and leaves no file', async () => {
    const t = await open()
    const { digest } = await t.json('export', '--all')
    await t.ledger.store.write(({ sidecar }) =>
      sidecar.putDisposition({ contractId: t.ids[0], status: 'rejected', revision: 1, updatedAt: START }, 0),
    )
    for (const given of [digest, '', 'yes'])
      expect((await errorOf(t, 'export', '--all', `--approve=${given}`, '--out', 'a.jsonl')).code).toBe(
        'export-approval-invalid',
      )
    expect(readdirSync(t.cwd)).toEqual([])
    expect(await t.json('exports')).toEqual([])
  })

  test('is void if the ledger changes while the person reads', async () => {
    const t = await open()
    const answer = await t.run(['export', '--all', '--out', 'a.jsonl'], {
      confirm: async () => Boolean(await t.add({})),
    })
    expect(answer.output).toMatch(/^export-approval-invalid/)
    expect(readdirSync(t.cwd)).toEqual([])
  })

  test('gives the same bytes on the other route, and in any order of the ids', async () => {
    const t = await open(Array.from({ length: 250 }, (_, index) => ({ at: START + (index % 2) })))
    const all = await t.json('export', '--all')
    await moveSidecar(t.ledger.store, backend === 'json' ? 'sqlite' : 'json')
    expect(await t.json('export', '--all')).toEqual({ digest: all.digest, records: 250 })
    expect(await t.json('export', t.ids[0], t.ids[2], t.ids[0])).toEqual(await t.json('export', t.ids[2], t.ids[0]))
  })

  test('reads each task once, though earlier ones are deleted meanwhile', async () => {
    const t = await open(
      Array.from({ length: 330 }, (_, index) => ({ at: START + Math.floor(index / 130), usage: [] })),
    )
    const seen = []
    for await (const page of scanTasks(t.ledger, {})) {
      seen.push(...page.map(({ contract }) => contract.id))
      await t.ledger.store.write(({ sidecar }) => sidecar.tables.delete('contracts', seen[0]))
    }
    expect(seen).toEqual(t.ids)
  })
})

describe('the file', () => {
  test('replaces another only with --overwrite, also one that appears while the person reads', async () => {
    const t = await testLedger([{}])
    const file = join(t.cwd, 'a.jsonl')
    const answer = await t.run(['export', '--all', '--out', file], {
      confirm: async () => writeFileSync(file, 'mine') ?? true,
    })
    expect(answer.output).toContain('--overwrite')
    expect((await errorOf(t, 'export', '--all', '--out', file, '--overwrite', '--approve', 'f'.repeat(64))).code).toBe(
      'export-approval-invalid',
    )
    expect(readFileSync(file, 'utf8')).toBe('mine')
    await t.run(['export', '--all', '--out', file, '--overwrite'], { confirm: async () => true })
    expect(await t.json('validate', file)).toEqual({ valid: true, records: 1 })
  })

  test('never replaces the ledger, a session log or a folder', async () => {
    const t = await testLedger([{}])
    const { digest } = await t.json('export', '--all')
    symlinkSync(t.ledger.store.files.database, join(t.cwd, 'link'))
    mkdirSync(join(t.cwd, 'folder'))
    const codeFor = async (out) =>
      (await errorOf(t, 'export', '--all', '--approve', digest, '--overwrite', '--out', out)).code
    expect([
      await codeFor('link'),
      await codeFor(join(t.home, 'sessions/a/session.jsonl.zstd')),
      await codeFor('folder'),
    ]).toEqual(['policy-denied', 'policy-denied', 'invalid-input'])
  })

  test('is not written for an agent, or after an interrupt', async () => {
    const t = await testLedger([{}])
    const argv = ['export', '--all', '--approve', (await t.json('export', '--all')).digest, '--out', 'a.jsonl']
    const requirePerson = () => {
      throw new LedgerError('permission-denied', 'no')
    }
    expect((await t.run(argv, { requirePerson })).output).toMatch(/^permission-denied/)
    expect((await t.run(argv, { signal: AbortSignal.abort() })).output).toMatch(/^turn-aborted/)
    expect(existsSync(join(t.cwd, 'a.jsonl'))).toBe(false)
  })
})

describe('choosing tasks', () => {
  const TASKS = [
    { disposition: 'accepted' },
    { at: START + DAY, strength: 'weak' },
    { at: START + 2 * DAY, status: 'failed', disposition: 'rejected' },
    { at: START + 3 * DAY, status: 'inconclusive', strength: 'strong', result: { conflict: true } },
    { at: START + 4 * DAY, strength: 'medium' },
    { at: START + 5 * DAY, exportAllowed: false },
  ]

  test.each([
    ['', [0, 1, 2, 3, 4]],
    ['--status failed,inconclusive', [2, 3]],
    ['--status passed --disposition none', [1, 4]],
    ['--since 2026-01-06 --until 2026-01-07', [1, 2]],
    ['--until 2026-01-06T16:59:00+08:00', [0]],
    ['--training-candidates', [0, 4]],
  ])('--all %s', async (filters, expected) => {
    const t = await testLedger(TASKS)
    const text = await t.text('export', '--all', ...filters.split(' ').filter(Boolean))
    expect([...text.matchAll(/"record_id":"(.*?)"/g)].map(([, id]) => t.ids.indexOf(id))).toEqual(expected)
    const hint = /To write it: outcome (.*)/.exec(text)[1].split(' ')
    expect((await t.json(...hint)).records).toBe(expected.length)
  })

  test('honours exportAllowed', async () => {
    const t = await testLedger(TASKS)
    expect(await t.text('export', '--all')).toContain('forbids export: 1 task')
    for (const verb of ['export', 'export-contract'])
      expect((await errorOf(t, verb, t.ids[5])).code).toBe('policy-denied')
  })

  test.each([
    ['--all --status pased', 'Did you mean passed?'],
    ['--all --since 01/02/2026', '2026-01-31'],
    ['--all --since 2026-02-30', '2026-01-31'],
    ['--status passed', 'Add --all'],
    ['--all olc-1', 'not both'],
    ['--all --since 2026-02-01 --until 2026-01-01', 'later than'],
    ['--all --approve abc', '--out'],
    ['--all --out=', 'empty'],
  ])('refuses %s', async (line, cause) => {
    expect(await errorOf(await testLedger(TASKS), 'export', ...line.split(' '))).toEqual({
      code: 'invalid-input',
      message: expect.stringContaining(cause),
    })
  })
})
