import { expect, test } from 'vitest'
import { withNamesPooled } from '../../../src/domain/rules/pooled-names.ts'
import { failing, run } from './runs.ts'

const counted = (more) => run(['t.py'], [], { outcome: 'fail', failed: 1, lacksOnlyNames: true, ...more })
const named = (more) =>
  run(['t.py'], [failing('t.py::a')], {
    failed: undefined,
    failuresComplete: false,
    trustworthy: false,
    lacksOnlySummary: true,
    ...more,
  })

test.each([
  ['the same command on the same code', [counted(), named()], true],
  ['fewer names than failures', [counted({ failed: 2 }), named()], false],
  ['another command', [counted(), named({ command: 'pytest t.py -k a' })], false],
  ['commands that were stored in part', [counted({ command: 'pytest …' }), named({ command: 'pytest …' })], false],
  ['other code', [counted(), named({ on: 'other' })], false],
  ['an install in between', [counted(), named({ epoch: 1 })], false],
  ['names that another program may have printed', [counted(), named({ lacksOnlySummary: undefined })], false],
  ['a pass beside them', [counted(), named(), run(['t.py'])], false],
])('names complete a count, or do not, with %s', (_, runs, isComplete) => {
  expect(withNamesPooled(runs)[0].failuresComplete).toBe(isComplete)
})
