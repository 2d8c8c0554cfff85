import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { contractFileSchema } from '../../src/export/contract-file.ts'
import { contributionManifestSchema, contributionSummarySchema, exportRecordSchema } from '../../src/export/schema.ts'

const page = readFileSync('docs/DATA_FORMAT.md', 'utf8')

/** The names in the first cells of the section's table. */
function fieldsOf(title) {
  const section = page.split(/^#+ /m).find((part) => part.startsWith(title))
  return [...section.matchAll(/^\| `(.*?)` \|/gm)].flatMap(([, names]) => names.split('`, `'))
}

test.each([
  ['Export', exportRecordSchema],
  ['Contribution manifest', contributionManifestSchema],
  ['Contribution summary', contributionSummarySchema],
  ['Contract file', contractFileSchema],
])('%s: the page gives every field, in the order of the file', (title, schema) => {
  expect(fieldsOf(title)).toEqual(Object.keys(schema.shape))
})
