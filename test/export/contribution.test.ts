import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sha256 } from '../../src/domain/ids.ts'
import { writeFiles } from '../support/project.mjs'
import { testLedger } from './ledger.ts'

const ENABLED = { contribution: { enabled: true } }
const TASKS = [{ disposition: 'accepted' }, { status: 'failed' }]

async function contributed(...options) {
  const t = await testLedger(TASKS, ENABLED)
  const { digest } = await t.json('contribute', 'preview', '--all', ...options)
  expect(await t.json('contribute', 'approve', digest, '--all', '--out', 'set', ...options)).toEqual({
    digest,
    records: 2,
  })
  const folder = join(t.cwd, 'set')
  return { ...t, digest, folder, read: (name) => readFileSync(join(folder, name), 'utf8') }
}

test('is off until the user enables it', async () => {
  const t = await testLedger(TASKS)
  for (const argv of [['preview'], ['approve', 'f'.repeat(64), '--out', 'set']])
    expect((await t.json('contribute', ...argv, '--all')).error.code).toBe('policy-denied')
  expect(readdirSync(t.cwd)).toEqual([])
})

test('writes the approved records with a record of consent', async () => {
  const t = await contributed()
  expect(readdirSync(t.folder)).toEqual(['manifest.json', 'records.jsonl'])
  expect(sha256(t.read('records.jsonl'))).toBe(t.digest)
  expect(await t.json('validate', 'set/records.jsonl')).toEqual({ valid: true, records: 2 })
  const manifest = JSON.parse(t.read('manifest.json'))
  expect(Object.keys(manifest).join(' ')).toBe(
    'schema_version consent_version created_at contract_id record_count summary_only fields license ' +
      'recipient purpose retention compensation withdrawal preview_digest plugin_version sensitivity_counts redaction_changes',
  )
  expect(manifest).toMatchObject({
    record_count: 2,
    summary_only: false,
    license: 'contribution-approved',
    preview_digest: t.digest,
  })
})

test('a summary has real aggregates, and its digest approves no records', async () => {
  const t = await contributed('--summary-only')
  expect(readdirSync(t.folder)).toEqual(['manifest.json', 'summary.json'])
  expect(sha256(t.read('summary.json'))).toBe(t.digest)
  expect(JSON.parse(t.read('summary.json'))).toMatchObject({
    verification: { status: 'mixed', by_status: { passed: 1, failed: 1 } },
    by_disposition: { accepted: 1, none: 1 },
    cost: { total_tokens: 2100, calls: 2 },
  })
  for (const digest of [t.digest, (await t.json('export', '--all')).digest]) {
    expect((await t.json('contribute', 'approve', digest, '--all', '--out', 'other')).error.code).toBe(
      'export-approval-invalid',
    )
  }
  expect(readdirSync(t.cwd)).toEqual(['set'])
})

test.each([
  'mail jo@example.test',
  '电话13800138000',
  'API_KEY=[redacted] make',
  'a[[redacted#0123abcd]]',
  'see /srv/app/x',
  'node -e "1"',
])('one hit blocks the whole batch: %s', async (note) => {
  const t = await testLedger([...TASKS, { result: { note } }], ENABLED)
  for (const argv of [['preview'], ['preview', '--summary-only'], ['approve', 'f'.repeat(64), '--out', 'set']]) {
    const { error } = await t.json('contribute', ...argv, '--all')
    expect(error).toEqual({
      code: 'policy-denied',
      message: expect.stringContaining(`record ${t.ids[2]}, field verification.criteria[0].note`),
    })
    expect(error.message).not.toMatch(/jo@|138001/)
  }
  expect(readdirSync(t.cwd)).toEqual([])
})

test('takes an empty folder, and no other', async () => {
  const t = await testLedger(TASKS, ENABLED)
  mkdirSync(join(t.cwd, 'empty'))
  const approve = (out) => t.run(['contribute', 'approve', '--all', '--out', out], { confirm: async () => true })
  expect((await approve('.')).output).toContain('is not empty')
  expect((await approve('empty')).exitCode).toBe(0)
})

test('revoking asks first, and works after the tasks are gone', async () => {
  const t = await contributed()
  await t.run(['delete', '--all', '--yes'])
  expect((await t.run(['contribute', 'revoke', 'set'])).exitCode).toBe(3)
  expect(existsSync(t.folder)).toBe(true)
  await t.run(['contribute', 'revoke', t.ids[0], '--out', 'set', '--yes'])
  expect(existsSync(t.folder)).toBe(false)
  expect(await t.text('exports')).toContain('revoked')
})

test('revoking deletes only what this ledger wrote', async () => {
  const [t, stranger] = [await contributed(), await contributed()]
  writeFiles(t.cwd, { 'test/a.test.js': 'mine', 'test/manifest.json': '{}', 'set/notes.txt': 'mine' })
  for (const folder of ['test', '.', 'test/a.test.js', stranger.folder])
    expect((await t.json('contribute', 'revoke', folder, '--yes')).error.code).toBe('policy-denied')
  expect(readdirSync(join(t.cwd, 'test'))).toHaveLength(2)

  await t.run(['contribute', 'revoke', 'set', '--yes'])
  expect(readdirSync(t.folder)).toEqual(['notes.txt'])
  writeFileSync(join(stranger.folder, 'records.jsonl'), 'my own work')
  expect((await stranger.json('contribute', 'revoke', 'set', '--yes')).error.code).toBe('policy-denied')
})
