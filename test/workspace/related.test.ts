import { describe, expect, test } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { findRelatedTests } from '../../src/workspace/related/index.ts'
import { inertProse } from '../../src/workspace/related/prose.ts'
import { repository, scratch } from './scratch.ts'

const pyTest = (imports = '') => `${imports}\ndef test_it(): pass\n`
const others = (path, text) => Object.fromEntries(Array.from({ length: 60 }, (_, n) => [path(n), text]))

function related(files, paths, folder = scratch(files)) {
  const changed = paths.map((path) => ({ path, status: path in files ? 'modified' : 'deleted' }))
  return findRelatedTests({ root: folder.root, programs: childPrograms, files: Object.keys(files), changed })
}
const nearest = async (files, path, folder?) => (await related(files, [path], folder)).nearest.get(path)

const SHOP = {
  'pyproject.toml': '',
  'shop/__init__.py': 'from .money import Money\nVERSION = 1\n',
  'shop/money.py': 'class Money: pass\n',
  'shop/db/__init__.py': '',
  'shop/db/query.py': 'from .cache import remember\n',
  'shop/db/cache.py': 'def remember(): pass\n',
  'shop/search/query.py': '',
  'shop/mail/sender.py': '',
  'shop/mail/templates/receipt.html': '',
  'tests/conftest.py': '',
  'tests/db/test_query.py': pyTest('from shop.db import query'),
  'tests/search/test_query.py': pyTest('from shop.search.query import find'),
  'tests/prices/tests.py': pyTest('from shop import (\n    Money,  # of any currency\n)'),
  'tests/prices/models.py': '',
  'tests/taxes/tests.py': pyTest('import shop\nshop.Money()'),
  'tests/orders/tests.py': pyTest('render("receipt.html", load("big-order"))'),
  'tests/data/big-order/lines.json': '',
  'tests/test_settings.py': 'DEBUG = True\n',
  ...others((n) => `tests/other${n}/tests.py`, pyTest('import shop\nfrom shop import VERSION')),
}

describe('the nearest tests', () => {
  test('of a file that only its folder makes a test are itself, so that a check which passes over it must run whole', async () => {
    const cases = others((n) => `test/cases/case${n}.ts`, 'export const data = 1\n')
    const found = await related({ ...cases, 'test/all.test.ts': '' }, ['test/cases/case1.ts', 'test/all.test.ts'])
    expect([...found.nearest.keys()]).toEqual(['test/cases/case1.ts'])
    expect(found.nearest.get('test/cases/case1.ts').named).toEqual(['test/cases/case1.ts'])
  })

  test('are not those that a change gave an import in a string', async () => {
    const tests = {
      'tests/a/tests.py': pyTest('from shop.mail import sender'),
      'tests/b/tests.py': pyTest('"""\nfrom shop.mail import sender\n"""'),
    }
    const found = await related({ ...SHOP, ...tests }, ['shop/mail/sender.py', ...Object.keys(tests)])
    expect(found.nearest.get('shop/mail/sender.py').near).toEqual(['tests/a/tests.py'])
  })

  test.each([
    ['of two namesakes, its own', 'shop/db/query.py', ['tests/db/test_query.py'], ['tests/db/test_query.py']],
    ['those that use what a package passes on', 'shop/money.py', [], ['tests/prices/tests.py', 'tests/taxes/tests.py']],
    ['those of the module that uses it', 'shop/db/cache.py', [], ['tests/db/test_query.py']],
    ['those that name a template', 'shop/mail/templates/receipt.html', [], ['tests/orders/tests.py']],
    ['those that a helper serves', 'tests/prices/models.py', [], ['tests/prices/tests.py']],
    ['those that name the folder of a fixture', 'tests/data/big-order/lines.json', [], ['tests/orders/tests.py']],
    ['none for a shared fixture', 'tests/conftest.py', [], []],
    ['none for a manifest', 'pyproject.toml', [], []],
    ['none for what nothing tests', 'shop/mail/sender.py', [], []],
  ])('are %s', async (_, path, named, near) => {
    expect(await nearest(SHOP, path)).toEqual({ named, near })
  })

  test('of a deleted file are those that still import it', async () => {
    const { 'shop/search/query.py': _, ...files } = SHOP
    expect((await nearest(files, 'shop/search/query.py')).named).toEqual(['tests/search/test_query.py'])
  })

  test('include those that changed with it, but for a sweeping commit', async () => {
    const touched = (paths) => Object.fromEntries(paths.map((path) => [path, `${SHOP[path]}# ${paths.length}\n`]))
    const folder = repository(SHOP)
    folder.write(touched(['shop/mail/sender.py', 'tests/other7/tests.py'])).commit()
    folder.write(touched(Object.keys(SHOP))).commit()
    expect((await nearest(SHOP, 'shop/mail/sender.py', folder)).near).toEqual(['tests/other7/tests.py'])
  })

  test('follow an edit to a test', async () => {
    const folder = scratch(SHOP)
    await nearest(SHOP, 'shop/mail/sender.py', folder)
    folder.write({ 'tests/other3/tests.py': pyTest('import shop.mail.sender') })
    expect((await nearest(SHOP, 'shop/mail/sender.py', folder)).near).toEqual(['tests/other3/tests.py'])
  })

  test('are among the files that hold tests', async () => {
    const files = { ...SHOP, 'tox.ini': '[pytest]\npython_files = test*.py check_*.py\n', 'tests/check_a.py': pyTest() }
    const { tests } = await related({ ...files, 'test/utils.js': "describe('utils')", 'test/setup.js': '' }, [])
    expect(tests.filter((path) => path.endsWith('.js'))).toEqual(['test/utils.js'])
    expect(tests).toContain('tests/check_a.py')
    expect(tests).not.toContain('tests/test_settings.py')
  })

  test('in JavaScript go by relative path, alias, index and package name', async () => {
    const files = {
      'package.json': '{"name": "kit"}',
      'src/index.ts': "export * from './time/date.ts'\nexport * from './text.ts'\n",
      'src/time/date.ts': 'export function today() {}\n',
      'src/time/date.test.ts': "import { today } from './date.js'",
      'src/time/date.e2e.test.ts': '',
      'src/time/__snapshots__/date.test.ts.snap': '',
      'test/alias.test.ts': "import { today } from '@/time/date'",
      'test/entry.test.ts': "const { today } = require('..')",
      'test/name.test.ts': "import * as kit from 'kit'\nkit.today()",
      ...others((n) => `test/other${n}.test.ts`, "import { shout } from '../src/index.ts'"),
    }
    const { named, near } = await nearest(files, 'src/time/date.ts')
    expect(named).toEqual(['src/time/date.test.ts'])
    expect(near.filter((path) => path.startsWith('test/'))).toEqual(
      ['alias', 'entry', 'name'].map((name) => `test/${name}.test.ts`),
    )
    expect((await nearest(files, 'src/time/__snapshots__/date.test.ts.snap')).named).toEqual(named)
  })

  test.each([
    ['a/cart.go', 'a/cart_test.go', 'a/price_test.go', 'b/cart_test.go'],
    ['a/src/cart.rs', 'a/src/cart.rs', 'a/tests/prices.rs', 'b/tests/cart.rs'],
    [
      'src/main/java/a/Cart.java',
      'src/test/java/a/CartTest.java',
      'src/test/java/a/CartIT.java',
      'src/test/java/b/XTest.java',
    ],
    ['app/models/cart.rb', 'spec/models/cart_spec.rb', 'spec/models/order_spec.rb', 'spec/jobs/mail_spec.rb'],
  ])('of %s are %s, then %s, and not %s', async (source, named, near, far) => {
    const files = {
      'a/Cargo.toml': '',
      ...Object.fromEntries([source, named, near, far].map((path) => [path, '#[test]'])),
    }
    expect(await nearest(files, source)).toEqual({ named: [named], near: [named, near] })
  })
})

describe('the affected packages', () => {
  /** `app` needs `mid`, which needs `base`; `far` needs nothing. */
  const NEEDS = { base: [], mid: ['base'], app: ['mid'], far: [] }
  const LAYOUTS = {
    npm: (name, needs) => ({
      'package.json': '{}',
      [`${name}/package.json`]: JSON.stringify({
        name,
        devDependencies: Object.fromEntries(needs.map((n) => [n, '*'])),
      }),
      [`${name}/a.js`]: '',
      [`${name}/a.test.js`]: '',
    }),
    Cargo: (name, needs) => ({
      'Cargo.toml': '[workspace]',
      [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n[dependencies]\n${needs.map((n) => `x = { package = "${n}" }`)}`,
      [`${name}/src/lib.rs`]: '#[test]',
    }),
    Go: (name, needs) => ({
      'go.mod': 'module m.test/x',
      [`${name}/doc.go`]: '',
      [`${name}/a.go`]: `import (\n${needs.map((n) => `"m.test/x/${n}"`)}\n)`,
      [`${name}/a_test.go`]: '',
    }),
    Maven: (name, needs) => ({
      'pom.xml': '<artifactId>all</artifactId>',
      [`${name}/pom.xml`]: `<parent><artifactId>all</artifactId></parent>${[name, ...needs].map((n) => `<artifactId>${n}</artifactId>`)}`,
      [`${name}/src/main/java/A.java`]: '',
      [`${name}/src/test/java/ATest.java`]: '',
    }),
    Gradle: (name, needs) => ({
      'build.gradle.kts': '',
      [`${name}/build.gradle.kts`]: needs.map((n) => `api(project(":${n}"))`).join(),
      [`${name}/src/main/kotlin/A.kt`]: '',
      [`${name}/src/test/kotlin/ATest.kt`]: '',
    }),
  }

  test.each(Object.entries(LAYOUTS))('of %s are the changed one and its dependents', async (_, layout) => {
    const files = Object.assign({}, ...Object.entries(NEEDS).map(([name, needs]) => layout(name, needs)))
    const [rootManifest, , source] = Object.keys(files)
    const { packages } = await related(files, [source])
    expect(packages).toMatchObject({ all: ['base', 'mid', 'app', 'far'], affected: ['base', 'mid', 'app'] })
    expect(packages.tests).toHaveLength(3)
    expect((await related(files, [source, rootManifest])).packages).toBeUndefined()
  })

  test('are unknown where a manifest is broken', async () => {
    const files = { ...LAYOUTS.npm('a', []), ...LAYOUTS.npm('b', []), 'b/package.json': '{' }
    expect((await related(files, ['a/a.js'])).packages).toBeUndefined()
  })
})

describe('prose', () => {
  const DOCUMENTS = ['README.md', 'CHANGELOG.md', 'docs/usage.rst']

  test.each([
    ['pyproject.toml', 'readme = "README.md"', []],
    ['pyproject.toml', 'include = [\n  "tests/",\n  "CHANGELOG.md",\n]', []],
    ['setup.py', 'long_description = open("README.md").read()', []],
    ['package.json', '{\n"files": ["README.md"],\n"scripts": {"test": "node --test"}}', []],
    ['src/a.js', "// See README.md\nthrow new Error('see https://x.test/README.md')", []],
    ['tests/test_a.py', 'save("usage.rst")\nlabel = "docs"', []],
    ['scripts/release.js', "read('CHANGELOG.md')", []],
    ['src/lib.rs', '#![doc = include_str!("../README.md")]', ['README.md']],
    ['main.go', '//go:embed CHANGELOG.md', ['CHANGELOG.md']],
    ['test/a.test.js', "const file = new URL('../README.md', import.meta.url)", ['README.md']],
    ['test/a.test.js', "globSync('*.md')", ['README.md', 'CHANGELOG.md']],
    ['tests/test_docs.py', 'pages = ROOT / "docs"', ['docs/usage.rst']],
    ['pytest.ini', '[pytest]\naddopts = --doctest-glob="*.rst"', ['docs/usage.rst']],
    ['Makefile', 'test:\n\tpython -m doctest README.md', ['README.md']],
    ['Makefile', 'test:\n\tgrep -q 1.0 CHANGELOG.md\ndist:\n\tcp README.md dist', ['CHANGELOG.md']],
    ['package.json', '{"scripts": {"test": "node check.js README.md"}}', ['README.md']],
    ['package.json', '{"files": ["README.md"], "scripts": {"test": "node --test"}}', []],
  ])('beside %s with %j is used: %j', async (path, text, used) => {
    const { root } = scratch({ [path]: text })
    const inert = await inertProse(root, [path, ...DOCUMENTS], DOCUMENTS)
    expect(DOCUMENTS.filter((document) => !inert.includes(document))).toEqual(used)
  })
})
