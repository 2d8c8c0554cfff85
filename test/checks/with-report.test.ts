import { expect, test } from 'vitest'
import { assessPlannedRun } from '../../src/checks/assess.ts'
import { planLine } from '../../src/checks/line.ts'
import { withReport } from '../../src/service/calls/assess-criterion.ts'
import { projectFiles } from '../../src/workspace/project-files.ts'

const check = 'pytest --junitxml=r.xml'
const green = { outcome: 'pass', reason: '3 tests passed', passed: 3, failed: 0 }

test.each([
  ['shows nothing', `${check} >/dev/null 2>&1; true`, { stdout: '', exitCode: 0 }, 'pass'],
  [
    'was interrupted',
    `${check} || true`,
    { stdout: '!!!!!!!! KeyboardInterrupt !!!!!!!!\n3 passed in 0.10s\n', exitCode: 0 },
    'unknown',
  ],
  ['was killed', check, { stdout: '', exitCode: 137 }, 'unknown'],
  ['failed', check, { stdout: '', exitCode: 1 }, 'fail'],
])('a green report beside a run that %s', (_, command, output, outcome) => {
  const {
    runs: [run],
  } = planLine({
    command,
    dialect: 'bash',
    root: '/none',
    workdir: '/none',
    checks: [{ id: 'c', command: check }],
    files: projectFiles(),
  })
  expect(withReport(assessPlannedRun(run, { stderr: '', ...output }), 'r.xml', green).outcome).toBe(outcome)
})
