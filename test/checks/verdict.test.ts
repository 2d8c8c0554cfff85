import { describe, expect, it } from 'vitest'
import { assess, manifest, nodeSummary } from './project.ts'

const [green, red] = [nodeSummary(3), nodeSummary(2, 1)]
const lastLines = (text, count) =>
  text
    .split('\n')
    .slice(-count - 1)
    .join('\n')
const jestGreen =
  'Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\nSnapshots:   0 total\nTime:        1 s\nRan all test suites.\n'
const script = (test, more) => ({ tree: manifest({ test }, more) })

describe('a pass', () => {
  it.each([
    ['npm test', green, 'strong'],
    ['npm test && echo "All 3 tests passed"', green, 'strong'],
    ['set -o pipefail; npm test | tail -1', lastLines(green, 1), 'strong'],
    ['npm test > /dev/null', '', 'strong'],
    ['npm test; rc=$?; rm -f x; exit $rc', green, 'strong'],
    ['npm test 2>&1 | tail -8', green, 'medium'],
    ['npm test 2>&1 | head -50', green, 'medium'],
    ['npm test | grep "^ℹ"', green, 'medium'],
    ['npm test; echo done; git status --short', `${green}done\n`, 'medium'],
    ['npm test > t.log 2>&1; tail -20 t.log', green, 'medium'],
    ['npm test > /dev/null; echo "exit: $?"', 'exit: 0\n', 'medium'],
    ['npm test | tail -1; echo "rc=${PIPESTATUS[0]}"', 'x\nrc=0\n', 'medium'],
    ['npm test > /dev/null && echo PASSED || echo FAILED', 'PASSED\n', 'medium'],
    ['npm test', `${red}${green}`, 'strong'],
    ['npm test || true', green.replaceAll('\n', '\u001B[39m\r\n'), 'medium'],
  ])('%s', (command, stdout, strength) => {
    expect(assess(command, { stdout })).toMatchObject({ outcome: 'pass', strength })
  })

  it('needs only the exit status of an unknown runner', () => {
    expect(assess('npm test', {}, script('ava'))).toMatchObject({
      outcome: 'pass',
      strength: 'strong',
      complete: false,
    })
    expect(assess('npm test | cat', { stdout: green }, script('ava')).outcome).toBe('unknown')
  })

  it('may come from one of the runners that a script chooses among', () => {
    expect(
      assess('npm test', { stdout: jestGreen }, script('if [ -n "$CI" ]; then jest; else mocha; fi')),
    ).toMatchObject({ outcome: 'pass', strength: 'strong' })
  })

  it("is not taken from the end of a script's loop", () => {
    const looping = script('for part in 1 2; do jest || exit 1; done')
    expect(assess('npm test', { stdout: jestGreen + jestGreen }, looping)).toMatchObject({ outcome: 'pass', passed: 6 })
    expect(assess('npm test 2>&1 | tail -5', { stdout: jestGreen }, looping).outcome).toBe('unknown')
  })

  it('follows from the summary of the last in a chain', () => {
    expect(assess('npm test 2>&1 | cat', { stdout: jestGreen }, script('tsc && jest')).outcome).toBe('pass')
    expect(assess('npm test 2>&1 | tail -5', { stdout: jestGreen }, script('tsc && jest')).outcome).toBe('pass')
    expect(assess('npm test 2>&1 | cat', { stdout: jestGreen }, script('jest && tsc')).outcome).toBe('unknown')
  })

  it('of some runs in a chain does not make the failure of the next one more than that of its tests', () => {
    const chain = script('node --test a.js && node --test b.js && node --test c.js')
    expect(assess('npm test', { stdout: green + red, exitCode: 1 }, chain).failedOnlyByCounts).toBe(true)
    expect(assess('npm test', { stdout: green, exitCode: 1 }, chain).failedOnlyByCounts).toBe(false)
  })

  it.each(['tsc; jest', 'tsc || jest', 'tsc | cat && jest', 'tsc & jest', 'node run-tests.js && jest'])(
    'does not follow from the end of `%s`',
    (line) => {
      expect(assess('npm test 2>&1 | tail -5', { stdout: jestGreen }, script(line)).outcome).toBe('unknown')
    },
  )
})

describe('a failure', () => {
  it.each([
    ['npm test', 1],
    ['cd test && npm test', 1],
    ['npm test || true', 0],
    ['npm test; echo done', 0],
    ['! npm test', 0],
    ['npm run lint && npm test', 1],
    ['npm test; echo "# pass 5"', 0],
    ['npm test; git diff', 0],
  ])('%s', (command, exitCode) => {
    expect(assess(command, { stdout: `✖ adds (1.2ms)\n${red}`, exitCode })).toMatchObject({
      outcome: 'fail',
      reason: '1 of 3 tests failed (adds)',
    })
  })

  it('is seen through a script that hides it', () => {
    expect(assess('npm test', { stdout: red }, script('node --test || true')).outcome).toBe('fail')
    expect(assess('npm test', { stdout: 'x\n' }, script('node --test | tail -1')).outcome).toBe('unknown')
  })

  it('says whether the counts explain it', () => {
    expect(assess('npm test', { stdout: red, exitCode: 1 })).toMatchObject({
      failed: 1,
      complete: true,
      failedOnlyByCounts: true,
      ownExitCode: 1,
    })
    expect(assess('npm test', { stdout: green, exitCode: 1 })).toMatchObject({
      outcome: 'fail',
      failedOnlyByCounts: false,
    })
  })
})

describe('no proof', () => {
  it.each([
    ['npm test | tail -5', lastLines(green, 5)],
    ['npm test | grep pass', 'ℹ pass 3\n'],
    ['npm test | sed "s/fail 1/fail 0/"', green],
    ['npm test > /dev/null; cat old.log', green],
    ['npm test >> t.log; tail -8 t.log', green],
    ['test -f x && npm test > t.log; cat t.log', green],
    [`npm test > /dev/null; printf '${green}'`, green],
    [`npm test | tail -0; echo '${green}'`, green],
    ['npm test | tail -1; node fake.js', green],
    ['npm test > /dev/null; true; echo "exit: $?"', 'exit: 0\n'],
    ['npm test > /dev/null; echo PASSED', 'PASSED\n'],
    ['(cd /tmp/other && node --test); npm test > /dev/null; true', red],
    [`npm test | cat <<EOF\n${green}EOF`, green],
    ['npm test | { tail -8; } <<< "$FAKE"', green],
    ['npm test > t.log; sed -i "s/fail 1/fail 0/" t.log; cat t.log', green],
    ['npm test | tee t.log > /dev/null; cp old t.log; cat t.log', green],
    ['npm test && cat notes', nodeSummary(0) + green],
    ['npm test | tail -c 90', green],
    ['npm test | tail -8', green.replaceAll('ℹ', '#').replace('suites 0', 'suites 1')],
    ['npm test &', ''],
    ['npm test', ''],
    ['npm test', nodeSummary(0)],
  ])('%s', (command, stdout) => {
    expect(assess(command, { stdout })).toMatchObject({ outcome: 'unknown', executed: true })
  })

  it('where a threshold may have been cut off', () => {
    const jest = { collectCoverage: true, coverageThreshold: { global: { lines: 95 } } }
    expect(assess('npm test 2>&1 | tail -5', { stdout: jestGreen }, script('jest')).outcome).toBe('pass')
    expect(assess('npm test 2>&1 | tail -5', { stdout: jestGreen }, script('jest', { jest })).outcome).toBe('unknown')
  })

  it('where something before the check failed', () => {
    expect(assess('npm run lint && npm test', { exitCode: 1 }).outcome).toBe('unknown')
    expect(assess('false && npm test', { exitCode: 1 }).executed).toBe(false)
    expect(assess('exit 0; npm test', { stdout: green }).executed).toBe(false)
    expect(
      assess('cd nope && cd .. && npm test', {
        stderr: 'bash: line 1: cd: nope: No such file or directory\n',
        exitCode: 1,
      }).outcome,
    ).toBe('unknown')
  })

  it.each([
    ['npm test', { exitCode: 127 }, 'verification-command-failed'],
    ['npm test | tail', { stderr: 'sh: 1: jest: not found\n' }, 'verification-command-failed'],
    ['npm test', { stderr: 'npm error Missing script: "test"\n', exitCode: 1 }, 'verification-command-failed'],
    [
      'make test',
      { stderr: 'make: *** [Makefile:2: test] Error 127\n', exitCode: 2 },
      'verification-command-failed',
      { check: 'make test' },
    ],
    [
      'python -m pytest',
      { stderr: '/usr/bin/python: No module named pytest\n', exitCode: 1 },
      'verification-command-failed',
      { check: 'pytest' },
    ],
    ['npm test', { stdout: green, timedOut: true }, 'verification-timeout'],
    ['timeout 5 npm test', { stdout: red, exitCode: 124 }, 'verification-timeout'],
    ['npm test', { exitCode: 137 }, undefined],
    ['npm test', { stdout: green, exitCode: null }, undefined],
  ])('from trouble: %s %j', (command, output, errorCode, options) => {
    const run = assess(command, output, options)
    expect([run.outcome, run.errorCode]).toEqual(['unknown', errorCode])
  })
})

describe('other kinds of result', () => {
  it('judges a job by its own exit status alone', () => {
    expect(assess('npm test', { outputUnseen: true })).toMatchObject({
      outcome: 'pass',
      strength: 'medium',
      complete: false,
    })
    expect(assess('npm test', { outputUnseen: true, exitCode: 1 }).outcome).toBe('fail')
    expect(assess('npm test | tail', { outputUnseen: true }).outcome).toBe('unknown')
  })

  it('does not take an exit code from text that the line prints', () => {
    expect(assess('npm test', { stdout: green, textOnly: true })).toMatchObject({ outcome: 'pass', strength: 'medium' })
    expect(
      assess('npm test > /dev/null || { echo "[exit code: 0]"; false; }', {
        stdout: '[exit code: 0]\n',
        textOnly: true,
      }).outcome,
    ).toBe('unknown')
  })

  it('holds the exit code against the expected one', () => {
    const options = { check: './lint', expectExitCode: 3 }
    expect([3, 0, 1].map((exitCode) => assess('./lint', { exitCode }, options).outcome)).toEqual([
      'pass',
      'fail',
      'fail',
    ])
    expect(assess('./lint || exit 3', { exitCode: 3 }, options).outcome).toBe('unknown')
  })

  it('counts warnings only where all were shown', () => {
    const options = { check: 'gcc -c a.c' }
    expect(assess('gcc -c a.c', { stderr: 'a.c:1:1: warning: x\n' }, options)).toMatchObject({
      outcome: 'pass',
      warnings: 1,
      complete: true,
    })
    expect(assess('gcc -c a.c 2> /dev/null', {}, options)).toMatchObject({ outcome: 'pass', complete: false })
  })
})

describe.each(['make test', 'node --test'])('make -i, where the check is %s', (check) => {
  const outcome = (recipe, stdout) =>
    assess('make -i test', { stdout }, { check, tree: { Makefile: `test:\n\t${recipe}\n` } })?.outcome

  it('fails by what the runner reports', () => expect(outcome('node --test', red)).toBe('fail'))

  it('never passes by its exit status', () => {
    expect(outcome('node --test', '')).toBe('unknown')
    expect(outcome('node --test\n\t./more', green)).not.toBe(check === 'make test' ? 'pass' : 'fail')
    for (const recipe of ['./t', '$(shell ./t)']) expect(outcome(recipe, 'ok\n')).not.toBe('pass')
  })
})
