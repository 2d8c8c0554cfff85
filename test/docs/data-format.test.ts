import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { criterionKindSchema } from '../../src/domain/criterion.ts'
import { factSchema } from '../../src/domain/fact.ts'
import { VERSION } from '../../src/domain/version.ts'
import { OUTCOME_TABLES } from '../../src/persistence/migrations/outcome.ts'
import { ROW_SCHEMAS, sidecarJsonSchema } from '../../src/persistence/schema.ts'
import { tablesOf } from '../support/tables.mjs'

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

test.each(Object.entries(ROW_SCHEMAS))('the page names only fields and values that %s has', (table, schema) => {
  const inSchema = new Set(namesIn(z.toJSONSchema(schema, { unrepresentable: 'any' })))
  const named = quoted(section(`\`${table}\``).replace(/^.*\n|`verify`/g, ''))
  expect(named.size).toBeGreaterThan(0)
  expect([...named.difference(inSchema)]).toEqual([])
})

test('the page names every kind of criterion and of fact', () => {
  expect([...quoted(section('`contracts`'))]).toEqual(expect.arrayContaining(criterionKindSchema.options))
  const factKinds = factSchema.def.options.flatMap(({ shape }) => shape.kind.def.values)
  expect([...quoted(section('`evidence`'))]).toEqual(expect.arrayContaining(factKinds))
})

test("the sidecar's JSON Schema takes the file that the release wrote, but no bad row", () => {
  const isValid = new Ajv2020({ strict: false }).compile(sidecarJsonSchema())
  const file = JSON.parse(gunzipSync(readFileSync('test/release/fixtures/json/outcome_loop.json.gz')))
  expect(isValid(file)).toBe(true)
  Object.values(file.tables.verification_runs)[0].status = 'green'
  expect(isValid(file)).toBe(false)
})

test('the page lists every table', () => {
  expect([...quoted(section('SQLite tables'))]).toEqual(expect.arrayContaining(tablesOf(OUTCOME_TABLES)))
})

test("rows are stamped with the package's version", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version)
})
