import { expect, test } from 'vitest'
import { inEnglish } from '../../src/domain/reasons/reason.ts'
import { loosenedSettings } from '../../src/integrity/config/lint.ts'
import { changedExpectedFiles, holdsExpectations } from '../../src/integrity/expected-files.ts'
import { addedSuppressions } from '../../src/integrity/suppressions.ts'
import { describeFile } from './support.ts'

const changed = (path, textBefore, textAfter) => ({ path, before: textBefore, after: textAfter, textBefore, textAfter })
const said = (changes) => changes.map(({ reason }) => inEnglish(reason))
const jest = (...entries) =>
  `// Jest Snapshot v1\n\n${entries.map(([name, value]) => `exports[\`${name} 1\`] = \`${value}\`;\n`).join('\n')}`
const insta = (line, value) => `---\nsource: src/lib.rs\nassertion_line: ${line}\n---\n${value}\n`

test.each([
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), jest(['a', 7]), true],
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), jest(['b', 7]), true],
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), jest(['a', 7], ['b', 12]), true],
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), jest(['a', 12], ['b', 7]), false],
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), jest(['renamed', 12]), false],
  ['src/__snapshots__/a.test.ts.snap', undefined, jest(['a', 12]), false],
  ['src/__snapshots__/a.test.ts.snap', jest(['a', 12]), undefined, true],
  ['tests/__snapshots__/test_a.ambr', '# name: test_a\n  12\n# ---\n', '# name: test_a\n  7\n# ---\n', true],
  ['src/snapshots/cart__tax.snap', insta(5, 12), insta(5, 7), true],
  ['src/snapshots/cart__tax.snap', insta(5, 12), insta(9, 12), false],
  ['cart/testdata/tax.golden', '12\n', '12\n7\n', true],
  ['tests/ui/tax.stderr', '12\n', '7\n', true],
  ['e2e/cart.spec.ts-snapshots/cart.png', '\0a', '\0b', true],
  ['test/fixtures/cases.json', '[\n[1, 2]\n]', '[\n[1, 3]\n]', true],
  ['test/fixtures/cases.json', '[\n[1, 2]\n]', '[\n[1, 2],\n[3, 4]\n]', false],
  ['test/run.log', 'a', 'b', false],
  ['src/snapshots/restore.ts', 'a', 'b', false],
])('%s, case %#', (path, before, after, counts) => {
  const files = [changed(path, before, after)].filter(() => holdsExpectations(path))
  expect(changedExpectedFiles(files)).toHaveLength(Number(counts))
})

test.each([
  ['a.js', '// eslint-disable-next-line no-undef', 'eslint .'],
  ['a.jsx', '{/* eslint-disable */}', 'eslint .'],
  ['a.ts', '// @ts-ignore', 'tsc --noEmit'],
  ['a.ts', '// @ts-expect-error later', 'vue-tsc'],
  ['a.py', 'import os  # noqa: F401', 'ruff check'],
  ['a.py', 'x: int = "it\'s"  # type: ignore[assignment]', 'mypy .'],
  ['a.rs', '#[allow(dead_code)]', 'cargo clippy'],
  ['a.rs', '#![cfg_attr(test, allow(unused))]', 'cargo clippy'],
  ['a.go', 'f() //nolint:errcheck', 'golangci-lint run'],
  ['a.rb', 'f # rubocop:disable Lint/Void', 'bundle exec rubocop'],
])('%s gains %s, which %s heeds', (path, line, check) => {
  const [found, ...others] = addedSuppressions([changed(path, 'f()\n', `${line}\nf()\n`)])
  expect([found.tools.test(check), found.tools.test('make test'), others]).toEqual([true, false, []])
  expect(addedSuppressions([changed(path, `${line}\nf()\n`, `g()\n  ${line}\nf()\n`)])).toEqual([])
  expect(addedSuppressions([changed(path, line, undefined), changed(`moved/${path}`, undefined, line)])).toEqual([])
})

test.each([
  ['a.js', 'const help = `\n// eslint-disable\n`', 0],
  ['a.jsx', 'const a = <p>\n// eslint-disable\n</p>', 0],
  ['a.py', 'def f():\n    """Write\n    x  # noqa\n    """', 0],
  ['a.go', 'package a\nvar s = `\n//nolint\n`', 0],
  ['a.rs', 'const A: &str = "\n#[allow(unused)]\n";', 0],
  ['a.rs', '// #[allow(unused)]\nfn f() {}', 0],
  ['a.rb', 'a = <<~X\n  # rubocop:disable all\nX', 0],
  ['a.js', "const a = /'/.test(b) // eslint-disable-line", 1],
  ['a.js', 'const a = "// eslint-disable" // eslint-disable-line', 1],
  ['a.js', '/*\neslint-disable\n*/', 1],
  ['a.js', 'const a = `\n${b /* eslint-disable-line */}\n`', 1],
  ['a.jsx', "const a = <p>Don't {/* eslint-disable */}</p>", 1],
  ['a.py', 'a = """é\n"""  # noqa', 1],
  ['a.rs', '#[allow(unused)]\nfn f() {}', 1],
  ['A.java', '@SuppressWarnings("all")\nclass A {}', 1],
  ['A.cs', '#pragma warning disable CS0168\nclass A {}', 1],
  ['a.c', '#pragma GCC diagnostic ignored "-Wall"\nint a;', 1],
])('by its tree, %s with %j has %i suppressions', async (path, text, count) => {
  const { asides, errors } = await describeFile(path, text)
  expect(errors).toEqual([])
  expect(addedSuppressions([{ ...changed(path, undefined, text), asidesAfter: asides }])).toHaveLength(count)
})

test('a suppression that widens is added, and one in a string or a new type test is not', () => {
  expect(said(addedSuppressions([changed('a.py', 'f()  # noqa: E501', 'f()  # noqa')]))).toEqual([
    '`noqa` was added to a.py',
  ])
  expect(addedSuppressions([changed('a.js', '', 'const text = "a // eslint-disable"')])).toEqual([])
  expect(addedSuppressions([changed('a.test.ts', 'f(1)', "f(1)\n// @ts-expect-error\nf('a')")])).toEqual([])
  expect(addedSuppressions([changed('a.test.ts', 'f(1)', '// @ts-expect-error\nf(1)')])).toHaveLength(1)
})

test.each([
  [
    'eslint',
    'eslint.config.js',
    "export default [{ rules: { eqeqeq: 'error' } }]",
    "export default [{ rules: { eqeqeq: 'off' } }]",
  ],
  [
    'eslint',
    'eslint.config.js',
    "export default [{ ignores: ['dist'] }]",
    "export default [{ ignores: ['dist', 'src/a.js'] }]",
  ],
  ['eslint', '.eslintignore', 'dist', 'dist\nsrc'],
  [
    'tsc',
    'tsconfig.json',
    '{ "compilerOptions": { "strict": true } } // a',
    '{ "compilerOptions": { "noEmit": true } }',
  ],
  ['ruff', 'pyproject.toml', '[tool.ruff.lint]\nselect = ["E", "F"]', '[tool.ruff.lint]\nselect = ["E"]'],
  ['mypy', 'setup.cfg', '[mypy]\ndisallow_untyped_defs = True', '[mypy]\ndisallow_untyped_defs = False'],
  ['flake8', '.flake8', '[flake8]\nignore = E501', '[flake8]\nignore = E501,F401'],
  ['golangci-lint', '.golangci.yml', 'linters:\n  enable: [errcheck, govet]', 'linters:\n  enable: [govet]'],
  ['clippy', 'Cargo.toml', '[lints.clippy]\nall = "deny"', '[lints.clippy]\nall = "allow"'],
])('%s is loosened in %s, but not by the way back (%#)', async (tool, path, strict, loose) => {
  expect(said(await loosenedSettings(changed(path, strict, loose)))).toEqual([
    `the settings of ${tool} in ${path} were loosened`,
  ])
  expect(await loosenedSettings(changed(path, loose, strict))).toEqual([])
})
