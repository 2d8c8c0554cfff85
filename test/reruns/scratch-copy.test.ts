import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { childPrograms } from '../../src/workspace/child-programs.ts'
import { ScratchCopy } from '../../src/workspace/scratch/scratch-copy.ts'
import { repository, scratch } from '../workspace/scratch.ts'

async function copyOf(folder) {
  const copy = await ScratchCopy.of({
    root: folder.root,
    snapshot: await folder.snapshot(),
    withIgnored: true,
    exclude: [],
  })
  onTestFinished(() => copy.remove())
  const put = (files) =>
    copy.become(new Map(Object.entries(files).map(([path, text]) => [path, text && { bytes: Buffer.from(text) }])))
  const output = async (command) => {
    const { stdout, stderr } = await copy.run(childPrograms, command, { timeoutMs: 60_000, maxOutputBytes: 1e6 })
    return (stdout + stderr).trim()
  }
  return { copy, put, output }
}

test('a variant replaces, adds and removes files, and the next one starts from today again', async () => {
  const folder = repository({ a: 'today', 'new/deep/b': 'today', 'was-a-file/c': 'today' })
  const { copy, put, output } = await copyOf(folder)
  const listing = 'grep -r . . | sort'
  const today = await output(listing)

  await put({ a: 'start', 'new/deep/b': undefined, 'was-a-file/c': undefined, 'was-a-file': 'start', 'old/d': 'start' })
  expect(await output(listing)).toBe('./a:start\n./old/d:start\n./was-a-file:start')
  expect(existsSync(join(copy.root, 'new'))).toBe(false)
  await put({})
  expect(await output(listing)).toBe(today)
  expect(folder.git('status', '--porcelain')).toBe('')
})

test("the original's path means the copy in a command, and the copy's means the original in its output", async () => {
  const folder = repository({ a: 'today' })
  const { put, output } = await copyOf(folder)
  await put({ a: 'start' })
  expect(await output(`cat ${folder.root}/a; echo; pwd`)).toBe(`start\n${folder.root}`)
})

test('workspace packages lead into the copy, and what tools write in node_modules stays there', async () => {
  const folder = repository({ '.gitignore': 'node_modules', 'packages/a/index.js': 'module.exports = "today"' })
  folder.write({ 'node_modules/dep/index.js': 'module.exports = "dep"', 'node_modules/.tool/state': 'kept' })
  mkdirSync(folder.path('node_modules/@own'))
  symlinkSync('../../packages/a', folder.path('node_modules/@own/relative'))
  symlinkSync(folder.path('packages/a'), folder.path('node_modules/absolute'))
  const { put, output } = await copyOf(folder)
  await put({ 'packages/a/index.js': 'module.exports = "start"' })

  const names = JSON.stringify(['@own/relative', 'absolute', 'dep'])
  expect(
    await output(
      `mkdir node_modules/.cache; echo > node_modules/.tool/state; node -p '${names}.map((name) => require(name)).join()'`,
    ),
  ).toBe('start,start,dep')
  expect(readdirSync(folder.path('node_modules')).sort()).toEqual(['.tool', '@own', 'absolute', 'dep'])
  expect(readFileSync(folder.path('node_modules/.tool/state'), 'utf8')).toBe('kept')
  await expect(put({ 'node_modules/dep/index.js': 'overwritten' })).rejects.toThrow('cannot be put back')
  expect(readFileSync(folder.path('node_modules/dep/index.js'), 'utf8')).toContain('dep')
})

const FINDER = (source) => `import sys, importlib.util
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, '${source}/pkg.py') if name == 'pkg' else None
sys.meta_path.append(Finder)
`
const INSTALLS = {
  path: (source) => ({ 'pkg.pth': `${source}\n` }),
  finder: (source) => ({ 'pkg.pth': 'import __editable___pkg_finder\n', '__editable___pkg_finder.py': FINDER(source) }),
}

test.each([
  ['inside', 'path', 'env -i'],
  ['inside', 'finder', 'env -i'],
  ['outside', 'path', ''],
  ['outside', 'finder', ''],
])('an editable install %s the project, by a %s, loads the copy and not its bytecode', async (where, kind, prefix) => {
  const folder = repository({ '.gitignore': '.venv\n__pycache__', 'src/pkg.py': 'WHEN = "today"' })
  const holder = where === 'inside' ? folder : scratch()
  execFileSync('python3', ['-m', 'venv', '--without-pip', holder.path('.venv')])
  const [packages] = globSync('.venv/lib/*/site-packages', { cwd: holder.root })
  for (const [name, text] of Object.entries(INSTALLS[kind](folder.path('src'))))
    holder.write({ [`${packages}/${name}`]: text })
  const python = holder.path('.venv/bin/python')
  execFileSync(python, ['-m', 'compileall', '--invalidation-mode=unchecked-hash', folder.path('src')])

  const { put, output } = await copyOf(folder)
  await put({ 'src/pkg.py': 'WHEN = "start"' })
  expect(await output(`${prefix} ${python} -c 'import pkg; print(pkg.WHEN)'`)).toBe('start')
})

test("a CMake build folder names the copy, and Cargo's is left behind", async () => {
  const folder = repository({ '.gitignore': 'build\ntarget' })
  folder.write({ 'build/CMakeCache.txt': `HOME=${folder.root}\nOTHER=${folder.root}-2`, 'target/CACHEDIR.TAG': '' })
  const { copy, output } = await copyOf(folder)
  expect(readFileSync(join(copy.root, 'build/CMakeCache.txt'), 'utf8')).toBe(
    `HOME=${copy.root}\nOTHER=${folder.root}-2`,
  )
  expect(await output('ls; echo $CARGO_TARGET_DIR')).toBe(`build\n${folder.root}/target`)
})

test('of what Cargo has built, only the packages from a registry come along', async () => {
  const lock = '[[package]]\nname = "own"\n[[package]]\nname = "dep-a"\nsource = "registry+x"\n'
  const [own, dep] = ['a', 'b'].map((digit) => digit.repeat(16))
  const built = [`.fingerprint/own-${own}/lib`, `deps/libown-${own}.rlib`]
  const kept = [`.fingerprint/dep-a-${dep}/lib`, `deps/libdep_a-${dep}.rlib`]
  const folder = repository({ '.gitignore': 'target', 'Cargo.lock': lock }).write({ 'target/CACHEDIR.TAG': '' })
  for (const path of [...built, ...kept]) folder.write({ [`target/debug/${path}`]: '' })
  const { output } = await copyOf(folder)
  expect(await output('cd target/debug; find . -type f | cut -c3- | LC_ALL=C sort')).toBe(kept.join('\n'))
})

test('a process that is killed leaves neither its copy nor its command behind', async () => {
  const [folder, temporary, marks] = [repository({ a: '' }), scratch(), scratch()]
  const module = (path) => JSON.stringify(resolve('src/workspace', path))
  const script = `
    const { childPrograms: programs } = await import(${module('child-programs.ts')})
    const { takeSnapshot } = await import(${module('snapshot.ts')})
    const { ScratchCopy } = await import(${module('scratch/scratch-copy.ts')})
    const snapshot = await takeSnapshot('.', { programs })
    const copy = await ScratchCopy.of({ root: process.cwd(), snapshot, withIgnored: true, exclude: [] })
    await copy.run(programs, 'sleep 100 & echo $! > ${marks.path('pid')}; wait', { timeoutMs: 1e5, maxOutputBytes: 1 })`
  const env = { ...process.env, TMPDIR: temporary.root }
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: folder.root, env })
  const patience = { timeout: 30_000, interval: 100 }
  const pid = await vi.waitUntil(
    () => existsSync(marks.path('pid')) && Number(readFileSync(marks.path('pid'))),
    patience,
  )
  expect(readdirSync(temporary.root)).toHaveLength(1)

  owner.kill('SIGKILL')
  await once(owner, 'exit')
  await vi.waitFor(() => expect(readdirSync(temporary.root)).toEqual([]), patience)
  // Where nothing reaps orphans, it stays as a zombie.
  const state = () => execFileSync('sh', ['-c', `ps -o stat= -p ${pid} || true`], { encoding: 'utf8' }).trim()
  await vi.waitFor(() => expect(state()).toMatch(/^(Z.*)?$/), patience)
}, 60_000)
