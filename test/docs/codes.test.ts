import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { errorCodeSchema } from '../../src/domain/errors.ts'

test('each code has one entry, with its meaning and what to do', () => {
  const noteCodes = readFileSync('src/domain/notes.ts', 'utf8').match(/(?<=^ {2}\| ')[\w-]+/gm)
  const entries = readFileSync('docs/codes.md', 'utf8').match(/(?<=^\| `)[\w-]+(?=` \| .+ \| .+ \|$)/gm)
  expect(entries.toSorted()).toEqual([...errorCodeSchema.options, ...noteCodes].toSorted())
})
