import { expect, test } from 'vitest'
import { languageOf, roleOf, rolesAmong } from '../../src/integrity/role-of.ts'

const cases = (table) =>
  Object.entries<string>(table).flatMap(([answer, paths]) =>
    paths
      .trim()
      .split(/\s+/)
      .map((path) => [path, answer]),
  )

const ROLES = {
  test: `tests/app/tests.py tests/fixtures/tests.py sympy/core/tests/test_basic.py shop/tests.py testing/test_mark.py
    tests/checkers/unittest_base.py src/a.test.ts src/__tests__/a.js test/app.render.js packages/a/test/b.js test.js
    pkg/a_test.go tests/cli.rs tests/lib.rs crates/a/tests/it/search.rs src/parser/tests.rs src/test/java/a/BTest.java
    spec/models/user_spec.rb test/spec_etag.rb tests/Unit/ATest.php A.Tests/BTests.cs tests/parse_array.c`,
  'test-support': `tests/app/models.py tests/app/__init__.py tests/conftest.py pkg/conftest.py tests/data/notes.md
    test/helpers/server.js test/utils.js test/fixtures/a/package.json test/fixtures/a.test.js pkg/testdata/a_test.go
    _test/extra.txt extension/_test/table.txt testcases/login.yml
    src/__snapshots__/a.test.ts.snap tests/common/mod.rs tests/util.rs src/test/resources/a.xml spec/spec_helper.rb
    tests/roots/docs/index.rst`,
  settings: `package.json packages/a/package.json pnpm-lock.yaml requirements.txt docs/requirements.txt setup.py
    tests/requirements/py3.txt CMakeLists.txt docs/CMakeLists.txt conftest.py tests/runtests.py bin/test Makefile
    vitest.config.ts .github/workflows/ci.yml go.sum Cargo.lock build.gradle.kts`,
  prose: `README.md readme.md README README.zh-CN.md packages/a/README.md CHANGELOG.md CHANGES History.md LICENSE-MIT
    AUTHORS docs/releases/4.0.txt doc/whats-new.rst .changeset/brave-owls.md changelog/123.bugfix.rst tests/README.rst
    packages/prompts/README.md`,
  source: `django/test/client.py django/test/testcases.py django/core/management/commands/test.py src/_pytest/unittest.py
    sympy/testing/runtests.py docs/conf.py prompts/review.md src/prompts/security.md src/docs/help.md AGENTS.md
    src/history.ts bin/changes src/main/java/a/ABTest.java app/fixtures/users.json src/latest.js templates/README.md`,
}

test.each(cases(ROLES))('%s is %s', (path, role) => {
  expect(roleOf(path)).toBe(role)
})

test('an unmarked file is a helper where its neighbours are marked as tests', () => {
  expect(rolesAmong(['test/a.test.ts', 'test/server.ts'])('test/server.ts')).toBe('test-support')
  expect(rolesAmong(['test/app.js', 'test/server.js', 'src/a.test.js'])('test/server.js')).toBe('test')
})

test.each(
  cases({ javascript: 'a.tsx package.json', python: 'a/b.pyx tox.ini', jvm: 'A.kt build.gradle.kts', c: 'a.hpp' }),
)('%s belongs to %s', (path, language) => {
  expect(languageOf(path)).toBe(language)
})

test.each(['a.html', 'Makefile', 'go', 'data.json'])('%s belongs to no language', (path) => {
  expect(languageOf(path)).toBeUndefined()
})
