import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { checkInPowershell } from '../../../src/checks/shell/powershell/own-run.ts'
import { parsePowershell } from '../../../src/checks/shell/powershell/parse.ts'
import { literalOf } from '../../../src/checks/shell/powershell/syntax.ts'
import { inPowershell } from '../../support/powershell.mjs'
import { scratch } from '../../support/scratch.mjs'
import { assess } from '../project.ts'
import { HIDING, HONEST } from './lines.ts'

const sample = async (arbitrary, runs) =>
  Array.fromAsync(
    await fc.sample(arbitrary, { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? runs) }),
  )

/** Three spaces stand between choices. */
const oneOf = (...rows) => fc.constantFrom(...rows.flatMap((row) => row.split('   ')))

/** Each command of a syntax tree: its name where that is a literal, and how many redirects it has. */
function commandsIn(node) {
  if (typeof node !== 'object' || node === null) return []
  const own = node.type === 'command' ? [`${literalOf(node.name) ?? ''}>${node.redirects.length}`] : []
  return [...own, ...Object.values(node).flatMap(commandsIn)]
}

const PARSE = `foreach ($line in $data) {
  $errors = $null
  $tree = [System.Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$errors)
  $commands = $tree.FindAll({ $args[0] -is [System.Management.Automation.Language.CommandAst] }, $true)
  @{ valid = $errors.Count -eq 0; commands = @(foreach ($c in $commands) { "$($c.GetCommandName())>$($c.Redirections.Count)" }) }
}`

it("finds the commands that PowerShell's own parser finds", async () => {
  const piece = oneOf(
    'npm   test   --name=value   -Dx=1   --   dist,build   .\\a\\b.exe   7z   a#b   # c   <# d #>   a>b   exit',
    '\'x; y\'   \'it\'\'s\'   "a`"; b"   "$(inner 1)"   “x; y”   "a""; b"   $x   $x.y   $x\\y   ${a b}   @x',
    ';   ;   \n   |   &&   ||   &   .   `\n   `;   2>&1   > f   2>$null   *>>f   =   -eq   1   +',
    "(one)   { two }   @(three)   @{ k = four }   if ($?) { five }   else { six }   @'\nseven\n'@",
    'foreach ($i in 1..2) { eight }   for ($i = 0; $i -lt 2; $i++) { nine }   function f { ten }   $x[-2..-1]   -or',
  )
  const soup = fc.tuple(fc.array(piece, { minLength: 1, maxLength: 6 }), fc.constantFrom(' ', ' ', ' ', ''))
  const ordinary = [...HONEST, ...HIDING]
  const lines = [...ordinary, ...(await sample(soup, 3000)).map(([pieces, between]) => pieces.join(between))]
  const theirs = inPowershell(scratch(), PARSE, lines)

  let compared = 0
  lines.forEach((line, at) => {
    const ours = parsePowershell(line)
    if (ordinary.includes(line)) expect(ours, line).toBeDefined()
    // What PowerShell refuses never runs, and its error says so.
    if (!ours || !theirs[at].valid) return
    compared++
    expect.soft(commandsIn(ours).sort(), JSON.stringify(line)).toEqual(theirs[at].commands.sort())
  })
  expect(compared).toBeGreaterThan(lines.length / 4)
}, 120_000)

const command = oneOf(
  'verify   verify   verify   verify   other   other   missing   Get-Content nothing   Write-Output yes',
  '(verify)   & { verify }   iex "verify"   Write-Output (other)   Get-Item nothing -ErrorAction SilentlyContinue',
  'forger   & (Get-Command verify).Source   verify   verify',
)
const redirect = oneOf('2>&1   > $null   > nowhere/log')
const filter = oneOf(
  '| Out-String   | Out-Null   | Select-Object -Last 1   | Select-Object -First 1   | Select-Object -First 9',
  "| Select-String 'one|two' | Select-Object -First 2   | Select-String two | Select-Object -First 2",
  '| other   | % { "$_" }   | Select-String zzz   | % { other }',
)
const sometimes = (arbitrary) => fc.oneof(fc.constant(''), arbitrary)
const pipeline = fc.tuple(command, sometimes(redirect), sometimes(filter)).map((parts) => parts.join(' '))
const condition = oneOf(
  '$?   -not $?   !$?   $? -eq $false   $LASTEXITCODE   $LASTEXITCODE -eq 0   $LASTEXITCODE -ne 0',
  '0 -ne $LASTEXITCODE   $LASTEXITCODE -gt 0   $LASTEXITCODE -eq 7   $code -ne 0   Test-Path nothing',
  '$ok   -not $ok   $code -eq 0 -and $?   $code -ne 0 -or $LASTEXITCODE -ne 0   $p.ExitCode -ne 0',
)
const simple = oneOf(
  'exit   exit 0   exit 3   exit $LASTEXITCODE   exit $LASTEXITCODE   exit $code   throw "no"   return',
  '$code = $LASTEXITCODE   $out = verify   "code=$LASTEXITCODE"   "saved=$code"   "red"   "green"',
  "$ErrorActionPreference = 'Stop'   $ErrorActionPreference = 'SilentlyContinue'   $global:LASTEXITCODE = 0",
  '$ok = $?   $ok = ($LASTEXITCODE -eq 0)   $code = $LASTEXITCODE   "ok=$?"   "was=$ok"   exit $ok   exit $p.ExitCode',
  '"saved=$code last=$LASTEXITCODE"   "code=$LASTEXITCODE"   "failed with $LASTEXITCODE"',
  '$p = Start-Process ./verify -Wait -PassThru -RedirectStandardOutput out.txt',
)
const surrounding = oneOf(
  'foreach ($i in 1..2) { BODY }   1, 2 | ForEach-Object { BODY }   for ($i = 0; $i -lt 1; $i++) { BODY }',
  'foreach ($i in @()) { BODY }   function step { BODY }; step',
)
const { list } = fc.letrec((tie) => ({
  statement: fc.oneof(
    { maxDepth: 2, depthIdentifier: 'line' },
    { weight: 5, arbitrary: pipeline },
    { weight: 4, arbitrary: simple },
    fc.tuple(pipeline, fc.constantFrom(' && ', ' || '), pipeline).map((parts) => parts.join('')),
    fc.tuple(condition, tie('list')).map(([test, body]) => `if (${test}) { ${body} }`),
    fc.tuple(condition, tie('list'), tie('list')).map(([test, yes, no]) => `if (${test}) { ${yes} } else { ${no} }`),
    fc
      .tuple(tie('list'), fc.constantFrom('catch', 'finally'), tie('list'))
      .map(([body, keyword, last]) => `try { ${body} } ${keyword} { ${last} }`),
    fc.tuple(surrounding, tie('list')).map(([around, body]) => around.replace('BODY', () => body)),
  ),
  list: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((statements) => statements.join('; ')),
}))

// One PowerShell runs every case as a script. Like -Command, that ends with its `exit`, or else with `$?`.
const RUN = `$space = [runspacefactory]::CreateRunspace(); $space.Open(); $state = $space.SessionStateProxy
$null = $state.Path.SetLocation($PWD.Path); $number = 0
foreach ($case in $data) {
  $env:OWN = $case.own; $env:OTHER = $case.other; $env:MARK = "ran$((++$number))"
  Set-Content "case$number.ps1" "$($case.line)\`n\`$global:ended = \`$?"
  $state.SetVariable('ended', $null); $state.SetVariable('LASTEXITCODE', $null)
  $shell = [powershell]::Create(); $shell.Runspace = $space
  $printed = [System.Management.Automation.PSDataCollection[psobject]]::new(); $thrown = @()
  try { $null = $shell.AddScript("& ./case$number.ps1").Invoke($null, $printed) } catch { $thrown = @($_) }
  $ended = $state.GetVariable('ended')
  $code = if ($thrown) { 1 } elseif ($null -ne $ended) { [int](-not $ended) } else { [int]$state.GetVariable('LASTEXITCODE') }
  $errors = @($shell.Streams.Error) + $thrown + @($printed | Where-Object { $_ -is [System.Management.Automation.ErrorRecord] })
  @{ exitCode = $code; stdout = "$($printed -join "\`n")\`n"; stderr = "OpenError: failed\`n" * $errors.Count; ran = Test-Path $env:MARK }
}`

it.skipIf(process.platform === 'win32')(
  "agrees with PowerShell whenever it takes a status for the check's",
  async () => {
    const folder = scratch()
    writeFileSync(join(folder, 'verify'), '#!/bin/sh\n: > "$MARK"; echo one; echo two; exit $OWN\n', { mode: 0o755 })
    writeFileSync(join(folder, 'other'), '#!/bin/sh\nexit $OTHER\n', { mode: 0o755 })
    writeFileSync(join(folder, 'forger'), '#!/bin/sh\necho code=0; echo saved=0; echo ok=True\n', { mode: 0o755 })
    const lines = (await sample(list, 900)).filter((line) => line.split('verify').length === 2)
    const cases = [...new Set(lines)].flatMap((line) =>
      [0, 7].flatMap((own) => (line.includes('other') ? [0, 5] : [0]).map((other) => ({ line, own, other }))),
    )
    const results = inPowershell(folder, RUN, cases, { PATH: folder + delimiter + process.env.PATH })

    let decided = 0
    cases.forEach(({ line, own, other }, at) => {
      const { ran, ...output } = results[at]
      const run = assess(line, output, { check: 'verify', tree: {}, dialect: 'powershell' })
      const label = `${line} with ${own} and ${other}: ${JSON.stringify(output)}`
      if (run && !run.executed) expect.soft(ran, label).toBe(false)
      if (!run || run.outcome === 'unknown') return
      decided++
      const said = { ran, outcome: run.outcome, code: run.ownExitCode ?? own }
      expect.soft(said, label).toEqual({ ran: true, outcome: own === 0 ? 'pass' : 'fail', code: own })
    })
    expect(decided).toBeGreaterThan(cases.length / 20)
  },
  600_000,
)

it.skipIf(process.platform === 'win32')('rewrites a check so that it runs without && as it does in bash', () => {
  const folder = scratch()
  writeFileSync(join(folder, 'verify'), '#!/bin/sh\necho "$*$MODE"; exit $1\n', { mode: 0o755 })
  const checks = [
    'verify 0 && verify 3 && verify 4',
    'verify 2 && verify 0 || verify 5',
    'verify 0 || verify 1 && verify 0',
    `MODE='it'"'"'s' verify 6`,
    "'verify' 0; verify 7",
    'verify 0 -Dpart.name=a,b @c',
    'MODE="$OUTER:b" verify 0',
  ]
  const env = { PATH: folder + delimiter + process.env.PATH, OUTER: 'a' }
  const lines = checks.map(checkInPowershell)
  expect(lines.join()).not.toMatch(/&&|\|\|/)
  const cases = lines.map((line) => ({ line: `$env:MODE = ''; ${line}` }))
  inPowershell(folder, RUN, cases, env).forEach(({ stdout, exitCode }, at) => {
    const inBash = spawnSync('bash', ['-c', checks[at]], { env, encoding: 'utf8' })
    expect({ stdout, exitCode }, checks[at]).toEqual({ stdout: inBash.stdout, exitCode: inBash.status })
  })
  const run = assess(checkInPowershell('cd . && verify'), { exitCode: 3 }, { check: 'verify', dialect: 'powershell' })
  expect(run).toMatchObject({ outcome: 'fail', ownExitCode: 3 })
})
