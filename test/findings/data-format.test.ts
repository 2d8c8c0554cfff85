import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { scopeSchema, sourceSchema } from '../../src/domain/findings/records.ts'
import { FINDING_TABLES } from '../../src/persistence/migrations/findings.ts'
import { tablesOf } from '../support/tables.mjs'

const section = readFileSync('docs/DATA_FORMAT.md', 'utf8')
  .split(/^## /m)
  .find((part) => part.startsWith('Finding tables'))
const quoted = (text) => text.split('`').filter((_, index) => index % 2 === 1)
const rows = [...section.matchAll(/^\| (`[^|]+)\|([^|]+)/gm)].map(([, first, second]) => [quoted(first), second])

test('the page gives exactly the tables', () => {
  expect(rows.flatMap(([names]) => names)).toEqual([...tablesOf(FINDING_TABLES), 'scope_json', 'metadata_json'])
})

test.each([
  ['scope_json', scopeSchema],
  ['metadata_json', sourceSchema.shape.metadata],
])('the page gives exactly the fields of %s', (column, schema) => {
  const [, fields] = rows.find(([names]) => names.includes(column))
  expect(quoted(fields)).toEqual(Object.keys(schema.shape))
})
