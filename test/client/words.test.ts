import { expect, test } from 'vitest'
import { CARDS } from '../../src/client/words/cards.ts'
import { COMMON } from '../../src/client/words/common.ts'
import { FINDINGS } from '../../src/client/words/findings.ts'
import { HELP_IN_CHINESE } from '../../src/client/words/help.ts'
import { OUTCOME } from '../../src/client/words/outcome.ts'
import { REVIEW } from '../../src/client/words/review.ts'
import { sayIn, withoutAdvice } from '../../src/client/words/say.ts'
import { findingVerbs } from '../../src/commands/findings/index.ts'
import { outcomeVerbs } from '../../src/commands/outcome/index.ts'
import { buildCriterion } from '../../src/domain/build-criterion.ts'
import { criterionInputSchema } from '../../src/domain/criterion-input.ts'
import { advised, reason } from '../../src/domain/reasons/reason.ts'
import { storedReason } from '../../src/domain/reasons/stored.ts'
import { criterionName } from '../../src/service/tasks/criterion-name.ts'

test('a sentence gets a capital, and a name at its start keeps its case', () => {
  const stale = (files) => reason('stale-by-change', { check: '`npm test`', event: 'pass', files })
  expect(sayIn('en', stale())).toMatch(/^The workspace changed/)
  expect(sayIn('en', stale(['the.js']))).toMatch(/^the\.js changed/)
})

test('a view with little room leaves out the advice, also of a warning', () => {
  const what = advised(reason('check-not-run', { check: '`make`' }), reason('step-run'))
  expect(sayIn('en', withoutAdvice(reason('warning', { what })))).toBe('Warning: `make` has not been run.')
})

test('a reason that was stored only as words is shown as it is', () => {
  expect(sayIn('zh', storedReason(undefined, 'npm test: 4 tests passed.'))).toBe('npm test: 4 tests passed.')
})

test("a criterion's own description is kept, and the ledger's is translated", () => {
  const specification = { kind: 'file-absent', path: 'debug.log' }
  const nameOf = (description) =>
    sayIn('zh', criterionName(buildCriterion(criterionInputSchema.parse({ specification, description }), 'person')))
  expect([nameOf(), nameOf('no logs')]).toEqual(['debug.log 不存在', 'no logs'])
})

test('both languages fill in the same values', () => {
  const valuesOf = (text) => new Set(text.match(/\{\w+\}/g))
  for (const [key, [english, chinese]] of Object.entries({ ...COMMON, ...OUTCOME, ...REVIEW, ...FINDINGS, ...CARDS }))
    expect([key, valuesOf(chinese)]).toEqual([key, valuesOf(english)])
})

test("each verb's help is in Chinese too, and names the same options", () => {
  const optionsIn = (texts) => new Set(texts.join(' ').match(/--[a-z-]+/g))
  for (const group of [outcomeVerbs, findingVerbs])
    for (const { name, summary, details } of group.verbs) {
      const chinese = HELP_IN_CHINESE[group.name][name] ?? []
      const english = details ? [summary, details] : [summary]
      expect([name, chinese.length, optionsIn(chinese)]).toEqual([name, english.length, optionsIn(english)])
    }
})
