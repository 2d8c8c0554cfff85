import { describe, expect, it, vi } from 'vitest'
import { simpleCommandTexts, UNSURE_SHELL } from '../../src/checks/line.ts'
import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { assess, filesOf, manifest, nodeProject, nodeSummary, plan, root } from './project.ts'

const green = { stdout: nodeSummary(3) }
const python = { check: 'pytest', tree: { 'tests/test_a.py': '', 'tests/unit/test_b.py': '' } }
const covered = { ...python, tree: { ...python.tree, 'pytest.ini': 'addopts = --cov --cov-fail-under=95' } }
const go = { check: 'go test ./...', tree: { 'a/a_test.go': '', 'b/b_test.go': '' } }
const chained = { tree: manifest({ pretest: 'tsc', test: 'npm run unit && npm run e2e', unit: 'jest', e2e: 'mocha' }) }
const make = {
  check: 'make test',
  tree: { ...python.tree, Makefile: 'PY ?= python3\n.PHONY: test\ntest:\n\t@$(PY) -m pytest $(ARGS)\n' },
}

describe('a line that is the check', () => {
  it.each([
    ...[
      'npm test',
      'npm t',
      'npm run test',
      'npm run-script -s test',
      'npm test --silent',
      'pnpm test',
      'yarn test',
      'node --run test',
      'node --test',
      'npm test -- --test-reporter=tap',
      'node --test --test-reporter spec',
      'node --test test/*.test.js',
      'node --test test/a.test.js ./test/b.test.js',
      `cd ${root} && npm test`,
      `cd "${root}/"; npm test`,
      'cd test && npm test',
      '(cd test; cd ..; node --test)',
      `npm --prefix ${root} test`,
      'cd "$(pwd)" && npm test',
      'CI=1 NO_COLOR=1 npm test',
      'export CI=true; npm test',
      'env -u DEBUG npm test',
      'timeout -k 5 60 npm test',
      'time npm test',
      'export PATH="$HOME/.local/bin:$PATH" && npm test',
      'PATH=$PATH:/srv/tools npm test',
      'bash -lc "npm test"',
      'nix-shell --run "npm test"',
      'npm test > /tmp/out 2>&1 < /dev/null',
      'T=test; npm $T',
      'f() { npm test; }; f',
      'npm \\\n  test # all',
      '\uFEFFnpm test\r\n',
    ].map((command) => [command]),
    ...[
      'python3 -m pytest -xvs --tb short',
      'uv run pytest -q',
      '.venv/bin/pytest tests/',
      'source .venv/bin/activate && pytest .',
      'pytest -n 4 --cov=shop tests',
      'pytest --no-cov',
      'PYTHONPATH=$PWD/src:$PYTHONPATH pytest',
    ].map((command) => [command, python]),
    ['php -d memory_limit=-1 -dxdebug.mode=off vendor/bin/phpunit', { check: 'vendor/bin/phpunit' }],
    ['PYTHONPATH=$PWD/src pytest', { ...python, check: 'PYTHONPATH=src pytest' }],
    ['go test -v -count=1 -race ./...', go],
    ['go test ./a ./b/...', go],
    ['cargo test -q -- --nocapture', { check: 'cargo test' }],
    ['npx tsc && npx jest --verbose && npx mocha', chained],
    ['make -j4 test', make],
    ['pytest -q', make],
    ['make test', { ...make, check: 'pytest' }],
    ['make clean test', { check: 'make test', tree: { Makefile: 'clean:\n\trm t\ntest: a.c\n\tcc -o t $^ && ./t\n' } }],
    ['pytest -q', { ...python, check: 'python3 -m unittest' }],
    ['pytest', { ...python, check: 'python3 -m unittest discover -s tests' }],
    ['./mvnw -B clean test', { check: 'mvn test' }],
    ['./gradlew clean test --info', { check: 'gradle test' }],
    ['cd web && npm t', { check: 'cd web && npm test' }],
    ['! grep -r TODO src', { check: '! grep -r TODO src' }],
    ['ruff check', { check: 'ruff check .' }],
    ['cd ~/shop && npm test', { home: '/home/dev' }],
  ])('%j', (command, options) => {
    const { runs } = plan(command, options)
    expect(runs).toHaveLength(1)
    const { fit } = runs[0].settle()
    expect(Object.values(fit).filter((reason) => reason && reason !== fit.stricter)).toEqual([])
  })
})

describe('a narrowed run', () => {
  it.each([
    ['node --test test/a.test.js', 'it ran only test/a.test.js'],
    ['npm test -- test/a.test.js', 'it ran only test/a.test.js'],
    ['node --test --test-name-pattern adds', 'it ran with --test-name-pattern=adds'],
    ['node --test $(git diff --name-only)', 'it ran only $(git diff --name-only)'],
    ['NODE_OPTIONS=--test-only npm test', 'NODE_OPTIONS'],
    ['export SKIP_SLOW=1; npm test', 'SKIP_SLOW'],
    ['pytest tests/unit', 'only tests/unit', python],
    ['pytest tests/test_a.py::test_x tests/unit', 'only', python],
    ['pytest -k "not slow"', '-k', python],
    ['pytest --lf', '--lf', python],
    ['pytest --no-cov', '--no-cov', covered],
    ['pytest --cov-fail-under=0', '--cov-fail-under=0', covered],
    ['PYTEST_ADDOPTS="-m fast" pytest', 'PYTEST_ADDOPTS', python],
    ['go test ./a', 'only ./a', go],
    ['go test -short ./...', '-short', go],
    ['go test', 'only .', go],
    ['cargo test adds', 'only adds', { check: 'cargo test' }],
    ['cargo test', 'without --workspace', { check: 'cargo test --workspace' }],
    ['npm run unit', 'left out npm run e2e', chained],
    ['npm test --ignore-scripts', 'left out tsc', chained],
    ['npx jest && npx mocha && npx tsc', 'another order', chained],
    ['make test ARGS="-k a"', '-k', make],
    ['mvn test -Dtest=CartTest', '-Dtest', { check: 'mvn test' }],
    ['dotnet test --filter A', '--filter', { check: 'dotnet test' }],
    ['eslint src/a.js', 'only on src/a.js', { check: 'eslint .' }],
    ['eslint --max-warnings 9', '--max-warnings=9', { check: 'eslint --max-warnings 0' }],
    ['npm test -w a', '--workspace=a', { check: 'npm test --workspaces' }],
  ])('%s', (command, reason, options) => {
    expect(inEnglish(plan(command, options).runs[0].narrowed)).toContain(reason)
  })

  it('is no run of it where PHP is told to skip assertions', () => {
    expect(plan('php -d zend.assertions=0 vendor/bin/phpunit', { check: 'vendor/bin/phpunit' }).runs).toEqual([])
  })

  it('fails the check only by a failure that the check would have too', () => {
    const red = { stdout: nodeSummary(0, 1), exitCode: 1 }
    expect(assess('node --test test/a.test.js', red).outcome).toBe('fail')
    expect(assess('node --test test/', red).outcome).toBe('unknown')
    expect(assess('node --test --import ./other.js', red).outcome).toBe('unknown')
    const threshold = { stdout: 'FAIL Required test coverage of 95% not reached.\n1 passed in 0.1s\n', exitCode: 1 }
    expect(assess('pytest tests/unit', threshold, python).outcome).toBe('unknown')
    expect(assess('pytest --cov --cov-fail-under=95', threshold, python).outcome).toBe('unknown')
    expect(assess('pytest', threshold, python).outcome).toBe('fail')
  })
})

describe('a line that is not the check', () => {
  it.each([
    ['echo npm test'],
    ['git commit -m "npm test passes"'],
    ['# npm test'],
    ['cat <<EOF\nnpm test\nEOF'],
    ['cd /tmp/other && npm test'],
    ['npm run lint'],
    ['npm run test:e2e'],
    ['cd test && node --test'],
    ['f() { npm test; }'],
    ['which pytest', python],
    ['pytest --collect-only', python],
    ['pytest tests/test_a.py', { ...python, check: 'pytest tests/unit' }],
    ['pytest', { check: 'python3 -m unittest', tree: { 'test_a.py': '', 'testb.test.py': '' } }],
    ['cd web && npm test', { tree: { ...nodeProject, 'web/package.json': '{"scripts":{"test":"node --test"}}' } }],
    ['npm test', { workdir: '/tmp/other' }],
    ['npm test', { checks: [{ id: 'c', command: undefined }] }],
    ['npx tsc', chained],
  ])('%j', (command, options) => {
    expect(plan(command, options).runs.filter((run) => run.settle())).toEqual([])
  })

  it.each([
    'npm() { echo ok; }; npm test',
    'alias npm=true; npm test',
    'PATH=/tmp/fake:$PATH npm test',
    'cd "$DIR" && npm test',
    'eval "$X"; npm test',
    'source setup.sh; npm test',
    'trap "exit 0" EXIT; npm test',
    'for i in 1 2; do npm test && break; done',
    'docker run app npm test',
    'ssh box "cd app && npm test"',
    'npm test "',
    'hash -p /bin/true npm; npm test',
    'node() { :; }; export -f node; npm test',
    'npm test --script-shell=/bin/true',
  ])('proves nothing, and says why: %s', (command) => {
    const [{ narrowed }] = plan(command).runs
    const { outcome, reason } = assess(command, green)
    expect(narrowed ? inEnglish(narrowed) : outcome === 'unknown' && reason).toMatch(/\w+ \w+/)
  })
})

it.each([
  ['out=$(npm test 2>&1); echo "$out" | tail -20', 'pass'],
  ['log=$(mktemp); npm test > "$log" 2>&1; cat "$log"', 'pass'],
  ['for d in .; do (cd $d && npm test) || exit 1; done', 'pass'],
  ['python3 - <<E\nimport re\nopen("a.js", "w").write("")\nprint("done")\nE\nnpm test | tail -20', 'pass'],
  ['npm test 2>&1 | cut -c1-200 | sed -n 1,80p; grep -c TODO a.js', 'pass'],
  ['npm test | cut -c1-9', 'unknown'],
  ['a=$(mktemp); b=$(mktemp); npm test > "$a"; cat "$b"', 'unknown'],
  ['out=$(npm test; cat old.log); echo "$out"', 'unknown'],
  ['python3 -c "print(open(\'old.log\').read())"; npm test | tail -20', 'unknown'],
  ['python3 -c "import report"; npm test | tail -20', 'unknown'],
])('a green summary after %j is a %s', (command, outcome) => {
  expect(assess(command, green).outcome).toBe(outcome)
})

it('does not miss a summary in a log that is printed only after a failure', () => {
  expect(
    [
      ['||', 1],
      ['; s=$?;', '$s'],
    ].map(
      ([then, code]) => assess(`npm test > /tmp/log 2>&1 ${then} { tail -50 /tmp/log; exit ${code}; }`, {}).outcome,
    ),
  ).toEqual(['pass', 'unknown'])
})

it('knows that make skips a target that names a folder', () => {
  expect(
    assess('make -s test', {}, { check: 'make test', tree: { Makefile: 'test:\n\t./t\n', 'test/t.c': '' } }).reason,
  ).toContain('.PHONY')
})

it('does not take a module in the project for the runner', () => {
  const shadowed = { ...python, tree: { ...python.tree, 'pytest.py': '' } }
  expect(assess('python -m pytest', { stdout: '3 passed in 0.01s\n' }, shadowed).reason).toBe(
    'pytest.py takes the place of pytest',
  )
})

describe('what else a line writes', () => {
  it.each([
    ['git status && npm test | tail -3; ls', false, false],
    ['sed -i s/a/b/ a.js && npm test', true, false],
    ['npm test; echo x > a.js', false, true],
    ['git stash && npm test; git stash pop', true, true],
    ['./edit.sh & npm test', true, true],
    ['npm test > a.js', true, true],
    ['npm test | xargs rm', true, true],
    ['echo x > /tmp/note; npm test', false, false],
    ['npm test; sed -i s/a/b/ a.js; npm test', true, false],
  ])('%s', (command, writesBefore, writesAfter) => {
    expect(plan(command)).toMatchObject({
      readOnly: !writesBefore && !writesAfter,
      runs: [{ writesBefore, writesAfter, onlyCheckNeighbours: !writesBefore && !writesAfter }],
    })
  })

  const repository = { ...nodeProject, '.git/HEAD': '', '.git/config': '' }
  it.each([
    ...[
      'git add -A && git -c user.name=a commit -m x',
      'git checkout -b fix',
      'npm run lint',
      'npx tsc --noEmit',
      'prettier --check .',
      'go vet ./...',
      'mkdir -p out',
      'rm -f /tmp/*.log',
      'cp a.js /tmp/a.js',
      'rm -rf .pytest_cache',
      '(log=$(mktemp); echo > "$log")',
      'find . -name __pycache__ -exec rm -rf {} +',
    ].map((command) => [command, false]),
    ...[
      'git checkout main',
      'git checkout -b fix main',
      'git -c core.hooksPath=h commit',
      'eslint --fix .',
      'gofmt -w .',
      'tsc',
      'rm a.js',
      'rm -rf /home/*/shop',
      'cp /tmp/a.js a.js',
      'mv a.js /tmp',
      'cp -t . /tmp/a',
      'go vet > a.js',
      'mktemp a.XXX',
      'find . -name "*.pyc" -o -delete',
    ].map((command) => [command, true]),
    ['git commit -m x', true, { '.git/hooks/pre-commit': '' }],
    ['git commit -m x', true, { '.git/config': 'hooksPath = .husky' }],
  ])('%s may change the code: %s', (command, writesAfter, more) => {
    expect(plan(`npm test && ${command}`, { tree: { ...repository, ...more } }).runs[0].writesAfter).toBe(writesAfter)
  })

  it('still lets a later run win after what changes no code', () => {
    expect(plan('mkdir -p /tmp/data && npm test').runs[0]).toMatchObject({ writesBefore: false, actsBefore: true })
  })

  it('sees through a link into the workspace', () => {
    const files = { ...filesOf(nodeProject), realPath: (path) => path.replace(/^\/link/, root) }
    expect(plan('cd /link && npm test && rm /link/a.js', { files }).runs[0].writesAfter).toBe(true)
  })

  it('counts the rest of the repository as code', () => {
    expect(
      plan('npm test; echo > ../lib/a.js', { tree: { ...nodeProject, '../.git/HEAD': '' } }).runs[0].writesAfter,
    ).toBe(true)
  })

  it('knows scripts as neighbours, and logs as output', () => {
    expect(plan('npm run build && npm test && make docs').runs[0]).toMatchObject({
      writesBefore: true,
      writesAfter: true,
      onlyCheckNeighbours: true,
    })
    const swapping = { tree: manifest({ test: 'node --test', off: 'git stash', on: 'git stash pop' }) }
    expect(plan('npm run off && npm test && npm run on', swapping).runs[0].onlyCheckNeighbours).toBe(false)
    expect(plan('npm test 2>&1 | tee test.log').runs[0]).toMatchObject({
      writesAfter: false,
      outputFiles: [`${root}/test.log`],
    })
    expect(
      ['npm install', 'find . -delete', 'cat $(rm a)', 'git diff', 'rg a | head'].map(
        (command) => plan(command).readOnly,
      ),
    ).toEqual([false, false, false, true, true])
  })
})

describe('a persistent shell', () => {
  const after = (...commands) => ({
    shell: commands.reduce((shell, command) => plan(command, { shell }).shell, { unsure: false }),
  })

  it('keeps its folder, variables and functions', () => {
    expect(plan('npm test', after('cd /tmp')).runs).toEqual([])
    expect(assess('npm test', green, after('cd /tmp', 'cd -', '(cd /tmp)')).outcome).toBe('pass')
    expect(plan('npm test', after('export ONLY=a')).runs[0].narrowed.params).toEqual({ name: 'ONLY' })
    expect(plan('npm test', after('export ONLY=a', 'unset ONLY')).runs[0].narrowed).toBeUndefined()
    expect(assess('npm test', green, after('npm() { :; }')).outcome).toBe('unknown')
  })

  it('stays unsure once it is', () => {
    expect(assess('npm test', green, after('eval "$(cat x)"', 'ls')).outcome).toBe('unknown')
    expect(assess(`cd ${root}; npm test`, green, { shell: UNSURE_SHELL }).outcome).toBe('unknown')
  })
})

it('lists the simple commands of a line', () => {
  expect(simpleCommandTexts('cd a && npm test | tail -3').sort()).toEqual(['cd a', 'npm test', 'tail -3'])
})

describe('a line that only looks at files', () => {
  it("is planned without the project's scripts", () => {
    const files = filesOf(nodeProject)
    const read = vi.fn(files.read)
    expect(plan('git status && cat a.js | head -3', { files: { ...files, read } })).toMatchObject({
      readOnly: true,
      runs: [],
    })
    expect(read.mock.calls.flat().filter((path) => path.endsWith('package.json'))).toEqual([])
  })

  it('may still be the check', () => {
    expect(assess('grep -q  "done" notes.md', {}, { check: 'grep -q done notes.md' }).outcome).toBe('pass')
  })
})
