import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { contractFileSchema } from '../../src/export/contract-file.ts'
import { contributionManifestSchema, contributionSummarySchema, exportRecordSchema } from '../../src/export/schema.ts'

const page = readFileSync('docs/DATA_FORMAT.md', 'utf8')

/** Each row of the section's table as its field, followed by the names in its second cell. */
function rowsOf(title) {
  const section = page.split(/^#+ /m).find((part) => part.startsWith(title))
  return [...section.matchAll(/^\| (`.*?) \|(.*)\|$/gm)].flatMap(([, fields, content]) =>
    namesIn(fields).map((field) => [field, namesIn(content)]),
  )
}
const namesIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name)

const membersOf = (schema) => {
  const inner = schema.element ?? (schema.shape ? schema : schema.unwrap?.())
  return inner?.shape ? Object.entries(inner.shape).flatMap(([name, member]) => [name, ...membersOf(member)]) : []
}

test.each([
  ['Export', exportRecordSchema],
  ['Contribution manifest', contributionManifestSchema],
  ['Contribution summary', contributionSummarySchema],
])('%s: the page gives every field, in the order of the file', (title, schema) => {
  const rows = rowsOf(title)
  expect(rows.map(([field]) => field)).toEqual(Object.keys(schema.shape))
  for (const [field, names] of rows) expect(names).toEqual(expect.arrayContaining(membersOf(schema.shape[field])))
})

test('the page gives every key of a contract file', () => {
  expect(rowsOf('Contract file').map(([field]) => field)).toEqual(Object.keys(contractFileSchema.shape))
})
