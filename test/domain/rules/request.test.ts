import { expect, test } from 'vitest'
import { asksForGreenTests, namesTest } from '../../../src/domain/rules/request.ts'

test.each([
  ['Fix the failing test', true],
  ['the unit tests are failing after the upgrade', true],
  ['CI is red, can you look?', true],
  ['Make the tests pass', true],
  ['get `npm test` green again', true],
  ["The specs don't pass on main", true],
  ['fix the tests', true],
  ['修复失败的测试', true],
  ['单测挂了，看一下', true],
  ['让所有测试通过', true],
  ['Add a discount field, and add a test for it', false],
  ['Fix the login bug. Run tests with `./tests/runtests.py`.', false],
  ['Add a flag, and make sure the tests pass', false],
  ['Rename the helper. Ignore the failing tests, they are unrelated.', false],
  ['If the tests fail, tell me why', false],
  [`Fix the upload. ${'It drops files. '.repeat(30)}Run the failing tests after each change.`, false],
  ['The upload fails for large files', false],
  ['增加一个折扣字段，并补充测试', false],
])('"%s" asks for green tests: %s', (request, expected) => {
  expect(asksForGreenTests(request)).toBe(expected)
})

const python = { id: 'tests/cart/test_total.py::CartTests::test_discount[a b]', file: 'tests/cart/test_total.py' }
const django = { id: 'tests/cart/tests.py::CartTests::test_empty', file: 'tests/cart/tests.py' }
const javascript = { id: 'src/cart.test.ts > cart > parse', file: 'src/cart.test.ts' }
const go = { id: 'example.test/shop.TestTotal/empty' }

test.each([
  ['test_discount broke yesterday', python, true],
  ['see tests\\cart\\test_total.py', python, true],
  ['look at test_total', python, true],
  [`${'Totals are wrong. '.repeat(30)}Run pytest tests/cart/test_total.py`, python, false],
  [`${'Totals are wrong. '.repeat(30)}test_total.py fails`, python, true],
  ['test_discount_twice is wrong', python, false],
  ['change the total of a cart', python, false],
  ['add tests to tests.py in the shop app', django, false],
  ['cart.test.ts needs work', javascript, true],
  ['the parse test is wrong', javascript, true],
  ['parse dates in the cart', javascript, false],
  ['TestTotal panics', go, true],
])('"%s" names the test', (request, failing, expected) => {
  expect(namesTest(request, failing)).toBe(expected)
})

test('a file that did not load is not named by the word "tests"', () => {
  const file = 'shop/tests/test_cart.py'
  const unloaded = { id: file, file, status: 'failed', didNotLoad: true }
  expect(['Add tests for it', 'test_cart is broken'].map((text) => namesTest(text, unloaded))).toEqual([false, true])
})
