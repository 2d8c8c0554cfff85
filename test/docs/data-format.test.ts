import { readFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { errorCodeSchema } from '../../src/domain/errors.ts'
import { VERSION } from '../../src/domain/version.ts'
import { OUTCOME_TABLES } from '../../src/persistence/migrations/outcome.ts'
import { ROW_SCHEMAS } from '../../src/persistence/schema.ts'

const page = readFileSync('docs/DATA_FORMAT.md', 'utf8')
const section = (title) => page.split(/^#+ /m).find((part) => part.startsWith(title))
const quoted = (text) => new Set([...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name))

/** Every field name and every fixed value. */
function namesIn(node) {
  if (typeof node !== 'object' || node === null) return []
  const own = [...Object.keys(node.properties ?? {}), ...(node.enum ?? []), node.const].filter(
    (name) => typeof name === 'string',
  )
  return [...own, ...Object.values(node).flatMap(namesIn)]
}

test.each(Object.entries(ROW_SCHEMAS))('the page describes exactly the fields and values of %s', (table, schema) => {
  const inSchema = new Set(namesIn(z.toJSONSchema(schema, { unrepresentable: 'any' })))
  const inTables = quoted(
    section(`\`${table}\``)
      .split('\n')
      .filter((line) => line.startsWith('|'))
      .join('\n'),
  )
  const describedElsewhere = quoted(section('The sidecar') + section('Error codes') + section('`dispositions`'))
  expect([...inSchema.difference(inTables).difference(describedElsewhere)]).toEqual([])
  expect([...inTables.difference(inSchema)]).toEqual([])
})

test('the page lists every error code and every table', () => {
  expect(quoted(section('Error codes'))).toEqual(new Set(errorCodeSchema.options))
  const tables = new Database(':memory:')
    .exec(OUTCOME_TABLES)
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .pluck()
    .all()
  expect([...quoted(section('SQLite tables'))]).toEqual(expect.arrayContaining(tables))
})

test("rows are stamped with the package's version", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version)
})
