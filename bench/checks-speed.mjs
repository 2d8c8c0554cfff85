// Time at 10 MB of output against time at 1 MB (10 is linear), and the slowest command lines: node bench/checks-speed.mjs
import { assessPlannedRun } from '../src/checks/assess.ts'
import { assessJunit, assessRun } from '../src/checks/index.ts'
import { planLine } from '../src/checks/line.ts'

function time(work) {
  const start = performance.now()
  work()
  return performance.now() - start
}
const fill = (unit, size) => unit.repeat(size / unit.length)

const OUTPUTS = {
  'one line': 'a',
  'one line of digits': '1',
  'one line of escapes': '\u001B[',
  'test lines': '  ✔ adds an item (1.2ms)\n',
  'short lines': 'ok\n',
  'summary lines': 'ℹ pass 1\n1 passed in 0.1s\n',
  'lines of spaces': `${' '.repeat(1990)}x\n`,
  'lines of digits': `${'1'.repeat(1990)}\n`,
  'lines of colons': `${'a.py:1:'.repeat(280)}\n`,
  'lines of escapes': `${'\u001B]'.repeat(990)}\n`,
}
// An unknown script is tried against every reader, which is the slowest case.
for (const command of ['node --test | cat', 'npm test | cat']) {
  for (const [name, unit] of Object.entries(OUTPUTS)) {
    const [small, large] = [1e6, 1e7]
      .map((size) => fill(unit, size))
      .map((stdout) => time(() => assessRun({ command, stdout, stderr: '', exitCode: 0 })))
    console.log(`${command}, ${name}: ${large.toFixed(0)} ms, ratio ${(large / small).toFixed(1)}`)
  }
}
const [small, large] = [1e6, 1e7].map((size) =>
  time(() => assessJunit(`<testsuite>${fill('<testcase name="a"/>', size)}</testsuite>`)),
)
console.log(`JUnit: ${large.toFixed(0)} ms, ratio ${(large / small).toFixed(1)}`)

const files = {
  read: (path) => (path.endsWith('package.json') ? '{"scripts":{"test":"node --test"}}' : undefined),
  testFiles: () => [],
}
const LINES = {
  usual: 'cd /p && npm test 2>&1 | tail -20',
  repeated: 'npm test; '.repeat(140),
  alternatives: `${'node --test || '.repeat(500)}true`,
  logs: 'npm test > a.log; cat a.log; echo $?; '.repeat(70),
  statuses: 'node --test && a=$?; '.repeat(250),
  pipes: `npm test${' | cat'.repeat(500)}`,
  brackets: '('.repeat(100_000),
  substitutions: `${'$('.repeat(200)}npm test${')'.repeat(200)}`,
  words: `node --test ${'-a '.repeat(60_000)}`,
  doubling: `a=xx; ${'a=$a$a; '.repeat(40)}npm test`,
  variables: `${Array.from({ length: 9000 }, (_, at) => `v${at}=1 `).join('')}; ${'a || '.repeat(500)}npm test`,
}
for (const [name, command] of Object.entries(LINES)) {
  const took = time(() =>
    planLine({
      command,
      dialect: 'bash',
      root: '/p',
      workdir: '/p',
      files,
      checks: [{ id: 'c', command: 'npm test' }],
    }).runs.map((run) => assessPlannedRun(run, { stdout: '', stderr: '', exitCode: 0 })),
  )
  console.log(`command line, ${name}: ${took.toFixed(0)} ms`)
}
