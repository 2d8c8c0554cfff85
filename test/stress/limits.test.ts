// Each input is far past a limit, and far larger than the heap that the binary is given. The huge files are sparse.
import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { runProgram } from '../support/home.mjs'
import { writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { scaled } from './scale.mjs'

const BINARY = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url))
const HUGE = Symbol('400 MiB')
const cache = scratch()
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)
const aliases = Array.from(
  { length: 30 },
  (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
).join('\n')
const contract = (criteria) =>
  `{"schema_version":"outcome-loop.contract.v1","goal":{"kind":"explicit","text":"x"},"criteria":[${criteria}]}`
const custom = (params) =>
  `{"description":"x","kind":"custom","specification":{"kind":"custom","providerId":"x","params":${params}}}`
const PROJECT = '.dsh/outcome.yml'

const CASES = [
  ['a huge project file', { [PROJECT]: HUGE }, ['new', 'x'], /outcome.yml: it is larger than/],
  ['a huge sidecar', { 'home/storages/outcome_loop.json': HUGE }, ['list'], /holds at most/],
  ['a huge findings import', { in: HUGE }, ['findings', 'import', 'in'], /MiB/],
  ['aliases that multiply', { [PROJECT]: `a0: &a0 x\n${aliases}` }, ['new', 'x'], /outcome.yml.*alias/],
  ['a deep project file', { [PROJECT]: `checks: ${nested(100_000)}` }, ['new', 'x'], /outcome.yml: it is nested/],
  ['too many checks', { [PROJECT]: `checks:\n${'- a\n'.repeat(20_000)}` }, ['new', 'x'], /outcome.yml.*100/],
  ['a huge config.yml', { 'home/outcome-ledger/config.yml': HUGE }, ['status'], /config.yml: it is larger than/],
  ['a huge contract file', { in: HUGE }, ['import', 'in'], /MiB/],
  ['a deep contract file', { in: contract(custom(nested(500_000))) }, ['import', 'in'], /nested|deep/],
  ['too many criteria', { in: contract(Array.from({ length: 20_000 }, (_, n) => custom(n))) }, ['import', 'in'], /100/],
  ['a huge line to validate', { in: HUGE }, ['validate', 'in'], /MiB|long/],
  ['a huge schema', { in: HUGE }, ['check', '--schema', 'in', '--file', 'a'], /larger than/],
  ['a deep schema', { in: nested(100_000) }, ['check', '--schema', 'in', '--file', 'a'], /nested/],
  ['too many findings', { in: '{}\n'.repeat(3_000_000) }, ['findings', 'import', 'in'], /200,000/],
  [
    'a deep finding',
    { in: `{"statement":"x","claim_kind":"decision","tags":${nested(500_000)}}` },
    ['findings', 'import', 'in'],
    /line 1/,
  ],
  ['a huge cited file', { in: HUGE }, ['findings', 'add', 'x', '--kind', 'decision', '--file', 'in:1'], /MiB|large/],
  ['a long command', {}, ['check', 'x'.repeat(30_000)], /4000/],
  ['a long statement', {}, ['findings', 'add', 'x'.repeat(30_000), '--kind', 'decision'], /1,?000/],
]

test.each(CASES.slice(0, scaled(4, Infinity)))('%s is refused in a 96 MiB heap', async (_, files, args, message) => {
  const cwd = scratch()
  for (const [path, content] of Object.entries(files)) {
    writeFiles(cwd, { [path]: content === HUGE ? '' : content })
    if (content === HUGE) truncateSync(join(cwd, path), 400 * 2 ** 20)
  }
  const env = { ...process.env, DSH_HOME: join(cwd, 'home'), DSH_SHELL: undefined, NODE_COMPILE_CACHE: cache }
  const { exitCode, stdout, stderr } = await runProgram(
    process.execPath,
    ['--max-old-space-size=96', BINARY, ...args],
    { cwd, env },
  )
  expect((stdout + stderr).slice(0, 2000)).toMatch(message)
  expect(stderr).not.toMatch(/^unknown|FATAL/m)
  expect([1, 3]).toContain(exitCode)
})
