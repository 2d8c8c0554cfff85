import { describe, expect, it } from 'vitest'
import { assessRun } from '../../../src/checks/index.ts'
import { linesOf } from '../../../src/checks/judge/text.ts'
import { placeResults } from '../../../src/checks/readers/place.ts'
import { pytest } from '../../../src/checks/readers/pytest.ts'
import { causeOf } from '../../../src/checks/readers/results/cause.ts'
import { sympy } from '../../../src/checks/readers/sympy.ts'
import { unittest } from '../../../src/checks/readers/unittest.ts'
import { filesOf, root } from '../project.ts'

const RULE = '-'.repeat(70)
const read = (reader, text) => reader.read(linesOf(text))
const placed = (reader, text, tree, place = {}) =>
  placeResults(read(reader, text).results, { root, cwd: root, files: filesOf(tree), ...place })

describe("SymPy's driver", () => {
  const file = 'sympy/core/tests/test_sum.py'
  const output = `=========== test process starts ===========
${file}[4]
test_add ok
test_mul F
test_slow Slow w
test_pow E                               [FAIL]

sympy/core/tests/test_gone.py[?]   Failed to import   [FAIL]

${'_'.repeat(80)}
______ ${file}:test_pow ______
Traceback (most recent call last):
  File "/repo/${file}", line 9, in test_pow
    x**y
TypeError: no power

${'_'.repeat(80)}
______ ${file}:test_mul ______
Traceback (most recent call last):
  File "/repo/${file}", line 5, in test_mul
    assert x*1 == y
AssertionError

 tests finished: 1 passed, 1 failed, 1 skipped, 2 expected to fail,
2 exceptions, in 0.10 seconds
DO *NOT* COMMIT!
`

  it('names the file that did not load, not the test that ran before it', () => {
    const other = 'sympy/core/tests/test_other.py'
    const report = `___ ${file}:test_add ___\n  File "${root}/${other}", line 1, in <module>\n    import x\nImportError: x`
    expect(placed(sympy, report, { [file]: '', [other]: '' })).toMatchObject([{ id: other, didNotLoad: true }])
  })

  it('gives each test, and counts over a summary that wraps', () => {
    expect(placed(sympy, output, { [file]: '' })).toMatchObject([
      { id: `${file}::test_pow`, file, status: 'failed', cause: 'TypeError: no power', lines: [9] },
      { id: `${file}::test_mul`, file, status: 'failed', cause: 'AssertionError at assert x*1 == y' },
      { id: `${file}::test_add`, file, status: 'passed' },
      { id: `${file}::test_slow`, file, status: 'skipped' },
      expect.objectContaining({ id: 'sympy/core/tests/test_gone.py', didNotLoad: true }),
    ])
    expect(assessRun({ command: 'bin/test -v | cat', stdout: output, exitCode: 0 })).toMatchObject({
      passed: 1,
      failed: 3,
      skipped: 3,
    })
  })

  it.each([
    ['bin/test | tail -3', '== tests finished: 4 passed, 1 skipped, in 0.10 seconds ==\n', 'pass'],
    ['bin/test typo', '== tests finished: 0 passed, in 0.00 seconds ==\n', 'unknown'],
    ['bin/test | grep finished', ' tests finished: 40 passed, 1 skipped, 2 expected to fail,\n', 'unknown'],
    ['bin/test | tail -1', 'DO *NOT* COMMIT!\n', 'fail'],
    [
      'python bin/doctest | cat',
      '== tests finished: 4 passed, in 0.10 seconds ==\n== rst doctests start ==\nDO *NOT* COMMIT!\n',
      'fail',
    ],
    // Other projects have a script of that name.
    ['bin/test', '3 runs, 3 assertions, 0 failures\n', 'pass'],
  ])('judges %s', (command, stdout, outcome) => {
    expect(assessRun({ command, stdout, exitCode: 0 }).outcome).toBe(outcome)
  })
})

describe('unittest', () => {
  const failure = (description) => `FAIL: ${description}\n${RULE}\n`

  it("finds a label's file below the driver's folder", () => {
    const tree = { 'tests/basic/tests.py': '', 'tests/apps/basic/tests.py': '' }
    expect(placed(unittest, failure('test_a (basic.tests.Model)'), tree)[0].id).toBe(
      'tests/basic/tests.py::Model::test_a',
    )
  })

  it('tells modules of one name apart by the start folder', () => {
    const tree = { 'unit/test_a.py': '', 'slow/test_a.py': '' }
    expect(placed(unittest, failure('test_x (test_a.T)'), tree, { operands: ['slow'] })[0].file).toBe('slow/test_a.py')
    expect(placed(unittest, failure('test_x (test_a.T)'), tree)[0]).toEqual({ id: 'test_a.T.test_x', status: 'failed' })
  })

  it('tells apart modules that did not load, and that it names alike', () => {
    const unloaded = (app) =>
      `${'='.repeat(70)}\nERROR: tests (unittest.loader._FailedTest)\n  File "${root}/${app}/tests.py", line 1, in <module>\nImportError: no\n`
    expect(placed(unittest, unloaded('cart') + unloaded('mail'), {}).map(({ id }) => id)).toEqual([
      'cart/tests.py',
      'mail/tests.py',
    ])
  })

  it('does not give a test the result that grep put below its name', () => {
    const stdout = 'test_a (t.T.test_a)\nERROR\nERROR: test_b (t.T.test_b)\nRan 9 tests in 0.001s\nFAILED (errors=1)\n'
    expect(read(unittest, stdout).results.map(({ id }) => id)).toEqual(['t.T.test_b'])
  })

  it('takes a summary without its rule only from grep', () => {
    const stdout = 'test_a (t.T.test_a) ... ok\nRan 1 test in 0.001s\nOK\n'
    const outcomeOf = (filter) =>
      assessRun({ command: `python -m unittest -v 2>&1 | ${filter}`, stdout, exitCode: 0 }).outcome
    expect([outcomeOf('grep -E "test|OK|FAIL"'), outcomeOf('cat')]).toEqual(['pass', 'unknown'])
  })
})

describe('pytest', () => {
  it('leaves out the sessions that its tests ran', () => {
    const stdout = `=== test session starts ===
___ test_inner ___
--- Captured stdout call ---
=== test session starts ===
FAILED test_inner.py::test_x - assert 0
=== 1 failed in 0.01s ===
___ test_stopped ___
--- Captured stdout call ---
=== test session starts ===
=== short test summary info ===
PASSED test_plugin.py::test_inner
=== 2 passed in 0.20s ===
`
    expect(read(pytest, stdout).results.map(({ id }) => id)).toEqual(['test_plugin.py::test_inner'])
    expect(assessRun({ command: 'pytest -rA', stdout, exitCode: 0 })).toMatchObject({ outcome: 'pass', passed: 2 })
  })

  it('marks a cause that the terminal cut, and splits parameters from it', () => {
    expect(read(pytest, 'FAILED t.py::t[[1] - b] - Failed: DID NOT RA...').results).toMatchObject([
      { id: 't.py::t[[1] - b]', cause: 'Failed: DID NOT …' },
    ])
  })

  it('names the module that a plugin lacks', () => {
    const traceback =
      '  File "/a/config.py", line 3, in import_plugin\n    import roman\nImportError: Error importing plugin "x": No module named \'roman\''
    expect(read(pytest, traceback).missingModule).toBe('roman')
  })
})

describe('a cause', () => {
  it.each([
    ['<Cart at 0x7f01fc297ef0> is not None', '<Cart at 0x7fa9ba240111> is not None'],
    ["No such file: '/tmp/pytest-of-a/pytest-1/t0/cart.csv'", "No such file: '/tmp/pytest-of-a/pytest-22/t0/cart.csv'"],
    ['/tmp/tmpa1b2c3 is not empty', '/tmp/tmpz9y8x7 is not empty'],
    ['Cannot parse /home/dev/shop/cart.js:3:10', 'Cannot parse /tmp/copy-1/cart.js:14:10'],
    ['invalid syntax (cart.py, line 3)', 'invalid syntax (cart.py, line 40)'],
    ['gave up after 1.52s', 'gave up after 1.61s'],
    ["<Mock id='140012345678'> != 3", "<Mock id='139998765432'> != 3"],
  ])('is the same for %s', (one, other) => {
    expect(causeOf(one)).toBe(causeOf(other))
  })

  it.each([
    ['2 != 3', '2 != 4'],
    ['404 for /api/carts/1', '404 for /api/carts/2'],
    ['0x1f != 0x20', '0x1f != 0x21'],
  ])('differs for %s', (one, other) => {
    expect(causeOf(one)).not.toBe(causeOf(other))
  })

  it('is never cut inside a word, which may be a secret', () => {
    expect(causeOf(`${'a '.repeat(95)}${'k'.repeat(40)}`)).toBe(`${'a '.repeat(95).trim()}…`)
  })
})
