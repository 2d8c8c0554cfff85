import { readFileSync } from 'node:fs'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { scopeSchema, sourceSchema } from '../../src/domain/findings/records.ts'
import { FINDING_TABLES } from '../../src/persistence/migrations/findings.ts'

const section = readFileSync('docs/DATA_FORMAT.md', 'utf8')
  .split(/^## /m)
  .find((part) => part.startsWith('Finding tables'))
const between = (mark, text) => text.split(mark).filter((_, index) => index % 2 === 1)

test('the page gives exactly the tables, columns, fixed values and JSON fields', () => {
  const documented = Object.fromEntries(
    [...section.matchAll(/^\| `([\w.]+)` \|([^|]+)/gm)].map(([, name, cell]) => [name, between('`', cell)]),
  )
  const database = new Database(':memory:').exec(FINDING_TABLES)
  const stored = {
    scope_json: Object.keys(scopeSchema.shape),
    metadata_json: Object.keys(sourceSchema.shape.metadata.shape),
  }
  for (const { name, sql } of database
    .prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'finding_search_*'")
    .all()) {
    stored[name] = database.pragma(`table_info(${name})`).map((column) => column.name)
    for (const [, column, values] of sql.matchAll(/(\w+) IN \(([^)]+)\)/g))
      stored[`${name}.${column}`] = between("'", values)
  }
  expect(documented).toEqual(stored)
})

test('the manual names every verb', () => {
  const manual = readFileSync('docs/findings.md', 'utf8')
  expect(
    findingVerbs.verbs.map(({ name }) => name).filter((name) => !new RegExp(`\`${name}[ \`]`).test(manual)),
  ).toEqual([])
})
