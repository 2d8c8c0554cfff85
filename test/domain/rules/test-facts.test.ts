import { expect, test } from 'vitest'
import { failingTestsOf, failuresAmong } from '../../../src/domain/rules/test-facts.ts'
import { facts, failing, run } from './runs.ts'

test('new failures come first, and of those the ones whose cause the output still holds', () => {
  const old = failing('t.py::old')
  const now = run(
    ['t.py'],
    [
      old,
      { ...failing('t.py::none'), cause: undefined },
      failing('t.py::cut', 'AssertionError: …'),
      failing('t.py::whole'),
      failing('t.py::also-whole'),
    ],
  )
  const known = facts([run(['t.py'], [old], { on: 'start' }), now])
  const listed = failingTestsOf(known, failuresAmong(known, [now])).map((failure) => failure.test)
  expect(listed).toEqual(['t.py::whole', 't.py::also-whole', 't.py::cut', 't.py::none', 't.py::old'])
})
