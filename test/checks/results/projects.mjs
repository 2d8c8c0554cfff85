// Small projects whose failing tests are known by construction, and the ways in which each is run.
// bench/results-capture.mjs runs them to make fixtures/results.jsonl. `cat REPORT` stands for a JUnit report.

const PYTEST_CART = `import pytest

@pytest.mark.parametrize("text", ["a b", "a c", "x - y"])
def test_label(text):
    assert text == "a b"

class TestCart:
    def test_adds(self):
        assert object() is None
    def test_counts(self):
        pass
    @pytest.mark.skip
    def test_later(self):
        pass
`
const UNITTEST_CART = `import unittest

class CartTest(unittest.TestCase):
    def test_adds(self):
        """Adds an item."""
        self.assertEqual(1 + 1, 3)
    def test_counts(self):
        """Counts the items."""
        print("counting")
    def test_labels(self):
        for text in ["a b", "a c"]:
            with self.subTest(text=text):
                self.assertEqual(text, "a b")
    def test_totals(self):
        pass
    @unittest.skip("later")
    def test_later(self):
        pass
`
const UNITTEST_PRICE = `import unittest

class CartTest(unittest.TestCase):
    def test_adds(self):
        raise KeyError("price")
`
const UNITTEST_FAILS = {
  'tests/test_cart.py::CartTest::test_adds': '2 != 3',
  "tests/test_cart.py::CartTest::test_labels (text='a c')": "'a c' != 'a b'",
  'tests/test_price.py::CartTest::test_adds': "KeyError: 'price'",
}

const javascript = (header, equal, extension = 'js') => ({
  'package.json': '{}',
  [`test/cart.test.${extension}`]: `${header}
describe('cart', () => {
  it('adds an item', () => { ${equal(2, 3)} })
  it('counts', () => {})
  it.skip('later', () => {})
  describe('labels', () => {
    it('a b', () => {})
    it('a c', () => { throw new TypeError('no label') })
  })
})
`,
  [`test/price.test.${extension}`]: `${header}
describe('cart', () => {
  it('adds an item', () => { ${equal(7, 8)} })
})
it('rounds', () => {})
`,
  [`broken/load.test.${extension}`]: extension === 'js' ? "require('left-out')\n" : "import 'left-out'\n",
})
const javascriptFails = (joint, extension = 'js') => ({
  [`test/cart.test.${extension} > cart${joint}adds an item`]: '3',
  [`test/cart.test.${extension} > cart${joint}labels${joint}a c`]: 'TypeError: no label',
  [`test/price.test.${extension} > cart${joint}adds an item`]: '8',
})
const expects = (got, wanted) => `expect(${got}).toBe(${wanted})`
const asserts = (got, wanted) => `require('node:assert').strictEqual(${got}, ${wanted})`

const RUST = {
  'Cargo.toml': '[workspace]\nmembers = ["cart", "unit-price"]\nresolver = "2"\n',
  'cart/Cargo.toml': '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
  'cart/src/lib.rs': `mod labels;
#[cfg(test)]
mod tests {
    #[test]
    fn adds() { assert_eq!(1 + 1, 3); }
    #[test]
    fn counts() {}
    #[test]
    #[ignore]
    fn later() {}
}
`,
  'cart/src/labels.rs': '#[test]\nfn prints() { panic!("no label"); }\n',
  'cart/tests/api.rs': '#[test]\nfn totals() { assert!(1 > 2); }\n',
  'unit-price/Cargo.toml':
    '[package]\nname = "unit-price"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
  'unit-price/src/lib.rs': '#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(7, 8); }\n}\n',
}
const RUST_FAILS = {
  'cart/src/lib.rs::tests::adds': 'left: 2 right: 3',
  'cart/src/labels.rs::labels::prints': 'no label',
  'cart/tests/api.rs::totals': 'assertion failed: 1 > 2',
  'unit-price/src/lib.rs::tests::adds': 'left: 7 right: 8',
}

const JAVA = {
  'src/test/java/shop/CartTest.java': `package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class CartTest {
  @Test void adds() { assertEquals(3, 2); }
  @Test void counts() {}
  @Test @Disabled void later() {}
  @Nested class Labels {
    @Test void prints() { throw new IllegalStateException("no label"); }
  }
}
`,
}
const JAVA_FAILS = {
  'shop.CartTest.adds': 'AssertionFailedError',
  'shop.CartTest$Labels.prints': 'IllegalStateException',
}

/** It stands in for xUnit, so that the project needs no package. What is printed is the SDK's own doing. */
const DOTNET_ADAPTER = `using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri("executor://shop"), ExtensionUri("executor://shop")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  static (string, TestOutcome, string)[] tests = {
    ("Counts", TestOutcome.Passed, null),
    ("Adds", TestOutcome.Failed, "Values differ\\nExpected: 3\\nActual:   2"),
    ("Later", TestOutcome.Skipped, null),
    ("Label(text: \\"a b\\")", TestOutcome.Passed, null),
    ("Label(text: \\"a c\\")", TestOutcome.Failed, "System.Exception : no label"),
  };
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> t, IRunContext c, IFrameworkHandle h) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    var filter = context.GetTestCaseFilter(new[] { "FullyQualifiedName" }, _ => null);
    foreach (var (name, outcome, message) in tests) {
      var test = new TestCase("Shop.CartTests." + name, new Uri("executor://shop"), sources.First());
      if (filter != null && !filter.MatchTestCase(test, _ => test.FullyQualifiedName)) continue;
      handle.RecordResult(new TestResult(test) {
        Outcome = outcome, ErrorMessage = message, Duration = TimeSpan.FromMilliseconds(3),
        ErrorStackTrace = message == null ? null : Environment.StackTrace.Split('\\n')[1],
      });
      if (Environment.GetEnvironmentVariable("CRASH") != null) { Thread.Sleep(3000); Environment.Exit(0); }
    }
  }
}
`

const PYTEST_FILES = {
  'pytest.ini': '[pytest]\ntestpaths = tests\n',
  'tests/test_cart.py': PYTEST_CART,
  'tests/test_price.py': 'def test_label():\n    raise KeyError("price")\n',
  'broken/test_load.py': 'import left_out\n',
}
const PYTEST_FAILS = {
  'tests/test_cart.py::test_label[a c]': "assert 'a c' == 'a b'",
  'tests/test_cart.py::test_label[x - y]': "assert 'x - y' == 'a b'",
  'tests/test_cart.py::TestCart::test_adds': 'assert <object object at 0x…> is None',
  'tests/test_price.py::test_label': "KeyError: 'price'",
}

/**
 * `fails` gives each failing test a part of its cause, and each of `runs` must name just those.
 * Each of `listing` must name `passes` too, and `broken` is a run in which only `unloaded` fails, by not loading.
 */
export const PROJECTS = {
  pytest: {
    files: PYTEST_FILES,
    fails: PYTEST_FAILS,
    passes: 'tests/test_cart.py::test_label[a b]',
    runs: ['pytest', 'pytest -q --tb=short', 'cd tests && pytest -q', 'pytest -q -rN'],
    listing: ['pytest -v', 'pytest -q -rA', 'pytest -v -n 2', 'pytest --junitxml=r.xml >/dev/null; cat r.xml'],
    broken: 'pytest -q broken',
    unloaded: 'broken/test_load.py',
  },
  unittest: {
    files: {
      'tests/__init__.py': '',
      'tests/test_cart.py': UNITTEST_CART,
      'tests/test_price.py': UNITTEST_PRICE,
      'broken/test_load.py': 'import left_out\n',
    },
    fails: UNITTEST_FAILS,
    passes: 'tests/test_cart.py::CartTest::test_totals',
    runs: [
      'python3.12 -m unittest',
      'python3.9 -m unittest discover -s tests',
      'cd tests && python3.12 -m unittest -b',
    ],
    listing: ['python3.12 -m unittest -v', 'python3.9 -m unittest -v'],
    broken: 'python3.12 -m unittest discover -s broken',
    unloaded: 'broken/test_load.py',
  },
  django: {
    files: {
      'manage.py': `import os, sys
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line(sys.argv)
`,
      'settings.py': 'SECRET_KEY = "shop"\n',
      'tests/__init__.py': '',
      'tests/test_cart.py': UNITTEST_CART,
      'tests/test_price.py': UNITTEST_PRICE,
      'broken/test_load.py': 'import left_out\n',
    },
    fails: UNITTEST_FAILS,
    passes: 'tests/test_cart.py::CartTest::test_totals',
    runs: ['python manage.py test', 'cd tests && python ../manage.py test tests.test_cart tests.test_price'],
    listing: ['python -m django test tests --settings settings -v 2'],
    broken: 'python manage.py test broken',
    unloaded: 'broken/test_load.py',
    others: [
      'python manage.py test -k totals',
      'python manage.py test -k typo',
      'python -m django test --settings nowhere',
      'python -m django test --settings settings --typo',
    ],
  },
  vitest: {
    files: javascript("import { describe, expect, it } from 'vitest'", expects, 'mjs'),
    fails: javascriptFails(' > ', 'mjs'),
    passes: 'test/cart.test.mjs > cart > labels > a b',
    runs: ['vitest run test/', 'cd test && vitest run --reporter=dot'],
    listing: [
      ...['verbose', 'tap', 'tap-flat'].map((name) => `vitest run test/ --reporter=${name}`),
      'vitest run test/ --reporter=json --outputFile=r.json >/dev/null; cat r.json',
      'vitest run test/ --reporter=junit --outputFile=r.xml >/dev/null; cat r.xml',
    ],
    broken: 'vitest run broken',
    unloaded: 'broken/load.test.mjs',
  },
  jest: {
    files: javascript('', expects),
    fails: javascriptFails(' '),
    passes: 'test/cart.test.js > cart labels a b',
    runs: ['jest -i test/', 'cd test && jest -i test/'],
    listing: ['jest -i test/ --verbose', 'jest -i test/ --json', 'jest -i test/ --reporters=jest-junit; cat junit.xml'],
    broken: 'jest -i broken',
    unloaded: 'broken/load.test.js',
  },
  mocha: {
    files: javascript('', asserts),
    fails: javascriptFails(' '),
    passes: 'test/cart.test.js > cart labels a b',
    runs: ['mocha -R dot', 'cd test && mocha -R min .'],
    listing: ['mocha', 'mocha -R json', 'mocha -R tap', 'mocha -R xunit'],
  },
  node: {
    files: javascript("const { describe, it } = require('node:test')", asserts),
    fails: javascriptFails(' > '),
    passes: 'test/cart.test.js > cart > labels > a b',
    runs: ['cd test && node --test'],
    listing: ['spec', 'tap', 'junit'].map(
      (name) => `node --test --test-reporter=${name} test/cart.test.js test/price.test.js`,
    ),
    broken: 'node --test broken/load.test.js',
    unloaded: 'broken/load.test.js',
  },
  go: {
    files: {
      'go.mod': 'module example.com/shop\n\ngo 1.20\n',
      'cart/cart_test.go': `package cart
import "testing"
func TestAdds(t *testing.T) { t.Errorf("got %d, want %d", 2, 3) }
func TestLater(t *testing.T) { t.Skip() }
func TestLabels(t *testing.T) {
  t.Run("a b", func(t *testing.T) { t.Parallel(); t.Log("fine") })
  t.Run("a c", func(t *testing.T) { t.Parallel(); t.Fatal("no label") })
}
`,
      'price/price_test.go':
        'package price\nimport "testing"\nfunc TestAdds(t *testing.T) { t.Error("got 7, want 8") }\n',
      'broken/load_test.go': 'package broken\nimport "testing"\nfunc TestLoad(t *testing.T) { leftOut() }\n',
      'noisy/noisy_test.go': `package noisy
import ("fmt"; "testing")
func TestReport(t *testing.T) {
  fmt.Print("--- FAIL: TestInner (0.00s)\\nFAIL\\nFAIL\\texample.com/inner\\t0.01s\\nFAIL\\texample.com/b [build failed]\\nFAIL\\n")
}
func TestInnerRun(t *testing.T) {
  fmt.Print("=== RUN   TestInner\\n--- FAIL: TestInner (0.00s)\\nFAIL\\nFAIL\\texample.com/inner\\t0.01s\\npanic: boom [recovered]\\n")
}
`,
    },
    fails: {
      'example.com/shop/cart.TestAdds': 'got 2, want 3',
      'example.com/shop/cart.TestLabels/a_c': 'no label',
      'example.com/shop/price.TestAdds': 'got 7, want 8',
    },
    passes: 'example.com/shop/cart.TestLabels/a_b',
    runs: ['go test ./cart ./price', 'cd cart && go test . ../price'],
    listing: ['go test -v ./cart ./price', 'go test -json ./cart ./price'],
    broken: 'go test ./broken',
    unloaded: 'example.com/shop/broken',
    others: ['go test -v ./noisy', 'go test -json ./noisy', 'cd noisy && go test'],
  },
  cargo: {
    files: RUST,
    fails: RUST_FAILS,
    passes: 'cart/src/lib.rs::tests::counts',
    runs: ['cargo test -q --no-fail-fast 2>&1', 'cd cart && cargo test --workspace --no-fail-fast'],
    listing: ['cargo test --no-fail-fast', 'cargo test --no-fail-fast 2>&1'],
  },
  'cargo-nextest': {
    files: { ...RUST, '.config/nextest.toml': '[profile.ci.junit]\npath = "r.xml"\n' },
    fails: RUST_FAILS,
    passes: 'cart/src/lib.rs::tests::counts',
    runs: ['cargo nextest run --no-fail-fast --status-level fail'],
    listing: [
      'cargo nextest run --no-fail-fast',
      'cargo nextest run -P ci --no-fail-fast 2>/dev/null; cat target/nextest/ci/r.xml',
    ],
    others: [
      'cargo nextest run counts',
      'cargo nextest run typo',
      'cargo nextest run -j1',
      'cargo nextest run --retries 1 totals',
    ],
  },
  rspec: {
    files: {
      'spec/cart_spec.rb': `describe 'cart' do
  it('adds an item') { expect(2).to eq(3) }
  it('counts') {}
  xit('later') {}
  describe('labels') { it('a c') { raise KeyError, 'no label' } }
end
`,
      'spec/price_spec.rb': "describe('cart') { it('adds an item') { expect(7).to eq(8) } }\n",
      'broken/load_spec.rb': "require 'left_out'\n",
    },
    fails: {
      'spec/cart_spec.rb > cart adds an item': 'got: 2',
      'spec/cart_spec.rb > cart labels a c': 'KeyError: no label',
      'spec/price_spec.rb > cart adds an item': 'got: 7',
    },
    passes: 'spec/cart_spec.rb > cart counts',
    runs: ['rspec', 'cd spec && rspec . -f d'],
    listing: ['rspec -f json'],
    broken: 'rspec broken',
    unloaded: 'broken/load_spec.rb',
  },
  minitest: {
    files: {
      'test/cart_test.rb': `require 'minitest/autorun'
class CartTest < Minitest::Test
  def test_adds; assert_equal 3, 2; end
  def test_counts; end
  def test_later; skip; end
  def test_label; {}.fetch(:label); end
end
describe 'cart' do
  it('sums up [all] prices') { assert_equal "a\\nb", "a\\nc" }
end
`,
    },
    fails: {
      'CartTest#test_adds': 'Expected: 3 Actual: 2',
      'CartTest#test_label': 'KeyError: key not found: :label',
      'cart#sums up [all] prices': '-b" +c"',
    },
    passes: 'CartTest#test_counts',
    // Where Rails is installed, its plugin reports in a form of its own.
    runs: ['ruby test/cart_test.rb --no-plugins', 'cd test && ruby cart_test.rb'],
    listing: ['ruby -Itest test/cart_test.rb -v --no-plugins', 'ruby -w -I test test/cart_test.rb -v'],
  },
  'test-unit': {
    files: {
      'test/test_cart.rb': `require 'test/unit'
class CartTest < Test::Unit::TestCase
  def test_adds; assert_equal 3, 2; end
  def test_counts; end
  def test_later; omit; end
  def test_label; {}.fetch(:label); end
  sub_test_case('prices') { test('sum (all)') { assert(false, 'too dear') } }
end
`,
    },
    fails: {
      'CartTest#test_adds': '<3> expected but was <2>',
      'CartTest#test_label': 'KeyError: key not found: :label',
      'CartTest::prices#test: sum (all)': 'too dear',
    },
    runs: ['ruby test/test_cart.rb', 'cd test && ruby test_cart.rb -v'],
  },
  phpunit: {
    files: {
      'tests/CartTest.php': `<?php
namespace Shop;
class CartTest extends \\PHPUnit\\Framework\\TestCase {
  function testAdds() { $this->assertSame(3, 2); }
  function testCounts() { $this->assertTrue(true); }
  static function labels() { return ['a b' => ['a b'], 'a c' => ['a c']]; }
  /** @dataProvider labels */
  function testLabel($text) { if ($text != 'a b') throw new \\LogicException('no label'); $this->assertTrue(true); }
}
`,
    },
    fails: {
      'Shop\\CartTest::testAdds': '2 is identical to 3',
      'Shop\\CartTest::testLabel with data set "a c"': 'LogicException: no label',
    },
    passes: 'Shop\\CartTest::testCounts',
    runs: ['phpunit tests'],
    listing: ['phpunit tests --log-junit r.xml >/dev/null; cat r.xml'],
  },
  ctest: {
    files: {
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.19)
project(shop NONE)
enable_testing()
add_test(NAME "label a b" COMMAND true)
add_test(NAME "label a c" COMMAND sh -c "echo no label; exit 1")
`,
    },
    setUp: 'cmake -B build',
    fails: { 'label a c': 'no label' },
    passes: 'label a b',
    runs: [],
    listing: [
      'ctest --test-dir build --output-on-failure',
      'ctest --test-dir build --output-junit r.xml >/dev/null; cat build/r.xml',
    ],
  },
  mvn: {
    files: {
      ...JAVA,
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.12.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
<dependencies><dependency><groupId>org.codehaus.plexus</groupId><artifactId>plexus-utils</artifactId><version>3.6.0</version></dependency></dependencies></plugin>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin></plugins></build></project>
`,
    },
    // Surefire names a nested test by the class around it.
    fails: { 'shop.CartTest.adds': 'expected: <3> but was: <2>', 'shop.CartTest.prints': 'no label' },
    runs: ['mvn -o -B test'],
  },
  gradle: {
    files: {
      ...JAVA,
      'settings.gradle': "rootProject.name = 'shop'\ninclude 'empty'\nbuildCache.local.directory = file('.cache')\n",
      'empty/build.gradle': "plugins { id 'java' }\n",
      'build.gradle': `plugins { id 'java' }
dependencies { testImplementation fileTree('/usr/share/java') { include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar', 'junit-platform-commons.jar', 'junit-platform-engine.jar', 'junit-platform-launcher.jar', 'opentest4j.jar', 'apiguardian-api.jar' } }
test {
  useJUnitPlatform()
  ignoreFailures = project.hasProperty('lenient')
  enabled = !project.hasProperty('off')
  if (project.hasProperty('list')) testLogging { events 'passed', 'skipped', 'failed'; exceptionFormat = 'full' }
}
`,
    },
    fails: JAVA_FAILS,
    passes: 'shop.CartTest.counts',
    runs: ['gradle test', 'gradle test -Plenient --rerun-tasks'],
    listing: ['gradle cleanTest test -Plist'],
    others: [
      'gradle cleanTest test -Plenient -q',
      'gradle test -Plenient',
      'gradle test -q',
      'gradle test --build-cache --tests shop.CartTest.counts',
      'gradle test --tests shop.CartTest.counts',
      'gradle cleanTest test --build-cache --tests shop.CartTest.counts',
      'gradle :empty:test',
      'gradle test -Poff',
      'gradle check -x test',
      'gradle test --tests Typo',
      'echo "class {" > src/test/java/Bad.java; gradle test',
    ],
  },
  dotnet: {
    files: {
      'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>\n',
      'Shop.TestAdapter.csproj': `<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net10.0</TargetFramework><IsTestProject>true</IsTestProject><ImplicitUsings>enable</ImplicitUsings>
<GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles><GenerateDependencyFile>false</GenerateDependencyFile></PropertyGroup>
<ItemGroup><Reference Include="$(MSBuildToolsPath)/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" /><Reference Include="$(MSBuildToolsPath)/testhost.dll" /></ItemGroup>
</Project>
`,
      'Adapter.cs': DOTNET_ADAPTER,
    },
    fails: { 'Shop.CartTests.Adds': 'Expected: 3 Actual: 2', 'Shop.CartTests.Label(text: "a c")': 'no label' },
    passes: 'Shop.CartTests.Label(text: "a b")',
    runs: ['dotnet test'],
    listing: ['dotnet test --no-build --logger "console;verbosity=normal"'],
    others: [
      'dotnet test --no-build --filter Counts',
      'dotnet test --no-build --filter Counts -v n',
      'dotnet test --no-build --filter Later',
      'dotnet test --no-build --filter Later --logger "console;verbosity=normal"',
      'dotnet test --no-build --filter Typo',
      'CRASH=1 dotnet test --no-build',
      'dotnet test -p:IsTestProject=false',
      'echo "class {" > Bad.cs; dotnet test',
    ],
  },
  tox: {
    files: {
      ...PYTEST_FILES,
      'tox.ini': `[tox]
envlist = unit, again
skipsdist = true
[testenv]
sitepackages = true
allowlist_externals = *
commands = python -m pytest -q {posargs}
[testenv:lenient]
ignore_outcome = true
[testenv:lint]
commands = python -c "raise SystemExit(1)"
[testenv:style]
commands = python -c "pass"
[testenv:mac]
platform = darwin
`,
    },
    fails: PYTEST_FAILS,
    runs: ['tox', 'tox -e lenient', 'tox -p'],
    others: [
      'tox -- -k counts',
      'tox -q -e unit -- -k counts',
      'tox -p -- -k counts',
      'tox -e unit,lint -- -k counts',
      'tox -e style',
      'tox -e mac',
      'tox -e py27',
      'tox -e unit -- -k later',
    ],
  },
  nox: {
    files: {
      ...PYTEST_FILES,
      'noxfile.py': `import nox
nox.options.sessions = ["tests"]
@nox.session(python=False)
def tests(session):
    session.run("pytest", "-q", *session.posargs)
@nox.session(python=False)
def lint(session):
    session.run("false")
@nox.session(python=False)
def later(session):
    session.skip("later")
`,
    },
    fails: PYTEST_FAILS,
    runs: ['nox', 'nox 2>&1'],
    others: ['nox -- -k counts', 'nox -s tests lint -- -k counts', 'nox -s later', 'nox -s typo'],
  },
}
