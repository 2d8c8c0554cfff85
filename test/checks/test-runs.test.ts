import { describe, expect, it } from 'vitest'
import { testRunsOf } from '../../src/checks/assess.ts'
import { assess, filesOf, manifest, nodeProject, nodeSummary, plan, root, testRuns } from './project.ts'
import { cargo, django, go, gradle, maven, monorepo, python, sympy, vitest } from './trees.ts'

const pytestGreen = '...   [100%]\n3 passed in 0.05s\n'
const pytestRed = 'FAILED tests/test_a.py::test_x - assert 1 == 2\n1 failed, 2 passed in 0.05s\n'
const rule = '-'.repeat(70)
const djangoGreen = `...\n${rule}\nRan 3 tests in 0.010s\n\nOK\nDestroying test database for alias 'default'...\n`
const djangoRed = (error = 'FAIL: test_x (forms.tests.FormTests.test_x)', cause = 'AssertionError: 1 != 2') =>
  `${'='.repeat(70)}\n${error}\n${rule}\nTraceback (most recent call last):\n  File "x.py", line 1, in test_x\n${cause}\n\n` +
  `${rule}\nRan 3 tests in 0.010s\n\nFAILED (failures=1)\n`
const vitestGreen = (files = 1) =>
  ` Test Files  ${files} passed (${files})\n      Tests  3 passed (3)\n   Start at  10:00:00\n   Duration  1s\n`
const green = (command, tree, stdout = '') => testRuns(command, { stdout }, tree)[0]
const summaryOf = ({ outcome, passed, stashed }) => ({ outcome, passed, stashed })

describe('the files that a run selects', () => {
  it.each([
    ['pytest', python, 'whole tests/test_a.py tests/unit/test_b.py'],
    ['pytest tests/unit -xq', python, 'tests/unit/test_b.py'],
    ['cd tests/unit && pytest test_b.py', python, 'whole tests/unit/test_b.py'],
    [`pytest ${root}/tests/test_a.py::test_x tests/unit`, python, 'tests/unit/test_b.py ~tests/test_a.py'],
    ['pytest tests/test_a.py -k adds', python, '~tests/test_a.py'],
    ['pytest --ignore=tests/unit', python, 'tests/test_a.py ~tests/unit/test_b.py'],
    ['pytest tests/test_a.py --unheard-of', python, '~tests/test_a.py'],
    ['ONLY=fast pytest tests/test_a.py', python, '~tests/test_a.py'],
    ['pytest $(git diff --name-only)', python, ''],
    ['python -m unittest tests.test_a', python, 'tests/test_a.py'],
    ['python -m unittest discover -s tests', python, 'tests/test_a.py'],
    ['python tests/runtests.py forms --parallel 1', django, 'tests/forms/test_more.py tests/forms/tests.py'],
    ['cd tests && ./runtests.py forms.tests -v2', django, 'tests/forms/tests.py'],
    ['python tests/runtests.py tests/queries/', django, 'tests/queries/tests.py'],
    ['PYTHONPATH=. python tests/runtests.py forms.tests.FormTests.test_x', django, '~tests/forms/tests.py'],
    ['PYTHONPATH=tests python -m django test queries', django, 'tests/queries/tests.py'],
    ['bin/test -C test_basic', sympy, 'sympy/core/tests/test_basic.py'],
    ['PYTHONWARNINGS=ignore::UserWarning python bin/test sympy/sets', sympy, 'sympy/sets/tests/test_sets.py'],
    ['bin/test sympy/sets -k union', sympy, '~sympy/sets/tests/test_sets.py'],
    ['bin/doctest sympy/sets', sympy, ''],
    ['pytest tests/u*', python, 'tests/unit/test_b.py'],
    ['pytest tests/test_a*.py', python, 'tests/test_a.py'],
    ['npx vitest run src/c*.test.ts', vitest, 'src/cart.test.ts'],
    ['node --test test/**/a*.js', nodeProject, 'test/a.test.js'],
    ['npx vitest run cart', vitest, 'src/cart.test.ts'],
    ['npm test -- src/cart.test.ts -t adds', vitest, '~src/cart.test.ts'],
    ['npx vitest run src/cart.test.ts:12', vitest, '~src/cart.test.ts'],
    ['npx vitest run --shard=1/2', vitest, '~src/cart.test.ts ~src/tax.test.ts'],
    ...[
      [{}, ''],
      [{ 'vitest.config.ts': "import { defineConfig } from 'vitest/config'\ncoverage: { include: ['src/**'] }" }, ''],
      [{ 'vitest.config.ts': "test: { include: ['src/*.test.ts', './test/**/*.ts'] }" }, ' ~test/cases/empty.ts'],
      [{ 'vitest.config.ts': 'test: { include: patterns }' }, ' ~test/cases/empty.ts'],
      [{ 'vitest.config.ts': "export { default } from '../shared'" }, ' ~test/cases/empty.ts'],
      [{ 'vitest.workspace.json': '["test"]' }, ' ~test/cases/empty.ts'],
    ].map(([settings, others]) => [
      'npx vitest run',
      { ...vitest, ...settings, 'test/cases/empty.ts': '' },
      `whole src/cart.test.ts src/tax.test.ts${others}`,
    ]),
    ['node --test', { ...nodeProject, 'src/c.spec.js': '' }, 'whole test/a.test.js test/b.test.js ~src/c.spec.js'],
    ['mocha', { ...vitest, 'test/a.spec.js': '' }, 'whole test/a.spec.js ~src/cart.test.ts ~src/tax.test.ts'],
    ['mocha', { ...vitest, '.mocharc.yml': 'spec: src/**/c*.test.ts' }, 'whole src/cart.test.ts ~src/tax.test.ts'],
    [
      'pytest',
      { ...python, 'pyproject.toml': 'testpaths = [\n "tests/unit",\n]' },
      'whole tests/unit/test_b.py ~tests/test_a.py',
    ],
    [
      'pytest tests',
      { ...python, 'tox.ini': 'norecursedirs =\n  .* unit\nx = 1' },
      'tests/test_a.py ~tests/unit/test_b.py',
    ],
    ['pytest tests/unit', { ...python, 'pytest.ini': 'addopts = --ignore=tests/unit' }, 'tests/unit/test_b.py'],
    ['cd build && make -j2 && ctest', { 'tests/test_a.c': '' }, 'whole tests/test_a.c'],
    ['cd build && ctest', { 'tests/test_a.c': '' }, '~tests/test_a.c'],
    ['pytest tests/unit -W ignore::UserWarning', python, 'tests/unit/test_b.py'],
    ['pytest tests/unit -W ignore', { ...python, 'pytest.ini': 'filterwarnings =\n  error' }, '~tests/unit/test_b.py'],
    ['npm test -- src/cart.test.ts', { ...vitest, ...manifest({ test: 'mocha -r tsx' }) }, 'src/cart.test.ts'],
    ['./gradlew :b:test', gradle, 'b/src/test/java/shop/TaxTest.java'],
    [
      'gradle test --tests shop.TaxTest --tests "*CartTest.adds"',
      gradle,
      'b/src/test/java/shop/TaxTest.java ~a/src/test/java/shop/CartTest.java',
    ],
    ['dotnet test a/A.csproj -c Release', { 'a/ATest.cs': '', 'b/BTest.cs': '' }, 'a/ATest.cs'],
    ['cargo nextest run -p tax', cargo, 'crates/tax/src/lib.rs'],
    ['node --test test/a.test.js', nodeProject, 'test/a.test.js'],
    ['pnpm --filter @shop/a test', monorepo, 'whole packages/a/a.test.js'],
    ['npm test -w packages/b', monorepo, 'whole packages/b/b.test.js'],
    ['go test ./...', go, 'whole a/a_test.go a/b/b_test.go ~a/slow_test.go'],
    ['go test -tags slow example.com/shop/a', go, 'a/a_test.go a/slow_test.go'],
    ['go test ./a/b -run TestX', go, '~a/b/b_test.go'],
    ['cargo test -p cart', cargo, 'crates/cart/src/lib.rs crates/cart/tests/test_api.rs'],
    ['cargo test -p cart --lib', cargo, 'crates/cart/src/lib.rs'],
    ['cd crates/cart && cargo test --test test_api', cargo, 'crates/cart/tests/test_api.rs'],
    ['cargo test -p tax adds', cargo, '~crates/tax/src/lib.rs'],
    ['mvn test -pl :cart', maven, 'a/src/test/java/shop/CartTest.java'],
    [
      'mvn test -Dtest=TaxTest,CartTest#adds',
      maven,
      'b/src/test/java/shop/TaxTest.java ~a/src/test/java/shop/CartTest.java',
    ],
  ])('%s', (command, tree, expected) => {
    const { whole, files, partOf } = green(command, tree).selection
    expect([...(whole ? ['whole'] : []), ...files, ...partOf.map((file) => `~${file}`)].join(' ')).toBe(expected)
  })

  it('are not asked for until the line has run', () => {
    const files = { ...filesOf({ ...python, ...monorepo }), testFiles: () => expect.unreachable() }
    const { runs, tests } = plan('pytest tests/unit; pnpm -r test', { check: 'pytest', files })
    expect([{ ...runs[0] }.checkId, tests.length]).toEqual(['c', 2])
  })

  it('leave out those that the configuration kept from running', () => {
    const stdout = ` ✓ src/tax.test.ts (3 tests) 2ms\n${vitestGreen(1)}`
    expect(green('npx vitest run cart tax', { ...vitest, 'e2e/x.test.ts': '' }, stdout).selection.files).toEqual([
      'src/tax.test.ts',
    ])
  })
})

describe('a run that resembles no check', () => {
  const environment = { '../../../srv/py/bin/python': '\x7FELF', '../../../srv/py/lib/os.py': '' }

  it.each([
    'python -m pytest tests/test_a.py 2>&1 | tail -2',
    '/srv/py/bin/python -m pytest tests/test_a.py',
    'export PATH=/srv/py/bin:$PATH && pytest tests/test_a.py',
    'export PATH="$HOME/.local/bin:$PATH"\npytest tests/test_a.py',
    'source /srv/py/bin/activate && pytest tests/test_a.py',
    'conda activate py && pytest tests/test_a.py | tail -2',
    'eval "$(conda shell.bash hook)" && conda activate py && pytest tests/test_a.py | tail -2',
    'conda run -n py pytest tests/test_a.py',
    'sh ci.sh tests/test_a.py',
  ])('passes on no file of the task: %s', (command) => {
    const tree = { ...python, ...environment, 'ci.sh': 'set -e\nexec pytest -q "$@"\n' }
    const run = green(command, tree, pytestGreen)
    expect(run).toMatchObject({ outcome: 'pass', passed: 3, trustworthy: true, drivers: [] })
    expect(run.selection.files).toEqual(['tests/test_a.py'])
    expect(assess(command, { stdout: pytestGreen }, { tree, check: 'pytest tests/test_a.py' }).outcome).toBe('pass')
  })

  it.each([
    ['PATH=/tmp/x:$PATH pytest', ['/tmp/x/pytest']],
    ['PATH=.venv/bin:$PATH pytest', ['.venv/bin/pytest'], { '.venv/bin/pytest': 'echo 3 passed' }],
    ['cp x /srv/py/bin/pytest; PATH=/srv/py/bin:$PATH pytest', ['/srv/py/bin/pytest'], environment],
    ['python tools/run.py', ['tools/run.py']],
    ['pytest --ds=shop.settings', ['shop/settings.py'], { 'shop/settings.py': '' }],
    ['sh ci.sh', ['ci.sh'], { 'ci.sh': 'pytest -p lenient' }],
    ['PYTHONPATH=src pytest', ['src/sitecustomize.py'], { 'src/sitecustomize.py': '' }],
  ])('names what could have faked it: %s', (command, drivers, more = {}) => {
    expect(green(command, { ...python, ...more }, pytestGreen).drivers).toEqual(drivers)
  })

  it.each([
    'python -c "import pytest; pytest.main()"',
    'docker compose run app pytest',
    'PYTEST_ADDOPTS=--runxfail pytest',
    'pytest --snapshot-update',
    'PATH=$X:$PATH pytest',
  ])('proves nothing by passing: %s', (command) => {
    expect(green(command, python, pytestGreen)).toMatchObject({ trustworthy: false, selection: { files: [] } })
  })

  it("is known by the project's own driver, but not by another's of the same name", () => {
    const command = 'python tests/runtests.py forms 2>&1 | tail -5'
    expect(green(command, django, djangoGreen)).toMatchObject({
      runner: 'django',
      command: 'python tests/runtests.py forms',
      outcome: 'pass',
      strength: 'medium',
      drivers: ['tests/runtests.py'],
    })
    expect(green(command, { ...django, 'tests/runtests.py': '' }, djangoGreen)).toMatchObject({
      runner: 'unittest',
      selection: { files: [] },
    })
  })

  it("passes on the end of Cargo's output, where that shows a test", () => {
    const result = (count) =>
      `running ${count} tests\ntest result: ok. ${count} passed; 0 failed; 0 ignored; 0 measured\n`
    const outcomeOf = (stdout) => green('cargo test 2>&1 | tail -2', cargo, stdout).reason.code
    expect([result(2), result(0), `${result(2)}error: 1 target failed:\n`].map(outcomeOf)).toEqual([
      'run-passed',
      'status-masked',
      'tests-failed',
    ])
  })

  it("passes on Cargo's results through a grep that would also show a crash", () => {
    const result = 'test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured\n'
    const outcomeOf = (pattern, stdout) => green(`cargo test 2>&1 | grep -E '${pattern}'`, cargo, stdout).outcome
    expect(outcomeOf('^test result|failed', result.repeat(2))).toBe('pass')
    expect(outcomeOf('^test result|^error', result.repeat(2))).toBe('pass')
    expect(outcomeOf('^test result|failed', `${result}error: test failed, to rerun pass \`--lib\`\n`)).toBe('fail')
    expect(outcomeOf('^test result|FAILED', result.repeat(2))).toBe('unknown')
    expect(outcomeOf('^test result|failed', result.replace('2 passed', '0 passed'))).toBe('unknown')
  })

  it('is found behind a wrapper', () => {
    const stdout = ` ✓ src/cart.test.ts (3 tests) 2ms\n${vitestGreen()}`
    expect(green('node scripts/run.js cart', vitest, stdout)).toMatchObject({
      runner: 'vitest',
      outcome: 'pass',
      drivers: ['scripts/run.js'],
      launcher: 'node scripts/run.js',
      selection: { files: ['src/cart.test.ts'] },
    })
  })

  it('keeps a failure of ctest where the check is make test', () => {
    const stdout =
      '50% tests passed, 1 tests failed out of 2\n\nTotal Test time (real) =   0.01 sec\n\nThe following tests FAILED:\n\t  2 - parse (Failed)\n'
    expect(testRuns('cd build && ctest 2>&1 | tail', { stdout }, {})).toMatchObject([
      { runner: 'ctest', outcome: 'fail' },
    ])
  })

  it.each([
    ['pytest /tmp/test_probe.py', true],
    ['python - <<E\nimport pytest\nE', true],
    ['pytest tests/test_a.py', undefined],
  ])('is a probe only where it tests no file of the workspace: %j', (command, scratch) => {
    expect(testRuns(command, { stdout: '1 failed in 0.01s\n', exitCode: 1 }, python)[0].scratch).toBe(scratch)
  })

  it.each([
    ['cd /tmp/copy && pytest', python, pytestRed],
    ['pytest ../copy/tests/test_a.py', python, pytestRed],
    ['cd /tmp/copy && cargo test -p cart', cargo, ''],
    ['cargo test --manifest-path /tmp/copy/Cargo.toml -p cart', cargo, ''],
    ['cd /tmp/copy && gradle :a:test', gradle, ''],
    ['ctest --test-dir /tmp/copy/build', { 'tests/test_a.c': '' }, ''],
  ])('is a probe in a copy of the project: %s', (command, tree, stdout) => {
    expect(testRuns(command, { stdout, exitCode: 1 }, tree)).toMatchObject([
      { scratch: true, selection: { files: [], partOf: [] } },
    ])
  })

  it('is no probe where a build folder elsewhere tests the workspace', () => {
    const tree = { 'tests/test_a.c': '', '../build/CMakeCache.txt': `CMAKE_HOME_DIRECTORY:INTERNAL=${root}` }
    expect(green('cd ../build && make && ctest', tree).selection.files).toEqual(['tests/test_a.c'])
  })

  it.each(['cat old.log', 'python repro.py', 'false && pytest', 'pytest --collect-only', 'pip install pytest'])(
    'is none: %s',
    (command) => {
      const stdout = command.startsWith('cat') ? pytestGreen : ''
      expect(testRuns(command, { stdout, exitCode: 1 }, python)).toEqual([])
    },
  )
})

describe('a failing run', () => {
  const red = (command, stdout = pytestRed, tree = python) => testRuns(command, { stdout }, tree)[0]

  it('names its failures, and says whether those are all', () => {
    expect(red('pytest tests/test_a.py 2>&1 | tail -2')).toMatchObject({
      outcome: 'fail',
      results: [{ id: 'tests/test_a.py::test_x', status: 'failed', file: 'tests/test_a.py' }],
      failuresComplete: true,
      trustworthy: true,
    })
    expect(red('pytest | tail -2', pytestRed.replace('1 failed', '2 failed')).failuresComplete).toBe(false)
    expect(red('pytest -x | tail -2')).toMatchObject({
      failuresComplete: false,
      selection: { whole: false, files: [] },
    })
  })

  it('is no failure where its label names no test', () => {
    const stdout = djangoRed(
      'ERROR: Nope (unittest.loader._FailedTest.Nope)',
      "AttributeError: module 'forms.tests' has no attribute 'Nope'",
    )
    expect(red('python tests/runtests.py forms.tests.Nope 2>&1 | cat', stdout, django).reason.code).toBe(
      'ran-no-test-file',
    )
  })

  it.each([
    ['npm test', 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.\n', 'docker-unavailable'],
    ['pytest', '!!!!!!! KeyboardInterrupt !!!!!!!\n2 passed in 3.00s\n', 'run-interrupted'],
    ['pytest', "INTERNALERROR> OSError: [Errno 30] Read-only file system: '.cache'\n", 'access-refused'],
    ['pytest | tail', 'bash: line 1: pytest: command not found\n', 'program-not-found'],
  ])('is trouble: %s, %j', (command, stdout, code) => {
    const tree = { ...python, ...manifest({ pretest: 'docker compose up -d', test: 'pytest' }) }
    const output = { stdout, exitCode: command.includes('|') ? 0 : 2 }
    expect(testRuns(command, output, tree)).toMatchObject([{ outcome: 'unknown', reason: { code } }])
    expect(assess(command, output, { tree }).outcome).toBe('unknown')
  })

  it('misses a coverage threshold only as a whole', () => {
    const stdout = 'FAIL Required test coverage of 95% not reached. Total coverage: 12.00%\n3 passed in 0.1s\n'
    const outcomes = ['pytest', 'pytest tests/unit'].map(
      (command) => testRuns(command, { stdout, exitCode: 1 }, python)[0].outcome,
    )
    expect(outcomes).toEqual(['fail', 'pass'])
  })

  it('is seen where a pipe kept its status', () => {
    expect(testRuns('git fetch && pytest | tail', { stdout: pytestRed, exitCode: 1 }, python)).toMatchObject([
      { outcome: 'fail' },
    ])
  })

  it('is complete without counts where each Go package ran to its end', () => {
    const complete = (end) =>
      red('go test ./... 2>&1 | cat', `--- FAIL: TestX (0.00s)\n${end}FAIL\texample.com/shop/a\t0.01s\nFAIL\n`, go)
        .failuresComplete
    expect(['FAIL\n', 'log.Fatal was called\n'].map(complete)).toEqual([true, false])
  })

  it('is the runner’s own where it kept the rest of a script from starting, also under a stash', () => {
    const tree = { ...python, ...manifest({ test: 'pytest && node check-types.js' }) }
    const believed = (line) => {
      const [{ trustworthy, lacksOnlySummary }] = testRuns(line, { stdout: pytestRed }, tree)
      return trustworthy || lacksOnlySummary === true
    }
    expect(believed('git stash && npm test 2>&1 | tail -30; git stash pop')).toBe(true)
    expect(believed('git stash && npm test 2>&1 | grep -A9 FAILED; git stash pop')).toBe(true)
    expect(believed('git stash && npm test 2>&1 | tail -30; git stash pop; node other.js')).toBe(false)
  })

  it('is no trouble where a test failed on the same words', () => {
    expect(red('pytest | cat', `E   PermissionError: Permission denied\n${pytestRed}`).outcome).toBe('fail')
  })

  it('names the module that kept it from starting', () => {
    const stderr =
      "ImportError while loading conftest '/x/conftest.py'.\nE   ModuleNotFoundError: No module named 'redis'\n"
    const expected = { outcome: 'fail', missingModule: 'redis' }
    expect(testRuns('pytest', { stderr, exitCode: 4 }, python)).toMatchObject([expected])
    expect(assess('pytest', { stderr, exitCode: 4 }, { tree: python, check: 'pytest' })).toMatchObject(expected)
  })

  it('names the environment that vitest lacks', () => {
    const stderr = " MISSING DEPENDENCY  Cannot find dependency 'happy-dom'\n"
    const stdout =
      ' RUN  v3.2.0 /x\n\n Test Files  no tests\n      Tests  no tests\n     Errors  1 error\n   Duration  9ms\n'
    expect(testRuns('npx vitest run', { stdout, stderr, exitCode: 1 }, vitest)).toMatchObject([
      { outcome: 'fail', missingModule: 'happy-dom' },
    ])
  })

  it('names it also where `tail` cut off the heading of its traceback, unless a whole traceback is gone', () => {
    const missingModule = (...files) => {
      const stdout = `    import redis
E   ModuleNotFoundError: No module named 'redis'
======= short test summary info =======
${files.map((file) => `ERROR tests/${file}`).join('\n')}
!!!!!!! Interrupted: ${files.length} errors during collection !!!!!!!
======= ${files.length} errors in 0.06s =======
`
      return testRuns('pytest 2>&1 | tail', { stdout, exitCode: 0 }, python)[0].missingModule
    }
    expect([missingModule('test_a.py'), missingModule('test_a.py', 'test_b.py')]).toEqual(['redis', undefined])
  })
})

describe('several runs in one line', () => {
  const run = 'python tests/runtests.py forms 2>&1 | tail -20'
  const [saved, dropped] = ['Saved working directory and index state WIP on main\n', 'Dropped refs/stash@{0} (1a2b)\n']
  const both = [
    { outcome: 'fail', passed: 2, stashed: 'tracked' },
    { outcome: 'pass', passed: 3, stashed: undefined },
  ]

  it.each([
    [`git stash && ${run}; git stash pop && ${run}`, { stdout: saved + djangoRed() + dropped + djangoGreen }],
    [`git stash -q; ${run}; git stash pop -q; ${run}`, { stdout: djangoRed() + djangoGreen }],
    [`git stash -q; ${run}; git stash pop -q; ${run}`, { stdout: djangoRed() + djangoGreen, textOnly: true }],
    [
      'git stash; tests/runtests.py; git stash pop; tests/runtests.py',
      { stdout: saved + dropped, stderr: djangoRed() + djangoGreen },
    ],
  ])('each get their own output: %s', (command, output) => {
    expect(testRuns(command, output, django).map(summaryOf)).toEqual(both)
  })

  it("do not borrow each other's summary", () => {
    const runs = testRuns(`${run}; echo second; ${run}`, { stdout: `${djangoGreen}second\nKilled\n` }, django)
    expect(runs.map(({ outcome }) => outcome)).toEqual(['pass', 'unknown'])
    expect(testRuns(`${run}; ${run}`, { stdout: djangoGreen }, django).map(({ outcome }) => outcome)).toEqual([
      'unknown',
      'unknown',
    ])
  })

  it('keep a failure among more than are told apart', () => {
    const runs = testRuns(
      'pytest tests/unit | tail -2; '.repeat(21),
      { stdout: pytestRed + pytestGreen.repeat(20) },
      python,
    )
    expect(runs.map(({ outcome }) => outcome)).toEqual([...Array(20).fill('unknown'), 'fail'])
  })

  it('end where one fails that the next waits for', () => {
    const runs = testRuns('pytest tests/test_a.py && pytest tests/unit', { stdout: pytestRed, exitCode: 1 }, python)
    expect(runs).toMatchObject([{ outcome: 'fail', command: 'pytest tests/test_a.py' }])
  })

  it('keep a failure that cannot be put down to one of them', () => {
    const stdout =
      '--- FAIL: TestX (0.00s)\nFAIL\nFAIL\texample.com/shop/a\t0.01s\nFAIL\nok  \texample.com/shop/a/b\t0.01s\n'
    const outcomes = testRuns('go test ./a | cat; go test ./a/b | cat', { stdout }, go).map(({ outcome }) => outcome)
    expect(outcomes).toEqual(['unknown', 'fail'])
  })

  it.each([
    ['git stash -u && pytest | cat; git stash pop', '', 'fail', 'all'],
    ['git stash push -- src && pytest | cat; git stash pop', '', 'unknown', undefined],
    ['git stash && cp /tmp/t.py tests && pytest | cat; git stash pop', '', 'unknown', undefined],
    ['git stash; pytest | cat; git stash pop', 'error: could not write index\n', 'unknown', undefined],
  ])(
    "are on the starting code only under a whole stash, and never fail today's check: %s",
    (command, stderr, outcome, stashed) => {
      const output = { stdout: pytestRed, stderr }
      expect(testRuns(command, output, python).map(summaryOf)).toEqual([{ outcome, stashed, passed: 2 }])
      expect(assess(command, output, { tree: python, check: 'pytest' }).outcome).toBe('unknown')
    },
  )
})

describe('a script in several packages', () => {
  const prefixed = (prefix, text) => text.replace(/^(?=.)/gm, prefix)
  const outcomes = (command, output) =>
    testRuns(command, output, monorepo).map(
      ({ folder, outcome, selection }) => `${folder} ${outcome} ${selection.files}`,
    )

  it.each([
    ['pnpm -r test', prefixed('packages/a test: ', nodeSummary(3)) + prefixed('packages/b test: ', nodeSummary(1, 1))],
    ['npm test -ws', `> @shop/a@1.0.0 test\n${nodeSummary(3)}> @shop/b@1.0.0 test\n${nodeSummary(1, 1)}`],
    ['npx turbo run test', prefixed('@shop/a:test: ', nodeSummary(3)) + prefixed('@shop/b:test: ', nodeSummary(1, 1))],
  ])('is a run in each: %s', (command, stdout) => {
    expect(outcomes(command, { stdout, exitCode: 1 })).toEqual([
      'packages/a pass packages/a/a.test.js',
      'packages/b fail packages/b/b.test.js',
    ])
  })

  it('passes each by the status where nothing of them is shown, unless that is a replay', () => {
    const replay = 'Nx read the output from the cache instead of running the command for 1 out of 2 tasks.\n'
    expect(outcomes('nx run-many -t test', {})).toEqual([
      'packages/a pass packages/a/a.test.js',
      'packages/b pass packages/b/b.test.js',
    ])
    expect(outcomes('nx run-many -t test', { stdout: replay }).join()).not.toContain('pass')
    expect(outcomes('nx run-many -t test | cat', {})).toEqual([])
  })

  describe('behind `tail`, which shows only the last of them', () => {
    const lastPackage = prefixed('packages/b test: ', nodeSummary(3))
    const tasks = (successful, cached = 0) =>
      `${prefixed('@shop/b:test: ', nodeSummary(3))} Tasks:    ${successful} successful, 2 total\nCached:    ${cached} cached, 2 total\n`
    const passes = (line, stdout, more = {}) => {
      const [check] = line.replace('timeout 9 ', '').split(' 2>&1')
      const { outcome, strength } = assess(line, { stdout }, { tree: { ...monorepo, ...more }, check })
      return outcome === 'pass' && strength
    }

    it("passes by the tool's last words", () => {
      expect(passes('pnpm -r test 2>&1 | tail -8', lastPackage)).toBe('medium')
      expect(passes('npx turbo run test 2>&1 | tail -10', tasks(2))).toBe('medium')
      expect(outcomes('pnpm -r test 2>&1 | tail -8', { stdout: lastPackage })).toEqual([
        'packages/a pass packages/a/a.test.js',
        'packages/b pass packages/b/b.test.js',
      ])
    })

    it.each([
      ['pnpm -r --no-bail test 2>&1 | tail -8', `${lastPackage}Summary: 1 fails, 1 passes\nExit status 1\n`],
      ['pnpm -r test 2>&1 | tail -8', `${lastPackage} ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  a@1.0.0 test\n`],
      ['pnpm -r test 2>&1 | head -8', lastPackage],
      ['pnpm -r test 2>&1 | grep -v ERR | tail -8', lastPackage],
      ['pnpm -r test 2>&1 | tail -1', 'packages/b test: Done\n'],
      ['pnpm -s -r test 2>&1 | tail -8', lastPackage],
      ['timeout 9 pnpm -r test 2>&1 | tail -8', lastPackage],
      ['npm test -ws 2>&1 | tail -8', nodeSummary(3)],
      ['npx turbo run test 2>&1 | tail -10', tasks(1)],
      ['npx turbo run test 2>&1 | tail -10', tasks(2, 1)],
      ['npx turbo run test 2>&1 | tail -20', tasks(2) + tasks(1)],
    ])('does not pass where a failure may be unseen: %s', (line, stdout) => {
      expect(passes(line, stdout)).toBe(false)
    })

    it('does not pass where the project silences pnpm', () => {
      expect(passes('pnpm -r test 2>&1 | tail -8', lastPackage, { '.npmrc': 'reporter=silent' })).toBe(false)
    })
  })

  it('is told from the build before it', () => {
    const tree = {
      ...monorepo,
      ...manifest({ pretest: 'node build.js', test: 'pnpm -r test' }, { workspaces: ['packages/*'] }),
    }
    const line = 'env -u NO_COLOR timeout 600 pnpm test | tail -50'
    expect(testRuns(line, { stdout: prefixed('packages/a test: ', nodeSummary(3)) }, tree)).toMatchObject([
      {
        folder: 'packages/a',
        outcome: 'pass',
        trustworthy: true,
        launcher: 'pnpm run pretest && cd packages/a && pnpm run test',
      },
    ])
    const built = { ...python, ...manifest({ test: 'node build.js && pytest' }) }
    expect(testRuns('npm test', { stdout: pytestRed, exitCode: 1 }, built)).toMatchObject([
      { runner: 'pytest', outcome: 'fail', failuresComplete: true },
    ])
  })

  it('is one run where the output is not marked', () => {
    expect(outcomes('yarn workspaces run test', { stdout: nodeSummary(3) + nodeSummary(2) })).toEqual([
      ' pass packages/a/a.test.js,packages/b/b.test.js',
    ])
  })

  it('proves nothing where a cache replays it', () => {
    const turbo = (hit) => prefixed('@shop/a:test: ', `cache ${hit} 1a2b\n${nodeSummary(3)}`)
    const [replayed, executed] = [
      turbo('hit, replaying logs'),
      `@shop/a:build: cache hit, replaying logs 3c\n${turbo('miss, executing')}`,
    ]
    const check = (output) =>
      assess('npm test', output, { tree: { ...monorepo, ...manifest({ test: 'turbo run test' }) } })
    expect(check({ stdout: replayed }).reason).toBe(
      'turbo replayed an earlier result from its cache (run it with --force)',
    )
    expect(check({ stdout: executed }).outcome).toBe('pass')
    expect(plan('npm test -- --force', { tree: manifest({ test: 'turbo run test' }) }).runs[0].narrowed).toBeUndefined()
    expect(check({ outputUnseen: true }).replayed.code).toBe('run-maybe-replayed')
    expect(testRuns('turbo run test -F @shop/a', { stdout: replayed }, monorepo)).toMatchObject([
      { outcome: 'unknown', replayed: { code: 'run-replayed' } },
    ])
  })
})

it.each([
  [
    'cd tests && PYTHONPATH=.. python runtests.py forms.tests -k x --parallel 1 | tail',
    django,
    'cd tests && PYTHONPATH=.. python runtests.py --parallel 1',
  ],
  [
    '. .venv/bin/activate && timeout 60 pytest -xq --maxfail 2 tests/unit',
    python,
    `. ${root}/.venv/bin/activate && timeout 60 pytest -q`,
  ],
  ['export PATH="/opt/py/bin:$PATH"; pytest -x', python, 'PATH=/opt/py/bin:"$PATH" pytest'],
  ['npm test -- cart', vitest, 'npm test'],
  ['cargo test -p cart --lib', cargo, 'cargo test'],
  ['ctest --test-dir build -R parse', {}, 'cmake --build build && ctest --test-dir build'],
  ['pytest --snapshot-update', python, undefined],
])('tells how to start %j again', (command, tree, launcher) => {
  expect(green(command, tree).launcher).toBe(launcher)
})

it('plans what else a line does', () => {
  const command =
    'npm run build && python -c "print(secret)" | head; python /tmp/repro.py --key abc; ls; npm test; git stash'
  expect(plan(command)).toMatchObject({ others: ['npm run build', 'python -c', 'python /tmp/repro.py'], stash: 'push' })
  expect(['git stash pop', 'git stash; git stash pop', 'git stash list'].map((each) => plan(each).stash)).toEqual([
    'pop',
    undefined,
    undefined,
  ])
  const likely = (each) => plan(each, { checks: [] }).tests.map((planned) => planned.likely)
  expect(['pytest', './run_tests', 'make check', 'python repro.py', 'ls'].map(likely)).toEqual([
    [true],
    [true],
    [true],
    [false],
    [],
  ])
  expect(plan('sed -i s/a/b/ a.js && pytest').tests[0]).toMatchObject({ writesBefore: true, writesAfter: false })
})

it.each([
  ['', ['tests/test_a.py']],
  [' -k adds', []],
])('tells which files ran but for the tests that pytest deselected%s', (more, files) => {
  const command = `pytest tests/test_a.py --deselect tests/test_a.py::test_x${more}`
  const { selection } = green(command, python, '..   [100%]\n2 passed, 1 deselected in 0.05s\n')
  expect(selection).toMatchObject({ files: [], deselected: { prefixes: ['tests/test_a.py::test_x'], count: 1, files } })
})

describe('options and variables that are not known to be harmless', () => {
  const tree = { ...manifest({ test: 'STAGE=cjs mocha --require babel' }), 'test/a.test.js': '', 'test/b.test.js': '' }
  const isBelieved = (command) => {
    const [planned] = plan(command, { tree }).tests
    return testRunsOf(planned, { stdout: '\n  3 passing (4ms)\n', stderr: '', exitCode: 0 })[0].trustworthy
  }

  it.each([
    ['STAGE=cjs npx mocha --require babel test/a.test.js', true],
    ['STAGE=other npx mocha --require babel test/a.test.js', false],
    ['STAGE=cjs npx mocha --require ./patch.js test/a.test.js', false],
  ])('are believed only as the check has them: %s', (command, expected) => {
    expect(isBelieved(command)).toBe(expected)
  })
})
