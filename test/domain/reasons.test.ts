import { expect, test } from 'vitest'
import { AREAS, ENGLISH } from '../../src/domain/reasons/en/index.ts'
import { inEnglish, verbatim } from '../../src/domain/reasons/reason.ts'
import { storedReason } from '../../src/domain/reasons/stored.ts'

test('no code is used by two areas', () => {
  expect(Object.values(AREAS).flatMap(Object.keys).sort()).toEqual(Object.keys(ENGLISH).sort())
})

test('a stored reason falls back to its words where its data is missing or from a later release', () => {
  const nested = { code: 'verbatim', params: { text: { code: 'from-the-future' } } }
  for (const data of [undefined, { code: 'from-the-future' }, { code: 'toString' }, nested])
    expect(inEnglish(storedReason(data, 'the words'))).toBe('the words')
  expect(inEnglish(storedReason(verbatim('the data'), 'the words'))).toBe('the data')
})
