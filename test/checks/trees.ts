// Small projects, each as the text of its files.
import { manifest } from './project.ts'

const empty = (paths) => Object.fromEntries(paths.split(' ').map((path) => [path, '']))
const member = (name) => JSON.stringify({ name, scripts: { test: 'node --test' } })

export const python = empty('tests/test_a.py tests/unit/test_b.py')
export const django = {
  'tests/runtests.py': 'from django.test.utils import get_runner',
  ...empty('tests/forms/__init__.py tests/forms/tests.py tests/forms/test_more.py tests/queries/tests.py'),
}
export const sympy = {
  'bin/test': 'sympy.test(*args)',
  'bin/doctest': 'sympy.doctest(*args)',
  ...empty('sympy/core/tests/test_basic.py sympy/sets/tests/test_sets.py'),
}
export const vitest = { ...manifest({ test: 'vitest run' }), ...empty('src/cart.test.ts src/tax.test.ts') }
export const monorepo = {
  ...manifest({}, { workspaces: ['packages/*'] }),
  'packages/a/package.json': member('@shop/a'),
  'packages/b/package.json': member('@shop/b'),
  ...empty('packages/a/a.test.js packages/b/b.test.js'),
}
export const go = {
  'go.mod': 'module example.com/shop\n',
  'tools/go.mod': 'module example.com/tools\n',
  'a/slow_test.go': '//go:build slow\n\npackage a\n',
  ...empty('a/a_test.go a/b/b_test.go tools/t_test.go'),
}
export const cargo = {
  'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n',
  'crates/cart/Cargo.toml': '[package]\nname = "cart"\n',
  'crates/tax/Cargo.toml': '[package]\nname = "tax"\n',
  ...empty('crates/cart/src/lib.rs crates/cart/tests/test_api.rs crates/tax/src/lib.rs'),
}
const jvmTests = empty('a/src/test/java/shop/CartTest.java b/src/test/java/shop/TaxTest.java')
export const maven = {
  'pom.xml': '<artifactId>shop</artifactId>',
  'a/pom.xml': '<parent><artifactId>shop</artifactId></parent><artifactId>cart</artifactId>',
  'b/pom.xml': '<artifactId>tax</artifactId>',
  ...jvmTests,
}
export const gradle = { ...empty('settings.gradle a/build.gradle b/build.gradle'), ...jvmTests }
