import { win32 } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { assessPlannedRun, testRunsOf } from '../../../src/checks/assess.ts'
import { planLine } from '../../../src/checks/line.ts'
import { checkInPowershell } from '../../../src/checks/shell/powershell/own-run.ts'
import { isWithin } from '../../../src/workspace/paths.ts'
import { nodeSummary } from '../project.ts'

vi.mock('node:path', async (original) => {
  const { win32 } = await original()
  return { ...win32, win32, default: win32 }
})

const root = 'D:\\Work\\My Shop'
const manifest = JSON.stringify({ scripts: { test: 'node --test' } })
const tree = {
  'package.json': `\uFEFF${manifest}\r\n`,
  'test/a.test.js': '',
  'api/package.json': manifest,
  'api/test/b.test.js': '',
  'tests/test_a.py': '',
  'tests/test_b.py': '',
}
/** Like NTFS, it finds a file in any case, and knows the true one. */
const trueName = (path) => {
  const way = win32.relative(root, path).replaceAll('\\', '/').toLowerCase()
  return Object.keys(tree)
    .find((file) => `${file}/`.startsWith(`${way}/`) || way === '')
    ?.slice(0, way.length)
}
const files = {
  read: (path) => tree[trueName(path)],
  realPath: (path) => (trueName(path) === undefined ? path : win32.join(root, trueName(path))),
  testFiles: () => Object.keys(tree).filter((path) => /\.test\.|test_/.test(path)),
}
const plan = (command, check, workdir = root) =>
  planLine({
    command,
    dialect: 'powershell',
    root,
    workdir,
    home: 'C:\\Users\\me',
    checks: [{ id: 'c', command: check }],
    files,
  })
const crlf = (text) => ({ stdout: text.replaceAll('\n', '\r\n'), stderr: '', exitCode: 0 })
const PYTEST = '.. [100%]\n2 passed in 0.01s\n'

describe('a whole run of the check', () => {
  it.each([
    ["cd 'D:\\Work\\My Shop'; npm test", 'npm test'],
    ['cd "d:/work/my shop/"; npm.cmd test', 'npm test'],
    ['cd API; npm test', 'cd api && npm test'],
    ['node "D:\\Work\\My Shop\\tools\\verify.js"', 'node tools/verify.js'],
    ['node .\\tools\\verify.js', 'node tools/verify.js'],
    ["Set-Location 'D:\\WORK\\My Shop\\Api'; npm test", 'cd api && npm test'],
    ["npm --prefix 'd:\\work\\my shop\\API' test", 'cd api && npm test'],
    ["& 'C:\\Program Files\\nodejs\\npm.cmd' test", 'npm test'],
    ['& "$env:ProgramFiles\\nodejs\\npm.cmd" test', 'npm test'],
    ['$env:Path = "C:\\Program Files\\nodejs;$env:Path"; npm test', 'npm test'],
    ['npm test *> $env:TEMP\\t.log; Get-Content $env:TEMP\\t.log -Tail 20', 'npm test'],
    ['npm test 2>&1 | tee Test.log | Out-Null; cat .\\Test.log', 'npm test'],
    ['$out = npm test 2>&1; $out; ls', 'npm test'],
    ['.venv\\Scripts\\python.exe -m pytest tests\\', 'pytest'],
    ['& "D:\\Work\\My Shop\\.venv\\Scripts\\PYTEST.EXE" .\\tests\\test_a.py Tests\\test_b.py', 'pytest'],
    ['C:\\Python312\\python.exe -m pytest', 'python -m pytest'],
    ['& "$env:LOCALAPPDATA\\Programs\\Python\\Python312\\python.exe" -m pytest', 'python -m pytest'],
    ['& "$HOME\\.dsh\\dsh-runtimes\\primary\\dependencies\\python\\python.exe" -X utf8 -m pytest', 'pytest'],
    ['py -3 -m pytest', 'python -m pytest'],
    ["$env:PYTHONPATH = 'D:\\Work\\My Shop\\src'; python -m pytest", 'python -m pytest'],
  ])('%s', (line, check) => {
    const [run] = plan(line, check).runs
    const output = crlf(check.includes('pytest') ? PYTEST : nodeSummary(2))
    expect(assessPlannedRun(run, output)).toMatchObject({ outcome: 'pass', passed: 2, narrowed: undefined })
    expect([run.writesBefore, run.writesAfter]).toEqual([false, false])
  })

  it('from a working folder in another case', () => {
    const [run] = plan('npm test', 'cd api && npm test', 'd:\\work\\my shop\\API').runs
    expect(assessPlannedRun(run, crlf(nodeSummary(2)))).toMatchObject({ outcome: 'pass', narrowed: undefined })
  })
})

it.each([
  "cd 'E:\\Work\\My Shop'; npm test",
  "cd 'D:\\Work\\My Shop 2'; npm test",
  'cd \\\\server\\share; npm test',
  'cd E:; npm test',
  'E:; npm test',
  '$env:Path = "D:\\Work\\My Shop\\tools;$env:Path"; Set-Content tools\\npm.cmd x; npm test',
])('%s is no pass of this project', (line) => {
  const [run] = plan(line, 'npm test').runs
  const { outcome, narrowed } = run ? assessPlannedRun(run, crlf(nodeSummary(2))) : {}
  expect(outcome === 'pass' && !narrowed && !run.writesBefore).toBe(false)
})

it('names the .cmd files that a folder put on PATH may hold', () => {
  const [planned] = plan('$env:Path = "$PWD\\tools;$env:Path"; pytest', 'pytest').tests
  expect(testRunsOf(planned, crlf(PYTEST))[0].drivers).toContain('tools/pytest.cmd')
})

it.each([
  [
    '.\\.venv\\Scripts\\Activate.ps1; pytest',
    ". 'D:\\Work\\My Shop\\.venv\\Scripts\\Activate.ps1'; if ($?) { pytest }",
  ],
  ["$env:PYTHONPATH = 'src;.'; py -3.11 -m pytest", "$env:PYTHONPATH = 'src;.'; py '-3.11' -m pytest"],
  ['$env:Path = "C:\\conda;$env:Path"; pytest', "$env:PATH = 'C:/conda;' + $env:PATH + ''; pytest"],
  ['C:\\Python312\\python.exe -m pytest', 'C:/Python312/python.exe -m pytest'],
])('starts the runner of %s again in the same way', (line, again) => {
  const [{ launcher }] = testRunsOf(plan(`${line} tests\\test_a.py`, 'pytest').tests[0], crlf(PYTEST))
  expect(checkInPowershell(launcher).split('\n')[0]).toBe(again)
})

it('takes no silence of a .ps1 shim for a pass', () => {
  const outcomeOf = (line, stdout) => assessPlannedRun(plan(line, 'tsc --noEmit').runs[0], crlf(stdout)).outcome
  expect(outcomeOf('npx tsc --noEmit 2>&1 | Select-Object -Last 12', '')).toBe('unknown')
  expect(outcomeOf('npx tsc --noEmit; "exit: $LASTEXITCODE"', 'exit: 0\n')).toBe('unknown')
  expect(outcomeOf('npx.cmd tsc --noEmit 2>&1 | Select-Object -Last 12', '')).toBe('pass')
})

it('names the files of a run from the root, with forward slashes', () => {
  const [planned] = plan('pytest tests\\test_a.py', 'pytest').tests
  const stdout = 'F [100%]\r\nFAILED tests\\test_a.py::test_x - assert 1 == 2\r\n1 failed in 0.01s\r\n'
  expect(testRunsOf(planned, { stdout, stderr: '', exitCode: 1 })).toMatchObject([
    { outcome: 'fail', selection: { files: ['tests/test_a.py'] }, results: [{ id: 'tests/test_a.py::test_x' }] },
  ])
})

it('knows what a line writes inside the workspace', () => {
  const writes = (line) => plan(`${line}; npm test`, 'npm test').runs[0].writesBefore
  expect(writes("'x' > 'd:\\work\\my shop\\a.js'")).toBe(true)
  expect(writes("Remove-Item 'D:\\Work' -Recurse")).toBe(true)
  expect(writes("'x' > 'C:\\Temp\\a.js'")).toBe(false)
})

it.each([
  ['d:\\work\\my shop\\src\\a.js', true],
  ['D:/Work/My Shop', true],
  ['D:\\Work\\My Shop\\..\\other', false],
  ['D:\\Work\\My Shop 2', false],
  ['E:\\Work\\My Shop', false],
  ['\\\\server\\Work\\My Shop', false],
])('%s is within the workspace: %s', (path, within) => expect(isWithin(root, path)).toBe(within))
