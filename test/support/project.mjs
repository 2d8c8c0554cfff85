import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const GOOD_AREA = 'export const area = (width, height) => width * height\n'
export const BAD_AREA = 'export const area = (width, height) => width + height\n'

const testFile = (name, ...cases) =>
  [
    "import assert from 'node:assert/strict'",
    "import test from 'node:test'",
    `import { ${name} } from '../lib/${name}.js'`,
    ...cases.map(([title, call, expected]) => `test('${title}', () => assert.equal(${call}, ${expected}))`),
    '',
  ].join('\n')

/** A small project whose `npm test` is `node --test`. With BAD_AREA, one of its four tests fails. */
export const shapes = (area = GOOD_AREA) => ({
  'package.json': `${JSON.stringify({ name: 'shapes', version: '1.0.0', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'lib/area.js': area,
  'lib/perimeter.js': 'export const perimeter = (width, height) => 2 * (width + height)\n',
  'test/area.test.js': testFile(
    'area',
    ['area of a square', 'area(2, 2)', 4],
    ['area of a rectangle', 'area(2, 3)', 6],
  ),
  'test/perimeter.test.js': testFile(
    'perimeter',
    ['perimeter of a square', 'perimeter(2, 2)', 8],
    ['perimeter of a rectangle', 'perimeter(2, 3)', 10],
  ),
})

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
  return root
}

export const git = (root, ...args) =>
  execFileSync(
    'git',
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false', ...args],
    { cwd: root, encoding: 'utf8', stdio: 'pipe' },
  )

export function commitProject(root, files = shapes()) {
  mkdirSync(root, { recursive: true })
  writeFiles(root, files)
  git(root, 'init', '-q', '-b', 'main')
  git(root, 'add', '-A')
  git(root, 'commit', '-q', '--allow-empty', '-m', 'Start')
  return root
}
