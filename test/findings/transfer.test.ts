import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { exportText, importFindings } from '../../src/service/findings/index.ts'
import { commitProject } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { at, CONFIG, failure, testLedger } from './ledger.ts'

const claim = (statement, more = {}) => JSON.stringify({ statement, claim_kind: 'observation', ...more })

async function withHistory() {
  const made = await testLedger()
  const { add, json } = made
  const first = await add(
    'Use port 3000',
    '--file',
    'config.yml:2',
    '--tag',
    '网络',
    '--details',
    'two\nlines \u0085',
    '--revalidate-on',
    'branch_change',
  )
  const second = (await json('supersede', first, 'Use port 4000', '--reason', 'moved')).id
  const third = (await json('supersede', second, 'Use port 3000', '--reason', 'moved back', '--said', 'it is back')).id
  await json(
    'supersede',
    (await json('supersede', third, 'Use port 5000', '--reason', 'again')).id,
    'Use port 6000',
    '--reason',
    'and again',
  )
  const refuted = await add(
    'DNS is to blame',
    '--kind',
    'diagnosis',
    '--url',
    'https://example.test/dns',
    '--match',
    'os=linux|macos',
  )
  await json('refute', refuted, 'it fails by address too', '--file', 'config.yml:3')
  await json('relate', refuted, 'derived_from', first)
  await json('link', refuted, 'config.yml#host')
  const rule = await add('Name the shop', '--kind', 'constraint', '--file', 'config.yml:1')
  await json('promote', rule)
  await json('global', rule)
  return { ...made, exported: await exportText(made.person) }
}

test('an export comes back whole in another home, and a second import adds nothing', async () => {
  const { exported, json, text, cwd } = await withHistory()
  expect(exported).not.toContain(cwd)
  expect(await json('export', '--out', 'all.jsonl')).toEqual({ exported: 7 })
  expect(await json('export', 'all.jsonl')).toMatchObject(failure(expect.stringContaining('--overwrite')))
  expect((await text('export')).split('\n').map((line) => JSON.parse(line))).toEqual(await json('export'))
  expect(readFileSync(join(cwd, 'all.jsonl'), 'utf8')).toBe(exported)

  const other = await testLedger()
  expect(await other.json('import', join(cwd, 'all.jsonl'), '--trust')).toEqual({ imported: 7, skipped: 0 })
  expect(await other.json('import', join(cwd, 'all.jsonl'))).toEqual({ imported: 0, skipped: 7 })
  expect(await exportText(other.person)).toBe(exported)
  expect(await other.json('list', '--all')).toEqual(await json('list', '--all'))
})

test('another project of the same home gets copies of its own', async () => {
  const { exported, ledger, person } = await withHistory()
  const other = at(ledger, commitProject(scratch(), CONFIG))
  expect(await importFindings(other.person, exported)).toEqual({ imported: 6, skipped: 1 })
  expect(await importFindings(other.person, exported)).toEqual({ imported: 0, skipped: 7 })
  const [{ id }] = await other.json('search', '6000')
  expect((await other.json('show', id)).relations).toMatchObject([
    { relation: 'supersedes', statement: 'Use port 5000' },
  ])
  expect(await exportText(person)).toBe(exported)
})

test('a later export supersedes what an earlier one brought', async () => {
  const [source, target] = [await testLedger(), await testLedger()]
  const old = await source.add('Use port 3000')
  await importFindings(target.person, await exportText(source.person))
  await source.json('supersede', old, 'Use port 4000', '--reason', 'moved')
  expect(await importFindings(target.person, await exportText(source.person))).toEqual({
    imported: 1,
    skipped: 1,
    updated: 1,
  })
  expect(await target.statements('list')).toEqual(['Use port 4000'])
})

test('a BOM, CRLF and blank lines are fine, and duplicates are skipped', async () => {
  const { write, json } = await testLedger()
  write({
    'in.jsonl': `\uFEFF${claim('One', { tags: ['a'], details: null })}\r\n\r\n  \r\n${claim('\x1b[32mone.\x1b[0m')}\r${claim('Two')}`,
  })
  expect(await json('import', 'in.jsonl')).toEqual({ imported: 2, skipped: 1 })
})

test.each(
  [
    ['{"statement": "x",', 'not valid JSON'],
    ['[]', 'not an object'],
    ['{"claim_kind": "decision"}', 'statement: is missing'],
    [claim('x', { claim_kind: 'fact' }), 'claim_kind'],
    [claim('x', { detail: 'y' }), 'Did you mean details?'],
    [claim('x'.repeat(1001)), '1,000 characters'],
    [claim('x', { tags: 'a' }), 'tags'],
    ['{"format": "v2"}', 'reads the format'],
    [
      `{"format": "outcome-ledger.finding.v1", "scope": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
      'nested too deeply',
    ],
  ].map(([line, cause]) => [cause, line]),
)('a bad row is named, and nothing is stored: %s', async (cause, line) => {
  const { person, rows } = await testLedger()
  const good = Array.from({ length: 600 }, (_, index) => claim(`Claim ${index}`)).join('\n')
  await expect(importFindings(person, `${good}\n\n${line}\n`)).rejects.toThrow(
    new RegExp(`^line 602: .*${cause.replace('?', '\\?')}`),
  )
  expect(await rows('SELECT 1 FROM findings')).toEqual([])
})

test('an import keeps the rules', async () => {
  const [first, second] = (await withHistory()).exported.split('\n', 2).map((line) => JSON.parse(line))
  const { person } = await testLedger()
  const attempt = (...rows) => importFindings(person, rows.map((row) => JSON.stringify(row)).join('\n'))
  await expect(attempt({ ...first, evidence: [] })).rejects.toThrow('no located supporting evidence')
  await expect(attempt({ ...first, epistemicState: 'refuted' })).rejects.toThrow('no refutation')
  await expect(
    attempt({ ...first, relations: [{ ...second.relations[0], toFindingId: second.id }] }, second),
  ).rejects.toThrow('cycle')
})

test('what is not a file of text, or is past a limit, is refused', async () => {
  const { json, cwd, person } = await testLedger()
  writeFileSync(join(cwd, 'latin.jsonl'), Buffer.from(claim('café'), 'latin1'))
  for (const [file, cause] of [
    ['latin.jsonl', 'UTF-8'],
    ['.', 'not a regular file'],
    ['absent', 'no such file'],
  ])
    expect(await json('import', file)).toMatchObject(failure(expect.stringContaining(cause)))
  await expect(importFindings(person, '{}\n'.repeat(200_001))).rejects.toThrow('200,000 findings')
})

test('a damaged export is refused whole, or imported so that everything can be read', async () => {
  const lines = (await withHistory()).exported.trim().split('\n')
  const paths = (value, path = []) => [
    path,
    ...(value && typeof value === 'object'
      ? Object.entries(value).flatMap(([key, item]) => paths(item, [...path, key]))
      : []),
  ]
  const ids = lines.map((line) => JSON.parse(line).id)
  const damage = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(undefined, '', '../../x', 'whole', 'supersedes', 'current', '\0', ...ids),
  )
  const { ledger } = await testLedger()
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.nat(), damage, async (line, field, value) => {
      const rows = lines.map((text) => JSON.parse(text))
      const row = rows[line % rows.length]
      const path = paths(row)
        .slice(1)
        .at(field % (paths(row).length - 1))
      path.slice(0, -1).reduce((parent, key) => parent[key], row)[path.at(-1)] = value
      const { person, json, text, recall } = at(ledger, scratch())
      const error = await importFindings(
        person,
        rows.map((each) => JSON.stringify({ ...each, global: false })).join('\n'),
      ).then(
        () => undefined,
        (caught) => caught,
      )
      if (error)
        expect([error.code, error.message.slice(0, 5), await json('list', '--all')]).toEqual([
          'invalid-input',
          'line ',
          [],
        ])
      for (const { id } of await json('list', '--all')) expect(await text('show', id)).toContain('History:')
      await recall('Which port does DNS use?')
    }),
    { seed: 3, numRuns: 150 },
  )
})
