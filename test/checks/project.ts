import { relative } from 'node:path'
import { assessPlannedRun, testRunsOf } from '../../src/checks/assess.ts'
import { planLine } from '../../src/checks/line.ts'
import { inEnglish } from '../../src/domain/reasons/reason.ts'

export const root = '/home/dev/shop'
export const manifest = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) })
export const nodeProject = {
  ...manifest({ test: 'node --test', lint: 'eslint .', build: 'node build.js' }),
  'test/a.test.js': '',
  'test/b.test.js': '',
}

export const filesOf = (tree) => ({
  read: (path) => tree[relative(root, path)],
  folders: (path) =>
    Object.keys(tree).flatMap((file) => /^(?!\.\.)([^/]+)\//.exec(relative(path, `${root}/${file}`))?.[1] ?? []),
  testFiles: () =>
    Object.keys(tree).filter((path) => /[._](?:test|spec)\.|(?:^|\/)test(?:_|s\.py)|Test\.|^test\/cases\//.test(path)),
  sourceFiles: () => Object.keys(tree).filter((path) => path.endsWith('.rs')),
})

export function plan(command, { check = 'npm test', tree = nodeProject, ...more } = {}) {
  return planLine({
    command,
    dialect: 'bash',
    root,
    workdir: root,
    checks: [{ id: 'c', command: check }],
    files: filesOf(tree),
    ...more,
  })
}

export function assess(command, output, { expectExitCode, ...options } = {}) {
  const [run] = plan(command, options).runs
  const assessed = run && assessPlannedRun(run, { stdout: '', stderr: '', exitCode: 0, ...output }, { expectExitCode })
  return assessed && { ...assessed, reason: inEnglish(assessed.reason) }
}

export const testRuns = (command, output, tree) =>
  plan(command, { tree, checks: [] }).tests.flatMap((planned) =>
    testRunsOf(planned, { stdout: '', stderr: '', exitCode: 0, ...output }),
  )

export const nodeSummary = (passed, failed = 0) =>
  `ℹ tests ${passed + failed}\nℹ suites 0\nℹ pass ${passed}\nℹ fail ${failed}\nℹ cancelled 0\nℹ skipped 0\nℹ todo 0\nℹ duration_ms 41.5\n`
