import { describe, expect, it } from 'vitest'
import { assess, manifest, nodeProject, nodeSummary, plan, root } from '../project.ts'

const tree = {
  ...nodeProject,
  'api/package.json': manifest({ test: 'node --test' })['package.json'],
  'api/a.test.js': '',
}
const options = { dialect: 'powershell', tree }
const judged = (line, output, more) => assess(line, output, { ...options, ...more })
const green = { stdout: nodeSummary(2) }
const red = { stdout: nodeSummary(1, 1), exitCode: 1 }

describe('folders and programs', () => {
  it.each([
    'cd api; npm test',
    'cd .\\api && npm.cmd test',
    'Set-Location -Path (Join-Path $PWD "api"); if ($?) { npm test }',
    '$dir = "api"; Push-Location $dir; npm test; $code = $LASTEXITCODE; Pop-Location; exit $code',
    'npm --prefix api test',
    'cmd /c "cd /d api && npm test 2>&1"',
    'cd api; cmd.exe /d /c npm test',
    'powershell -NoProfile -ExecutionPolicy Bypass -Command "cd api; npm test"',
  ])("%s is a subfolder's check", (line) => {
    const check = 'cd api && npm test'
    expect(judged(line, green, { check })).toMatchObject({ outcome: 'pass', strength: 'strong', narrowed: undefined })
    expect(judged(line, red, { check })).toMatchObject({ outcome: 'fail', failed: 1 })
  })

  it.each([
    ['npm test; Write-Host ("exit={0}" -f $LASTEXITCODE)', 'exit=0'],
    ['npm test; Write-Host "exit:" $LASTEXITCODE', 'exit: 0'],
    ['$watch = [Diagnostics.Stopwatch]::StartNew(); npm test; "took $($watch.Elapsed.TotalSeconds)s"', 'took 1.2s'],
    ['npm test; Get-ChildItem -Name | Sort-Object | Select-Object -First 9', 'package.json'],
    ['try { npm test } catch { Write-Host $_; exit 1 }', ''],
    ['Measure-Command { npm test | Out-Host }', 'TotalSeconds : 1.2'],
    ["Invoke-Expression 'npm test'", ''],
    ["$tool = 'npm'; $words = @('run', 'test'); & $tool @words", ''],
  ])('%s passes and fails with its tests', (line, last) => {
    expect(judged(line, { stdout: `${nodeSummary(2)}${last}\n` })).toMatchObject({
      outcome: 'pass',
      narrowed: undefined,
    })
    expect(judged(line, { stdout: `${nodeSummary(1, 1)}${last.replace(/0$/, '1')}\n` }).outcome).toBe('fail')
  })

  it.each([
    ['.venv\\Scripts\\python.exe -m pytest', 'pytest'],
    ['.\\.venv\\Scripts\\Activate.ps1; pytest', 'pytest'],
    ['$py = ".venv\\Scripts\\python.exe"; & $py -m pytest', 'pytest'],
    ['py -m pytest', '.venv\\Scripts\\pytest.exe'],
    ['.\\gradlew.bat test', './gradlew test'],
    ['.\\node_modules\\.bin\\tsc.cmd --noEmit', 'tsc --noEmit'],
    ['NPM.CMD test', 'npm test'],
  ])('%s runs %s', (line, check) => {
    const [run] = plan(line, { ...options, check }).runs
    expect([run.narrowed, run.attempt.fit.doubt, run.writesBefore]).toEqual([undefined, undefined, false])
  })

  it("takes no exit code for the program's, unless the line hands it on", () => {
    expect(judged('npm test', red).ownExitCode).toBeUndefined()
    expect(judged('npm test; exit $LASTEXITCODE', { ...red, exitCode: 3 }).ownExitCode).toBe(3)
  })

  it('trusts the status after -First only where too few lines came for it to stop the program', () => {
    const line = 'tsc --noEmit 2>&1 | Select-Object -First 3'
    const check = 'tsc --noEmit'
    expect(judged(line, {}, { check })).toMatchObject({ outcome: 'pass', strength: 'strong' })
    expect(judged(line, { stdout: 'a\nb\nc\n' }, { check }).outcome).toBe('unknown')
    expect(judged(`${line} | Out-Null`, {}, { check }).outcome).toBe('unknown')
  })

  it('names the cmdlet that may have hidden a failure', () => {
    const { reason } = judged('npm test | Select-String " pass "; "done"', { stdout: 'ℹ pass 2\ndone\n' })
    expect(reason).not.toMatch(/grep/)
    expect(judged('npm test | Sort-Object; "done"', green).reason).toContain('Sort-Object may have dropped a failure')
  })

  it('does not pass a green summary whose run failed', () => {
    for (const line of ['npm test 2>&1 | Select-Object -Last 20', 'node build.js && npm test'])
      expect(judged(line, { ...green, exitCode: 1 }).outcome, line).not.toBe('pass')
  })

  it("follows the persistent tool's status, which is the last program's", () => {
    const shell = { unsure: false }
    expect(judged('npm test | Out-Null; "done"', { stdout: 'done', exitCode: 0 }, { shell }).outcome).toBe('unknown')
    expect(judged('npm test; "done"', red, { shell }).outcome).toBe('fail')
    expect(plan('cd api', { ...options, shell }).shell.scope.cwd).toBe(`${root}/api`)
  })
})

describe('other commands that print', () => {
  const check = 'tsc --noEmit'
  const outcomeOf = (line, stdout, more) => judged(line, { stdout }, more).outcome

  it('believes a printed status that no other line resembles', () => {
    const line = 'node probe.js; tsc --noEmit; "EXIT=$LASTEXITCODE"'
    expect(outcomeOf(line, 'probed\nEXIT=0\n', { check })).toBe('pass')
    expect(outcomeOf(line, 'probed\nEXIT=2\n', { check })).toBe('fail')
    expect(outcomeOf(line, 'EXIT=0\nprobedEXIT=2\n', { check })).toBe('unknown')
    expect(outcomeOf('tsc --noEmit; if ($?) { "EXIT=$LASTEXITCODE" }; node probe.js', 'EXIT=0\n', { check })).toBe(
      'unknown',
    )
  })

  it('tells the statuses of several programs apart', () => {
    const line = 'tsc --noEmit; $a = $LASTEXITCODE; node build.js; $b = $?; "types=$a build=$b"'
    expect(outcomeOf(line, 'types=0 build=False\n', { check })).toBe('pass')
    expect(outcomeOf(line, 'types=2 build=True\n', { check })).toBe('fail')
  })

  it.each(['powershell', 'bash'])('in %s, a file is no source of a summary unless it holds one', (dialect) => {
    const more = { dialect, tree: { ...tree, 'notes.md': 'To do', 'old.txt': nodeSummary(2) } }
    const show = dialect === 'bash' ? 'cat' : 'Get-Content'
    expect(outcomeOf(`npm test; ${show} notes.md`, `${nodeSummary(2)}To do\n`, more)).toBe('pass')
    expect(outcomeOf(`npm test; ${show} old.txt`, nodeSummary(2), more)).toBe('unknown')
    expect(outcomeOf(`npm test; ${show} notes.md; git checkout notes.md`, nodeSummary(2), more)).toBe('unknown')
  })

  it('leaves out a diff that ends the line', () => {
    const diff = 'diff --git a/old.txt b/old.txt\n'
    expect(outcomeOf('npm test; git diff', nodeSummary(2) + diff)).toBe('pass')
    expect(outcomeOf('npm test; git diff', diff + nodeSummary(2))).toBe('unknown')
    expect(outcomeOf('git diff; npm test; "done"', diff + nodeSummary(2))).toBe('unknown')
  })
})

describe('what a line writes', () => {
  it.each([
    'Get-ChildItem -Recurse src | Where-Object { $_.Length -gt 1kb } | Select-Object -ExpandProperty Name',
    "(Get-Content 'src\\a.cs' | Measure-Object -Line).Lines",
    'if (Test-Path node_modules) { Write-Host "there" } else { git status }',
    "foreach ($f in @('a', 'b')) { [IO.File]::ReadAllText($f).Trim() }",
  ])('%s writes nothing', (line) => expect(plan(line, options).readOnly).toBe(true))

  it.each([
    "Set-Content src\\a.js 'x'",
    "(Get-Content src/a.js) -replace 'a', 'b' | Set-Content src/a.js",
    "'x' > src/a.js",
    "@'\nx\n'@ | Out-File src/a.js -Encoding utf8",
    'Get-ChildItem src | Remove-Item',
    'Get-ChildItem src | ForEach-Object { $_.Delete() }',
    'Get-ChildItem src | ForEach-Object Delete',
    'Copy-Item -Path $env:TEMP\\a.js -Destination src',
    "[IO.File]::WriteAllText('src/a.js', 'x')",
    'Write-Output "$(git checkout .)"',
    'New-Item src/b.js -Value x',
    'Expand-Archive old.zip .',
  ])('%s may change the code', (line) => {
    expect(plan(`${line}; npm test`, options).runs[0]).toMatchObject({ writesBefore: true, writesAfter: false })
    expect(plan(`npm test; ${line}`, options).runs[0]).toMatchObject({ writesBefore: false, writesAfter: true })
  })
})

const record = (first, category, id) =>
  `${first}\r\n所在位置 行:1 字符: 1\r\n+ npm test 2>&1\r\n+ ~~~~~~~~~~~~~\r\n    + CategoryInfo          : ${category}\r\n    + FullyQualifiedErrorId : ${id}\r\n \r\n`

describe('Windows', () => {
  it.each([
    [
      record(
        'npm : 无法加载文件 C:\\nodejs\\npm.ps1，因为在此系统上禁止运\r\n行脚本。',
        'SecurityError: (:) [], PSSecurityException',
        'UnauthorizedAccess',
      ),
      'execution policy',
    ],
    [
      'npm: File C:\\nodejs\\npm.ps1 cannot be loaded because running scripts is disabled on this system.',
      'execution policy',
    ],
    [
      record(
        'npm : 无法将“npm”项识别为 cmdlet、函数、脚本文件或可运行程序的名称。',
        'ObjectNotFound: (npm:String) [], CommandNotFoundException',
        'CommandNotFoundException',
      ),
      'npm was not found',
    ],
    [
      record(
        'npm : Die Benennung "npm" wurde nicht erkannt.',
        'ObjectNotFound: (npm:String) [], CommandNotFoundException',
        'CommandNotFoundException',
      ),
      'npm was not found',
    ],
    [
      record(
        '标记“&&”不是此版本中的有效语句分隔符。',
        'ParserError: (:) [], ParentContainsErrorRecordException',
        'InvalidEndOfLine',
      ),
      'no && or ||',
    ],
  ])('knows that nothing ran after %j', (stderr, why) => {
    const expected = { outcome: 'unknown', reason: expect.stringContaining(why) }
    expect(judged('npm test', { stderr, exitCode: 1 })).toMatchObject(expected)
    expect(judged('npm test; exit $LASTEXITCODE', { stderr, exitCode: 0 })).toMatchObject(expected)
    expect(judged('npm test > test.log; Get-Content test.log', { ...green, stderr })).toMatchObject(expected)
  })

  it.each(["'jest' 不是内部或外部命令，也不是可运行的程序", "'jest' \uFFFD\uFFFD\uFFFD\uFFFDڲ\uFFFD"])(
    "knows a script's missing program by %s",
    (stderr) => expect(judged('npm test', { stderr, exitCode: 1 }).reason).toBe('jest was not found'),
  )

  it("takes the sandbox's refusal for no failure of the tests", () => {
    const refused = `✖ test\\a.test.js (1.2ms)\n  Error: spawn EPERM\n      at ChildProcess.spawn (node:internal/child_process:420:11)\n`
    const expected = { outcome: 'unknown', reason: expect.stringContaining('spawn EPERM') }
    expect(judged('npm test', { stdout: refused + nodeSummary(0, 1), exitCode: 1 })).toMatchObject(expected)
    expect(judged('npm test', { stderr: 'Error: spawn EPERM\n', exitCode: 1 })).toMatchObject(expected)
    expect(judged('npm test', { stdout: refused + nodeSummary(3, 2), exitCode: 1 }).outcome).toBe('fail')
  })

  it('voids a run after a change of folder that failed', () => {
    const stderr = record('cd : 找不到路径“api”。', 'ObjectNotFound: (api:String) [Set-Location]', 'PathNotFound')
    const check = 'cd api && npm test'
    expect(judged('cd api; npm test', { ...green, stderr }, { check }).reason).toBe('a change of folder failed')
  })

  it('passes a run that 5.1 fails for writing to stderr', () => {
    const jest = { tree: { ...manifest({ test: 'jest' }), 'a.test.js': '' } }
    const wrapped = (first, summary) => ({
      stdout:
        record(`npm : ${first}`, `NotSpecified: (${first}:String) [], RemoteException`, 'NativeCommandError') + summary,
      exitCode: 1,
    })
    const totals = (tests) => `Test Suites: 1 passed, 1 total\r\nTests:       ${tests}\r\nTime:        0.4 s\r\n`
    const passing = wrapped('PASS ./a.test.js', totals('2 passed, 2 total'))
    expect(judged('npm test 2>&1', passing, jest)).toMatchObject({ outcome: 'pass', passed: 2 })
    expect(judged('npm test', passing, jest).outcome).not.toBe('pass')
    const failing = wrapped('FAIL ./a.test.js', totals('1 failed, 1 passed, 2 total'))
    expect(judged('npm test 2>&1 | Out-String', failing, jest)).toMatchObject({ outcome: 'fail', failed: 1 })
  })
})
