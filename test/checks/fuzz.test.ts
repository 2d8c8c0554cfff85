import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { assessJunit, assessRun } from '../../src/checks/index.ts'
import { simpleCommandTexts } from '../../src/checks/line.ts'
import { onlyLooks } from '../../src/checks/shell/looking.ts'
import { commandForFiles } from '../../src/checks/select.ts'
import { assess, filesOf, manifest, nodeSummary, plan, root, testRuns } from './project.ts'
import { readRows } from './score.mjs'

const settings = { seed: Number(process.env.SEED ?? 11), numRuns: Number(process.env.RUNS ?? 500) }
const rows = readRows(new URL('fixtures/runner-output.jsonl', import.meta.url))
const word = fc.constantFrom(
  ...(
    'npm test,npm test,node --test,npm,run,make,cd,..,bash -c,eval,env,timeout,export,exec,exit,set -e,f(),f,if,then,fi,for,do,done,case,in,esac,' +
    '&&,||,;,;,|,|,&,!,(,),{,},[[,]],$(,`,",\',\\,\n,<<E,<,>,2>&1,>(,$?,${,$x,x=1,*,[,--,-C,tail,grep,tee,cat,echo,\0,\uE001,__proto__,constructor'
  ).split(','),
)
const soup = fc
  .array(fc.oneof({ weight: 9, arbitrary: word }, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 12 })
  .map((words) => words.join(' '))

it('takes any line and any script, and never passes a red run', async () => {
  await fc.assert(
    fc.property(soup, soup, fc.boolean(), (command, script, scripted) => {
      const tree = { ...manifest({ test: scripted ? script : 'node --test' }), Makefile: `test:\n\t${script}` }
      simpleCommandTexts(command)
      plan(command, { tree, check: script, dialect: 'powershell' })
      plan('make test', { tree, check: command })
      const run = assess(command, { stdout: nodeSummary(1, 1), exitCode: 0 }, { tree })
      if (!scripted) expect(run?.outcome).not.toBe('pass')
      const runs = testRuns(command, { stdout: nodeSummary(1, 1) }, tree)
      expect(runs.filter(({ outcome, strength }) => outcome === 'pass' && strength === 'medium')).toEqual([])
      commandForFiles(command, ['a.test.js'], { root, files: filesOf({ ...tree, 'a.test.js': '' }) })
      expect(assessRun({ command, stdout: '', stderr: '', exitCode: 1 }).reason).not.toMatch(/[\uE000\uE001]|undefined/)
    }),
    settings,
  )
}, 600_000)

it('never passes a failed run that a real filter has cut', async () => {
  const failed = rows.filter(
    (row) =>
      row.kind !== 'junit' &&
      row.truth.outcome === 'fail' &&
      row.exitCode !== 0 &&
      !/\||;|fake/.test(row.command + row.id),
  )
  await fc.assert(
    fc.property(
      fc.constantFrom(...failed),
      fc.constantFrom('head', 'tail', 'grep', 'grep -v'),
      fc.integer({ min: 1, max: 60 }),
      fc.constantFrom('pass', 'fail', 'FAIL', 'ok', 'rror', 'est'),
      fc.boolean(),
      (row, filter, count, pattern, merged) => {
        const lines = (merged ? row.stdout + row.stderr : row.stdout).split(/(?<=\n)/)
        const kept =
          filter === 'head'
            ? lines.slice(0, count)
            : filter === 'tail'
              ? lines.slice(-count)
              : lines.filter((line) => line.includes(pattern) === (filter === 'grep'))
        const command = `${row.command} ${merged ? '2>&1' : '2>/dev/null'} | ${filter} ${filter.startsWith('grep') ? pattern : `-${count}`}`
        expect(
          assessRun({ command, stdout: kept.join(''), stderr: '', exitCode: 0 }).outcome,
          `${row.id}: ${command}`,
        ).not.toBe('pass')
      },
    ),
    settings,
  )
}, 600_000)

it('reads any mixture of output, and never passes against the exit status', async () => {
  const line = fc.oneof(
    fc.constantFrom(
      ...new Set(rows.filter((row) => row.kind !== 'junit').flatMap((row) => (row.stdout + row.stderr).split('\n'))),
    ),
    fc.string({ unit: 'binary' }),
  )
  const text = fc.array(line, { maxLength: 30, size: 'max' }).map((lines) => lines.join('\n'))
  const commands = [
    ...new Set(rows.map((row) => row.command).filter((command) => !/[|;]/.test(command))),
    'mvn test',
    'tap',
    './run',
  ]
  await fc.assert(
    fc.property(fc.constantFrom(...commands), text, text, (command, stdout, stderr) => {
      expect(assessRun({ command, stdout, stderr, exitCode: 1 }).outcome).not.toBe('pass')
      const { outcome, reason, failures: _, ...counts } = assessRun({ command, stdout, stderr, exitCode: 0 })
      expect(
        Object.values(counts).every((count) => Number.isInteger(count) && count >= 0),
        reason,
      ).toBe(true)
      if (outcome === 'pass') expect(counts.failed ?? 0).toBe(0)
      expect(assessJunit(stdout).outcome).not.toBe('pass')
    }),
    settings,
  )
}, 600_000)

it('skips only lines that the parser too finds idle', async () => {
  const oneOf = (words) => fc.constantFrom(...words.split('  '))
  const program = oneOf(
    'cat  ls  echo  git diff  git log  git stash  head  grep  sed  Get-Content  Select-String  tee  npm',
  )
  const argument = oneOf(
    `a.js  -n  *.js  test  --output=a  "--output=a"  'a|b'  "a b"  >a  $(rm a)  "$(rm a)"  ;rm  &&  --  -First  a,b`,
  )
  const command = fc.tuple(program, fc.array(argument, { maxLength: 2 })).map((words) => words.flat().join(' '))
  const line = fc.array(command, { minLength: 1, maxLength: 2 }).map((commands) => commands.join(' | '))
  let skipped = 0
  await fc.assert(
    fc.property(line, fc.constantFrom('bash', 'powershell'), (text, dialect) => {
      if (!onlyLooks(text, dialect, ['npm test'])) return
      skipped++
      const parsed = plan(text, { dialect, shell: { unsure: false } })
      expect(parsed).toMatchObject({ readOnly: true, runs: [], tests: [], others: [] })
    }),
    { ...settings, numRuns: 2000 },
  )
  expect(skipped).toBeGreaterThan(100)
  expect(onlyLooks('grep -q done notes.txt', 'bash', ['grep -q done notes.txt'])).toBe(false)
})
