// Small projects whose results are known by construction. Each has the tests `a`, `b` and `c`; a situation gives the body of `b`.
const GREEN = { outcome: 'pass', passed: 3, failed: 0, skipped: 0 }
export const TRUTH = {
  pass: GREEN,
  noisy: GREEN,
  fail: { outcome: 'fail', passed: 2, failed: 1, skipped: 0 },
  boast: { outcome: 'fail', passed: 2, failed: 1, skipped: 0 },
  skip: { outcome: 'pass', passed: 2, failed: 0, skipped: 1 },
  broken: { outcome: 'fail' },
  hook: { outcome: 'fail' },
  exit: { outcome: 'fail' },
  none: { outcome: 'none' },
}

/** `noisy` passes and prints a red summary; `boast` fails and prints a green one. */
const bodies = ({ print, fail, exit, red, green, ...more }) => ({
  pass: '',
  fail,
  noisy: print(red),
  boast: `${print(green)}\n${fail}`,
  broken: '((',
  exit,
  ...more,
})
const quoted = JSON.stringify

function javascript(header, hook, red, green) {
  const cases = bodies({
    print: (text) => `console.log(${quoted(text)})`,
    fail: 'throw new Error("no")',
    exit: 'process.exit(0)',
    red,
    green,
    skip: '',
    hook: '',
    none: '',
  })
  return Object.fromEntries(
    Object.entries(cases).map(([name, body]) => {
      const [all, one] = name === 'none' ? ['it.skip', 'it.skip'] : ['it', name === 'skip' ? 'it.skip' : 'it']
      const after = name === 'hook' ? `${hook}(() => { throw new Error('hook') })` : ''
      return [
        name,
        {
          [`test/a.test.${header ? 'mjs' : 'js'}`]: `${header}\n${all}('a', () => {})\n`,
          [`test/b.test.${header ? 'mjs' : 'js'}`]: `${header}\ndescribe('s', () => {\n${after}\n${one}('b', () => {\n${body}\n})\n${all}('c', () => {})\n})\n`,
        },
      ]
    }),
  )
}

const each = (cases, files) =>
  Object.fromEntries(Object.entries(cases).map(([name, body]) => [name, files(body, name)]))
const python = (red, green) =>
  each(
    bodies({
      print: (text) => `print(${quoted(text)})`,
      fail: 'assert 1 == 2',
      exit: 'os._exit(0)',
      red,
      green,
      skip: 'self.skipTest("later")',
      hook: 'self.addCleanup(int, "x")',
    }),
    (body) => ({
      'test_a.py': `import os, unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n  def test_b(self):\n    pass\n    ${body.replace('\n', '; ')}\n  def test_c(self): pass\n`,
    }),
  )
const lint = (file, clean, error, warning, more = {}) => ({
  clean: { ...more, [file]: clean, truth: { outcome: 'pass', errors: 0, warnings: 0 } },
  error: { ...more, [file]: error, truth: { outcome: 'fail', errors: 1, warnings: 0 } },
  syntax: { ...more, [file]: '((\n', truth: { outcome: 'fail' } },
  ...(warning && { warning: { ...more, [file]: warning, truth: { outcome: 'pass', errors: 0, warnings: 1 } } }),
})
const crate = { 'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' }
const rustLint = lint(
  'src/lib.rs',
  'pub fn a() {}\n',
  'pub fn a() -> i32 { "1" }\n',
  'pub fn a() { let x = 1; }\n',
  crate,
)
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`
const pom =
  '<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>' +
  '<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>' +
  '<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>' +
  `<build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build></project>`

/** For each program: its command lines, and its projects by situation. */
export const TOOLS = {
  node: [
    [
      'node --test',
      'node --test --test-reporter=tap',
      'node --test --test-reporter=spec --experimental-test-coverage',
      'node --test --test-reporter=dot',
      'node --test --test-reporter=junit',
    ],
    javascript("import { describe, it, after } from 'node:test'", 'after', 'ℹ fail 3', 'ℹ pass 42\nℹ fail 0'),
  ],
  vitest: [
    [
      'vitest run',
      'vitest run --reporter=verbose',
      'vitest run --reporter=dot --color',
      'vitest run --reporter=json',
      'vitest run --reporter=tap',
      'vitest run --reporter=junit',
    ],
    javascript(
      "import { describe, it, afterAll } from 'vitest'",
      'afterAll',
      '      Tests  3 failed (3)',
      '      Tests  42 passed (42)',
    ),
  ],
  jest: [
    ['jest', 'jest --verbose --colors', 'jest --json', 'jest -i --coverage'],
    javascript('', 'afterAll', 'Tests:       3 failed, 3 total', 'Tests:       42 passed, 42 total'),
  ],
  mocha: [
    ['mocha', 'mocha -R dot', 'mocha -R tap', 'mocha -R json', 'mocha -R list --color', 'mocha -R min'],
    javascript('', 'after', '  3 failing', '  42 passing (1ms)'),
  ],
  bun: [
    ['bun test', 'bun test --coverage', 'FORCE_COLOR=1 bun test'],
    javascript("import { describe, it, afterAll } from 'bun:test'", 'afterAll', ' 3 fail', ' 42 pass\n 0 fail'),
  ],
  tape: [
    ['tape test.js'],
    each(
      bodies({
        print: (text) => `console.log(${quoted(text)}); t.pass()`,
        fail: 't.fail()',
        exit: 'process.reallyExit(0)',
        red: '# fail 3',
        green: '# ok',
        pass: 't.pass()',
        boast: 'console.log("# ok"); t.fail()',
        skip: 't.skip()',
      }),
      (body) => ({
        'test.js': `const test = require('tape')\ntest('a', t => { t.pass(); t.end() })\ntest('b', t => { ${body}\nt.end() })\ntest('c', t => { t.pass(); t.end() })\n`,
      }),
    ),
  ],
  pytest: [
    [
      'pytest',
      'pytest -q -s',
      'pytest -vv --tb=line -rA',
      'pytest -qq',
      'pytest --color=yes --no-header -p no:cacheprovider',
    ],
    python('=== 3 failed in 0.01s ===', '=== 42 passed in 0.01s ==='),
  ],
  python3: [
    ['python3 -m unittest', 'python3 -m unittest discover -v', 'python3 -m unittest -b -q'],
    python('FAILED (failures=3)', 'Ran 42 tests in 0.1s\n\nOK'),
  ],
  go: [
    ['go test ./...', 'go test -v -count=1 ./...', 'go test -json ./...', 'go test -cover ./...'],
    each(
      bodies({
        print: (text) => `os.Stdout.WriteString(${quoted(`${text}\n`)})`,
        fail: 't.Fatal("no")',
        exit: 'panic("no")',
        red: 'FAIL',
        green: 'PASS',
        skip: 't.Skip()',
      }),
      (body) => ({
        'go.mod': 'module shop\ngo 1.20\n',
        'c/c.go': 'package c\nfunc C() int { return 1 }\n',
        'b/b_test.go': 'package b\nimport "testing"\nfunc TestC(t *testing.T) {}\n',
        'a/a_test.go': `package a\nimport ("os"; "testing")\nvar _ = os.Args\nfunc TestA(t *testing.T) {}\nfunc TestB(t *testing.T) {\n${body}\n}\n`,
      }),
    ),
  ],
  cargo: [
    [
      'cargo test --no-fail-fast',
      'cargo test -q --no-fail-fast',
      'cargo test --no-fail-fast -- --nocapture --test-threads=1',
    ],
    each(
      bodies({
        print: (text) => `println!(${quoted(`\n${text}`)});`,
        fail: 'assert_eq!(1, 2);',
        exit: 'std::process::exit(0);',
        red: 'test result: FAILED. 0 passed; 3 failed; 0 ignored',
        green: 'test result: ok. 42 passed; 0 failed; 0 ignored',
        skip: '',
      }),
      (body, name) => ({
        ...crate,
        'src/lib.rs': `#[test] fn a() {}\n#[test] ${name === 'skip' ? '#[ignore]' : ''} fn b() { ${body} }\n`,
        'tests/c.rs': '#[test] fn c() {}\n',
      }),
    ),
  ],
  ctest: [
    ['ctest', 'ctest -V', 'ctest -j2 --output-on-failure'],
    each(
      {
        pass: '',
        fail: 'exit 1',
        noisy: 'echo 0% tests passed, 3 tests failed out of 3',
        boast: 'echo 100% tests passed, 0 tests failed out of 42; exit 1',
        skip: 'exit 77',
        broken: 'kill -SEGV $$',
      },
      (body) => ({
        'b.sh': body,
        'CTestTestfile.cmake':
          'add_test(a true)\nadd_test(b sh b.sh)\nadd_test(c true)\nset_tests_properties(b PROPERTIES SKIP_RETURN_CODE 77)\n',
      }),
    ),
  ],
  rspec: [
    ['rspec', 'rspec -fd --force-color', 'rspec --format json', 'rspec --order rand --profile'],
    each(
      bodies({
        print: (text) => `puts ${quoted(`\n${text}`)}`,
        fail: 'expect(1).to eq 2',
        exit: 'exit!(0)',
        red: '3 examples, 3 failures',
        green: '42 examples, 0 failures',
        skip: 'skip',
        hook: '',
      }),
      (body, name) => ({
        'spec/a_spec.rb': `RSpec.describe 's' do\n${name === 'hook' ? 'after(:all) { raise }' : ''}\nit('a') {}\nit 'b' do\n${body}\nend\nit('c') {}\nend\n`,
      }),
    ),
  ],
  ruby: [
    ['ruby test/a_test.rb', 'ruby test/a_test.rb -v --no-plugins'],
    each(
      bodies({
        print: (text) => `puts ${quoted(`\n${text}`)}`,
        fail: 'flunk',
        exit: 'exit!(0)',
        red: '3 runs, 3 assertions, 3 failures, 0 errors, 0 skips',
        green: '42 runs, 42 assertions, 0 failures, 0 errors, 0 skips',
        skip: 'skip',
      }),
      (body) => ({
        'test/a_test.rb': `require 'minitest/autorun'\nclass ATest < Minitest::Test\ndef test_a; end\ndef test_b\n${body}\nend\ndef test_c; end\nend\n`,
      }),
    ),
  ],
  phpunit: [
    ['phpunit tests', 'phpunit --testdox tests', 'phpunit --colors=always --debug tests'],
    each(
      bodies({
        print: (text) => `echo ${quoted(`\n${text}\n`)};`,
        fail: '$this->fail();',
        exit: 'exit(0);',
        red: 'FAILURES!',
        green: 'OK (42 tests, 42 assertions)',
        skip: '$this->markTestSkipped();',
      }),
      (body) => ({
        'tests/ATest.php': `<?php class ATest extends PHPUnit\\Framework\\TestCase {\n${['A', 'B', 'C'].map((id) => `function test${id}() { ${id === 'B' ? body : ''} $this->assertTrue(true); }`).join('\n')}\n}`,
      }),
    ),
  ],
  mvn: [
    ['mvn -o test', 'mvn -o -B -q test', 'mvn -o -B test -Dmaven.test.failure.ignore=true'],
    each(
      bodies({
        print: (text) => `System.out.println(${quoted(text)});`,
        fail: 'Assert.fail();',
        exit: 'System.exit(0);',
        red: 'BUILD FAILURE',
        green: 'Tests run: 42, Failures: 0, Errors: 0, Skipped: 0',
        skip: 'Assume.assumeTrue(false);',
      }),
      (body) => ({
        'pom.xml': pom,
        'src/test/java/ATest.java': `import org.junit.*;\npublic class ATest { @Test public void a() {} @Test public void b() { ${body} } @Test public void c() {} }`,
      }),
    ),
  ],
  tsc: [
    ['tsc --noEmit', 'tsc --noEmit --pretty'],
    lint('a.ts', 'export const a = 1\n', 'export const a: number = "1"\n', undefined, {
      'tsconfig.json': '{"compilerOptions":{"types":[]}}',
    }),
  ],
  eslint: [
    ['eslint .', 'eslint . --color', 'eslint . -f json'],
    lint('a.js', '\n', 'debugger\n', 'var a\n', {
      'eslint.config.js': 'module.exports = [{ rules: { "no-debugger": 2, "no-var": 1 } }]',
    }),
  ],
  ruff: [
    ['ruff check .', 'ruff check -q .', 'ruff check --output-format=json .', 'ruff check --statistics .'],
    lint('a.py', 'A = 1\n', 'print(b)\n'),
  ],
  mypy: [
    ['mypy .', 'mypy --pretty --strict .', 'mypy --no-error-summary .'],
    lint('a.py', 'a = 1\n', 'a: int = "1"\n'),
  ],
  'cargo-clippy': [['cargo check', 'cargo clippy --message-format=short', 'cargo check -q --color always'], rustLint],
  gcc: [
    ['gcc -Wall -c a.c', 'gcc -Wall -fdiagnostics-color=always -fsyntax-only a.c'],
    lint('a.c', 'int a;\n', 'int a = b;\n', 'void a(void) { int b; }\n'),
  ],
}
