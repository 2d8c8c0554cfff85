import { mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { planLine } from '../../src/checks/line.ts'
import { oldScripts } from '../../src/workspace/builds/javascript.ts'
import { oldModules } from '../../src/workspace/builds/python.ts'
import { projectFiles } from '../../src/workspace/project-files.ts'
import { writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'

/** `built` are ignored by git, and older than `files`. */
function project(files, built) {
  const root = writeFiles(writeFiles(scratch(), built), files)
  for (const path of Object.keys(built)) utimesSync(join(root, path), 1e9, 1e9)
  return root
}

describe('JavaScript tests', () => {
  const core = (fields) => ({ 'core/package.json': JSON.stringify({ name: 'core', version: '1.0.0', ...fields }) })
  const uses = (specifier) => ({ 'app/a.test.js': `import { a } from '${specifier}'` })
  const [MAIN, DIST] = [core({ main: 'dist/index.js' }), { 'core/dist/index.js': '' }]
  const BY_CONDITION = core({ exports: { source: './src/index.ts', default: './dist/index.js' } })
  const BY_SUBPATH = core({ exports: { '.': './dist/index.js', './raw/*': './src/*' } })

  function loadedBy(files, built, { changed = 'core/src/index.ts', named = [] } = {}) {
    const all = { 'app/package.json': '{}', ...uses('core'), [changed]: 'new', ...files }
    const root = project(all, built)
    if (!('app/node_modules/core/package.json' in built)) {
      mkdirSync(join(root, 'node_modules'))
      symlinkSync(join(root, 'core'), join(root, 'node_modules/core'), 'junction')
    }
    return oldScripts(root, [changed], { files: Object.keys(all), tests: ['app/a.test.js'], named })?.loaded
  }

  test.each([
    ['a folder of any name', core({ main: 'target/js/index.js' }), { 'core/target/js/index.js': '' }, 'core/target'],
    ['a bundle at the top', core({ main: 'index.cjs' }), { 'core/index.cjs': '' }, 'core/index.cjs'],
    ['a wrapper', { ...core({}), 'core/index.js': "module.exports = require('./dist/index.js')" }, DIST, 'core/dist'],
    ['a subpath', { ...core({ exports: { './*': './dist/*.js' } }), ...uses('core/index') }, DIST, 'core/dist'],
    ['a map that also offers the source', BY_SUBPATH, DIST, 'core/dist'],
    ['a condition that the runner does not follow', BY_CONDITION, DIST, 'core/dist'],
    [
      'another package',
      { ...MAIN, ...uses('mid'), 'mid/package.json': '{"name":"mid"}', 'mid/src/a.js': "import 'core'" },
      DIST,
      'core/dist',
    ],
    [
      'a program',
      { ...MAIN, 'app/a.test.js': "require('child_process').fork('../core/dist/index.js')" },
      DIST,
      'core/dist',
    ],
    [
      'a record of a type check',
      { ...MAIN, 'core/tsconfig.json': '{"noEmit": true}', 'core/a.tsbuildinfo': '' },
      DIST,
      'core/dist',
    ],
    ['output beside the source', core({ main: 'src/index.js' }), { 'core/src/index.js': '' }, 'core/src/index.js'],
    [
      'an installed copy',
      core({ main: 'src/index.ts' }),
      { 'app/node_modules/core/package.json': '{"version":"1.0.0"}', 'app/node_modules/core/src/index.ts': 'old' },
      join('app', 'node_modules', 'core'),
    ],
  ])('load an old build through %s', (_, files, built, loaded) => expect(loadedBy(files, built)).toBe(loaded))

  test.each(['core/src/rates.json', 'core/index.ts'])('load an old build of %s', (changed) =>
    expect(loadedBy(MAIN, DIST, { changed })).toBe('core/dist'),
  )

  test('are themselves an old build', () => {
    const compiled = { changed: 'core/src/a.test.ts', named: ['core/dist/a.test.js'] }
    expect(loadedBy({ ...core({}), 'app/a.test.js': '' }, DIST, compiled)).toBe('core/dist')
  })

  test.each([
    ['a subpath', { ...BY_SUBPATH, ...uses('core/raw/index.ts') }],
    ['a condition', { ...BY_CONDITION, 'vitest.config.ts': "resolve: { conditions: [\n'source'] }" }],
    [
      'a condition on the command line',
      { ...BY_CONDITION, 'package.json': '{"scripts":{"test":"node -C source --test"}}' },
    ],
    ['an alias', { ...MAIN, 'vitest.config.ts': "alias: { core: 'core/src' }" }],
    [
      'a path, with only types by name',
      { ...MAIN, 'app/a.test.js': "import type { A } from 'core'\n// import 'core'\nimport '../core/src'" },
    ],
  ])('load the source through %s', (_, files) => expect(loadedBy(files, DIST)).toBeUndefined())

  test('may load generated code, an addon, or a `lib` that nothing builds', () => {
    const built = { 'core/generated/a.js': '', 'core/build/a.node': '' }
    const files = {
      ...core({}),
      'core/lib/a.js': '',
      'core/index.js': "import './generated/a.js'; import './build/a.node'; import './lib/a.js'",
    }
    expect(loadedBy(files, built)).toBeUndefined()
  })

  test('do not load a script beside the package', () =>
    expect(loadedBy(MAIN, DIST, { changed: 'core/scripts/release.ts' })).toBeUndefined())
})

describe('Python tests', () => {
  const SITE = '.venv/lib/python3.12/site-packages'
  const installed = (text) => ({
    '.venv/bin/pytest': '',
    [`${SITE}/shop/__init__.py`]: '',
    [`${SITE}/shop/cart.py`]: text,
  })

  function loadedBy(command, top, files = {}, built = installed('old')) {
    const source = `${top}shop/cart.py`
    const root = project({ [`${top}shop/__init__.py`]: '', [source]: 'new', 'tests/test_cart.py': '', ...files }, built)
    const request = { command, dialect: 'bash', root, workdir: root, checks: [], files: projectFiles() }
    const { step } = planLine(request).tests[0].execution
    return oldModules(root, [source], { step, tests: () => ['tests/test_cart.py'] })?.loaded
  }

  test.each([
    ['.venv/bin/python -m pytest', 'src/'],
    ['source .venv/bin/activate && pytest', 'src/'],
    ['export PATH=$PWD/.venv/bin:$PATH; pytest -q', 'src/'],
    ['.venv/bin/python -m unittest discover tests', 'src/'],
    ['.venv/bin/pytest', ''],
  ])('load an installed copy in `%s` of %sshop', (command, top) =>
    expect(loadedBy(command, top)).toBe(join(SITE, 'shop/cart.py')),
  )

  test.each([
    ['.venv/bin/python -m pytest', '', {}],
    ['.venv/bin/pytest', '', { 'tests/__init__.py': '' }],
    ['.venv/bin/pytest', '', { 'conftest.py': '' }],
    ['PYTHONPATH=src .venv/bin/pytest', 'src/', {}],
    ['.venv/bin/pytest', 'src/', { 'pyproject.toml': 'pythonpath = ["src"]' }],
    ['.venv/bin/pytest', 'src/', { 'tests/conftest.py': 'sys.path.insert(0, SRC)' }],
    ['uv run pytest', 'src/', {}],
  ])('load the source in `%s` of %sshop with %j', (command, top, files) =>
    expect(loadedBy(command, top, files)).toBeUndefined(),
  )

  test('may load a copy that has the change', () =>
    expect(loadedBy('.venv/bin/pytest', 'src/', {}, installed('new'))).toBeUndefined())

  test('load the checkout that an editable install points to', () => {
    const other = writeFiles(scratch(), { 'shop/cart.py': 'old' })
    expect(loadedBy('.venv/bin/pytest', 'src/', {}, { [`${SITE}/shop.pth`]: `${other}\n` })).toContain('cart.py')
  })
})
