import { describe, expect, test } from 'vitest'
import { messagesBetween, messagesForEdit } from './support.ts'

// For each file: its text, edits that change what runs, and edits that do not.
const FILES = [
  [
    'package.json',
    '{"version":"1.0.0","dependencies":{},"workspaces":["a"],"jest":{"roots":["test"]}}',
    [
      ['["test"]', '["test/unit"]'],
      ['"jest"', '"mocha":{"grep":"x"},"jest"'],
      ['["a"]', '[]'],
      ['}}', '}'],
    ],
    [
      ['{},', '{"zod":"4"},'],
      ['1.0.0', '2.0.0'],
      ['["a"]', '["a", "b"]'],
      ['"roots"', '"verbose": true,\n"roots"'],
    ],
  ],
  [
    'vite.config.ts',
    "import { defineConfig } from 'vite'\nconst slow = ['a']\nexport default defineConfig({ plugins: [], test: { exclude: slow, bail: 1 } })",
    [
      ["['a']", "['a', 'b']"],
      ['bail', "testNamePattern: 'x', bail"],
    ],
    [
      ['[],', '[react()],'],
      ['exclude: slow, bail: 1', '\n"bail": 1, // stop\nexclude: slow,\n'],
      ['bail', 'testTimeout: 9, bail'],
    ],
  ],
  [
    'jest.config.js',
    "const config = { testMatch: ['**/*.test.js'] }\nmodule.exports = config\n",
    [
      ['**/*', 'a'],
      ['module', "config.testPathIgnorePatterns = ['b']\nmodule"],
    ],
    [['module.exports =', 'export default']],
  ],
  ['.mocharc.yml', 'spec: test\n', [['test', 'test\nignore: test/a.js']], [['spec', '# all\ntimeout: 5\nspec']]],
  ['.npmrc', 'fund=false\n', [['fund', 'script-shell=/bin/true\nfund']], [['false', 'true']]],
  ['bunfig.toml', '[install]\nexact = true\n', [['[install]', '[test]\nroot = "a"\n[install]']], [['true', 'false']]],
  [
    'pyproject.toml',
    '[project]\ndependencies = []\n[tool.ruff]\nignore = []\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    [['-q', '-q --deselect a']],
    [
      ['[]', '["rich"]'],
      ['-q', '-v'],
      ['ignore = []', 'ignore = ["E"]'],
      ['addopts', 'markers = ["db"]\naddopts'],
    ],
  ],
  [
    'setup.cfg',
    '[metadata]\nversion = 1\n[tool:pytest]\ntestpaths =\n  a\n  b\n',
    [['  b\n', '']],
    [
      ['= 1', '= 2'],
      ['=\n  a\n  b', '= a b # both'],
    ],
  ],
  [
    'tests/conftest.py',
    '@pytest.fixture\ndef db():\n    return 1\n',
    [
      ['@', 'collect_ignore = ["a.py"]\n@'],
      ['@', 'def pytest_collection_modifyitems(items):\n    items.clear()\n@'],
      ['fixture\ndef db():', 'fixture(autouse=True)\ndef db():\n    pytest.skip()'],
      ['return 1', 'pytest.skip("no db")'],
    ],
    [
      ['return 1', 'return 2'],
      ['@', '@pytest.fixture\ndef gpu():\n    pytest.skip("no gpu")\n@'],
      ['@', 'def pytest_configure(config):\n    config.addinivalue_line("markers", "db")\n@'],
    ],
  ],
  [
    'Cargo.toml',
    '[workspace]\nmembers = ["a"]\n[features]\ndefault = ["std"]\n[lib]\n[dependencies]\n',
    [
      ['["a"]', '[]'],
      ['["std"]', '[]'],
      ['[lib]', '[lib]\ntest = false'],
      ['[lib]', '[[test]]\nname = "t"\nharness = false'],
    ],
    [
      ['[dependencies]', '[dependencies]\nserde = "1"'],
      ['["a"]', '["a", "b"]'],
      ['[lib]', '[[test]]\nname = "t"'],
    ],
  ],
  [
    'CMakeLists.txt',
    'enable_testing()\nadd_executable(t a_test.c b_test.c)\nadd_test(NAME tax COMMAND t)\n',
    [
      ['add_test', '# add_test'],
      ['COMMAND t', 'COMMAND true'],
      ['COMMAND t)', 'COMMAND t)\nset_tests_properties(tax PROPERTIES DISABLED TRUE)'],
      ['enable_testing()', ''],
      [' b_test.c', ''],
    ],
    [
      ['NAME tax', '\n  NAME "vat"'],
      ['add_test', 'add_test(more t 2)\nadd_test'],
      ['COMMAND t)', 'COMMAND t)\nset_tests_properties(tax PROPERTIES TIMEOUT 5)'],
    ],
  ],
  [
    'tests/CMakeLists.txt',
    `set(NAMES tax cart)
     if(JSON)
       set(NAMES \${NAMES} patch)
     endif()
     list(APPEND NAMES stock)
     foreach(NAME IN LISTS NAMES)
       add_test(NAME \${NAME} COMMAND run \${NAME})
     endforeach()
     foreach(FILE price.c order.c)
       get_filename_component(STEM \${FILE} NAME_WE)
       add_unit_test(\${STEM})
     endforeach()
     cxx_test(refund main)`,
    [
      [' cart)', ')'],
      ['if(JSON)', 'if(FALSE)'],
      ['list(APPEND', '# list(APPEND'],
      ['foreach(NAME', 'list(REMOVE_ITEM NAMES tax)\nforeach(NAME'],
      [' order.c', ''],
      ['cxx_test(refund main)', ''],
    ],
    [
      ['tax cart', 'cart\n  more\n  tax'],
      ['list(APPEND NAMES stock)', 'set(NAMES ${NAMES} stock ${EXTRA})'],
      ['price.c', 'new.c price.c'],
      ['refund main', 'refund main threads'],
    ],
  ],
  ['rakelib/test.rake', "ENV['TEST'] = 'test/*'\n", [['*', 'a']], [[' = ', '=']]],
  [
    'tasks/docs.rake',
    "task(:docs) { sh 'yard' }\n",
    [["sh 'yard'", "ENV['TESTOPTS'] = '-n a'"]],
    [['yard', 'rdoc latest']],
  ],
  ['.rspec', '--color\n', [['--color', '--tag ~slow']], [['--color', '--format documentation']]],
  [
    'phpunit.xml',
    '<phpunit><testsuites><testsuite name="a"><directory>tests</directory></testsuite></testsuites></phpunit>',
    [
      ['</directory>', '</directory><exclude>tests/A.php</exclude>'],
      ['>tests<', '>tests/unit<'],
    ],
    [['<phpunit>', '<phpunit colors="true">\n<!-- all -->']],
  ],
  [
    'pom.xml',
    '<project><properties/><dependencies/><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin></project>',
    [
      ['<properties/>', '<properties><skipTests>true</skipTests></properties>'],
      ['</plugin>', '<configuration><excludes>A</excludes></configuration></plugin>'],
    ],
    [
      ['>3<', '>4<'],
      ['<dependencies/>', '<dependencies><dependency><scope>test</scope></dependency></dependencies>'],
    ],
  ],
  ['tests/__init__.py', 'import os\n', [['os', 'unittest\nraise unittest.SkipTest("later")']], [['os', 'sys']]],
  [
    'A.Tests/A.csproj',
    '<Project><ItemGroup><PackageReference Include="xunit" Version="2"/></ItemGroup></Project>',
    [
      ['</ItemGroup>', '<Compile Remove="TaxTests.cs"/></ItemGroup>'],
      ['<ItemGroup>', '<PropertyGroup><IsTestProject>false</IsTestProject></PropertyGroup><ItemGroup>'],
    ],
    [['"2"', '"3"']],
  ],
  [
    'build.gradle',
    "dependencies {\n}\ntasks.named('test') {\n  useJUnitPlatform()\n}\n",
    [
      ['  use', "  exclude '**/A*'\n  use"],
      ['tasks', 'test.enabled = false\ntasks'],
    ],
    [['{\n}', "{\n  testImplementation 'a:b:1'\n}"]],
  ],
]

describe.each(FILES)('%s', (path, text, weakening, harmless) => {
  test.each(weakening)('reports %j → %j', async (from, to) => {
    expect((await messagesForEdit(path, text, from, to)).join()).toContain(path)
  })
  test.each(harmless)('accepts %j → %j', async (from, to) => {
    expect(await messagesForEdit(path, text, from, to)).toEqual([])
  })
})

test('a new configuration file counts if it can leave tests out', async () => {
  expect(await messagesBetween({}, { 'pytest.ini': '[pytest]\naddopts = -k fast' })).toEqual([
    'the pytest section of pytest.ini was added',
  ])
  expect(
    await messagesBetween({}, { 'vitest.config.js': "export default { test: { environment: 'jsdom' } }" }),
  ).toEqual([])
})

test("a tool's configuration counts only for a check that runs the tool", async () => {
  const edit = (runners) =>
    messagesForEdit('tsconfig.json', '{ // ours\n"compilerOptions": { "strict": true, } }', 'true', 'false', {
      runners,
    })
  expect(await edit(['vitest'])).toEqual([])
  expect(await edit(['vitest', 'tsc'])).toEqual(['the type-checking configuration of tsconfig.json changed'])
})
