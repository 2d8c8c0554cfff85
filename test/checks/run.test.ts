import { describe, expect, it } from 'vitest'
import * as checks from '../../src/checks/index.ts'
import { nodeSummary } from './project.ts'
import { readRows, score } from './score.mjs'

const { assessJunit, assessRun } = checks
const outcomeOf = (command, stdout, exitCode = 0) => assessRun({ command, stdout, stderr: '', exitCode }).outcome
const idsOf = (notes) => notes.map((note) => note.split(' ')[0])

it('exports two functions', () => {
  expect(Object.keys(checks).sort()).toEqual(['assessJunit', 'assessRun'])
})

it('is right on the labelled runs', () => {
  const { falsePasses, falseFails, wrongCounts, missed } = score(
    readRows(new URL('fixtures/runner-output.jsonl', import.meta.url)),
  )
  expect([...falsePasses, ...falseFails, ...wrongCounts]).toEqual([])
  expect(idsOf(missed)).toEqual(['one-jest-junit-pass', 'one-jest-junit-skip', 'one-jest-junit-error'])
})

it.each([
  ['other versions, other reporters and Maven', 'captured'],
  ['runs whose summary or report misleads', 'misleading'],
])('is right on %s', (_, name) => {
  const { falsePasses, falseFails, wrongCounts, missed } = score(
    readRows(new URL(`fixtures/${name}.jsonl`, import.meta.url)),
  )
  expect([...falsePasses, ...falseFails, ...wrongCounts, ...missed]).toEqual([])
})

it('is wrong on the held-out runs only where the docs say so', () => {
  const { falsePasses, falseFails, missed } = score(readRows(new URL('fixtures/held-out.jsonl', import.meta.url)))
  expect(idsOf([...falsePasses, ...falseFails])).toEqual(['node-test-xmlhook-27'])
  expect(missed.length).toBeLessThanOrEqual(15)
})

describe('a script whose project is not known', () => {
  it('is read by its output', () => {
    expect(assessRun({ command: 'npm test | tail -12', stdout: nodeSummary(3), stderr: '', exitCode: 0 })).toEqual({
      outcome: 'pass',
      reason: '3 tests passed',
      passed: 3,
      failed: 0,
      skipped: 0,
    })
    expect(outcomeOf('npm test || true', nodeSummary(2, 1))).toBe('fail')
    expect(outcomeOf('npm test', nodeSummary(0))).toBe('unknown')
  })

  it('is held to the runner that the package manager announces', () => {
    expect(outcomeOf('npm test', '\n> shop@1.0.0 test\n> mocha\n\n  ✔ adds\n')).toBe('unknown')
    expect(outcomeOf('npm test', '\n> test\n> ./own-runner\n\n')).toBe('pass')
    expect(outcomeOf('npm test | cat', `\n> shop@1.0.0 test\n> node --test && eslint .\n\n${nodeSummary(3)}`)).toBe(
      'unknown',
    )
  })
})

it.each([
  `echo '${nodeSummary(5)}'`,
  `printf '${nodeSummary(5)}'`,
  'cat old.log',
  'true',
  '',
  'rspec --dry-run',
  'npm test >/dev/null; cat old.log',
  `npm() { cat old.log; }; npm test`,
])('does not pass a summary that no runner printed: %j', (command) => {
  expect(outcomeOf(command, nodeSummary(5))).toBe('unknown')
})

it.each([
  ['go test -v ./... 2>&1 | tail -2', 'PASS\nok  \tshop\t0.01s\n'],
  ['go test -run Typo 2>&1 | tail -1', 'ok  \tshop\t0.01s\n'],
  ['pytest -q 2>&1 | head -2', '.   [100%]\n1 passed in 0.01s\n'],
  ['bun test 2>&1 | tail -3', ' 3 pass\n 0 fail\nRan 3 tests across 1 file. [7.00ms]\n'],
  [
    'jest 2>&1 | grep -E "PASS|Test"',
    'PASS a.test.js\nTest Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\n',
  ],
])('passes the same lines whole, but not as %s leaves them', (command, stdout) => {
  expect([outcomeOf(command.replace(/\| .*/, '| cat'), stdout), outcomeOf(command, stdout)]).toEqual([
    'pass',
    'unknown',
  ])
})

it('judges an unknown runner by its own status', () => {
  expect([outcomeOf('./run', ''), outcomeOf('./run', '', 1), outcomeOf('./run | tail', '')]).toEqual([
    'pass',
    'fail',
    'unknown',
  ])
})

it.each([
  ['1..2\nok 1\nok 2 # SKIP no database\n', 'pass'],
  ['\uFEFFTAP version 13\r\nok 1 - a\r\nnot ok 2 - b # TODO\r\n1..2\r\n', 'pass'],
  ['TAP version 14\n# Subtest: s\n    ok 1 - a\n    1..1\nok 1 - s\n1..1\n', 'pass'],
  ['ok 1\n  ---\n  log: |\n    not ok 1\n  ...\n1..1\n', 'pass'],
  ['1..2\nok 1 - t[a b]\nnot ok 2 - t[a c]\n', 'fail'],
  ['# Subtest: s\n    ok 1 - a\n    1..1\nnot ok 1 - s\n1..1\n', 'fail'],
  ['1..2\nok 1\nBail out! no database\n', 'fail'],
  ['1..1\nnot ok 1 - issue \\# todo\n', 'fail'],
  ['1..3\nok 1\n', 'unknown'],
  ['ok 1\n', 'unknown'],
  ['1..0 # skip\n', 'unknown'],
  ['1..1\nok 1 # skip\n', 'unknown'],
  ['', 'unknown'],
  ['# pass 5\n', 'unknown'],
])('reads TAP %j', (text, outcome) => {
  expect(outcomeOf('tap', text)).toBe(outcome)
})

it('tells two tests apart that differ after a space', () => {
  const stdout = 'FAILED t.py::t[a c] - assert 0\n1 failed, 1 passed in 0.01s\n'
  expect(assessRun({ command: 'pytest -q', stdout, exitCode: 1 })).toMatchObject({
    passed: 1,
    failed: 1,
    reason: '1 of 2 tests failed (t.py::t[a c])',
  })
})

it.each([
  [undefined, 'command'],
  [{ command: ['npm'], exitCode: 0 }, 'command'],
  [{ command: 'a', stdout: Buffer.from(''), exitCode: 0 }, 'stdout'],
  [{ command: 'a', exitCode: '0' }, 'exitCode'],
  [{ command: 'a' }, 'exitCode'],
  [{ command: 'a'.repeat(300_000), exitCode: 0 }, 'too complex'],
])('names a bad argument (%#)', (run, word) => {
  expect(assessRun(run)).toEqual({ outcome: 'unknown', reason: expect.stringContaining(word) })
})

it.each([undefined, '', '<testsuite><testcase/>', '<html/>', '<testsuite tests="3"/>'])(
  'does not pass the report %j',
  (xml) => {
    expect(assessJunit(xml).outcome).toBe('unknown')
  },
)
