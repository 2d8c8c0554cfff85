import { readFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scopeSchema, sourceSchema } from '../../src/domain/findings/records.ts'
import { FINDING_TABLES } from '../../src/persistence/migrations/findings.ts'

const section = readFileSync('docs/DATA_FORMAT.md', 'utf8')
  .split(/^## /m)
  .find((part) => part.startsWith('Finding tables'))
const quoted = (text) => text.split('`').filter((_, index) => index % 2 === 1)
const rows = [...section.matchAll(/^\| (`[^|]+)\|([^|]+)/gm)].map(([, first, second]) => [quoted(first), second])

test('the page gives exactly the tables', () => {
  const tables = new Database(':memory:')
    .exec(FINDING_TABLES)
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'finding_search_*'")
    .pluck()
    .all()
  expect(rows.flatMap(([names]) => names)).toEqual([...tables, 'scope_json', 'metadata_json'])
})

test.each([
  ['scope_json', scopeSchema],
  ['metadata_json', sourceSchema.shape.metadata],
])('the page gives exactly the fields of %s', (column, schema) => {
  const [, fields] = rows.find(([names]) => names.includes(column))
  expect(quoted(fields)).toEqual(Object.keys(schema.shape))
})
