import { expect, test } from 'vitest'
import { failureIn } from '../../../src/checks/readers/results/failure.ts'

/** Each report, given the line of the test, the line of the source, and a value that its first line does not show. */
const REPORTS = {
  'tests/test_cart.py': (line, source, value) => `
    def test_total():
>       check(cart)
tests/test_cart.py:${line}:
    # a comment of ${source} words
>       assert a == b
E       AssertionError: assert {...} == {...}
E         {'total': ${value}} != {'total': 1}
src/cart.py:${source}: AssertionError
----- Captured stdout call -----
${Math.random()}`,
  'shop/tests.py': (line, source, value) => `Traceback (most recent call last):
  File "/tmp/${source}/shop/tests.py", line ${line}, in test_total
    check(cart)
  File "/tmp/${source}/shop/cart.py", line ${source}, in check
    assertEqual(a, b)
AssertionError: Lists differ
- ${value}`,
  'test/index.js': (line, source, value) => `AssertionError: expected { …(3) } to deeply equal { …(3) }
-   "total": ${value},
      at check (index.js:${source}:3)
      at Context.<anonymous> (test/index.js:${line}:5)`,
  'packages/cart/test/cart.test.ts': (line, source, value) => `Error: Snapshot mismatched
- ${value}
 ❯ test/cart.test.ts:${line}:20
     ${line - 1}|   const size = ${source}
     ${line}|   expect(cart).toMatchSnapshot()
       |                ^`,
  'cart/cart_test.go': (line, _, value) =>
    [value, 0, 0, 0].map((got) => `    cart_test.go:${line}: got ${got}`).join('\n'),
  'tests/cart.rs': (line, source, value) => `thread 'total' (${source}) panicked at tests/cart.rs:${line}:5:
wrong colour
  left: ${value}`,
}

test.each(Object.entries(REPORTS))('a failure in %s is known by its own line and its values', (file, report) => {
  const read = (...parts) => failureIn(report(...parts).split('\n'), file)
  const first = read(10, 40, 2)
  expect(first.lines).toEqual([10])
  expect(read(10, 47, 2)).toEqual(first)
  expect(read(12, 40, 2)).toEqual({ ...first, lines: [12] })
  expect(read(10, 40, 3).digest).not.toBe(first.digest)
})
