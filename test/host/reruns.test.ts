import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createHome } from '../support/home.mjs'
import { BAD_AREA, commitProject, git, shapes, writeFiles } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { claim, edit, fixArea, npmTest } from '../support/steps.mjs'

const door = "test('area of a door', () => assert.equal(area(1, 2), 2))\ntest('area of a square'"
const addTest = edit('test/area.test.js', "test('area of a square'", door)

test("the gate reruns in a copy, which the session's sandbox lets the tests write", async () => {
  const files = shapes(BAD_AREA)
  files['lib/area.js'] += "import { writeFileSync } from 'node:fs'\nwriteFileSync('run.log', '')\n"
  const [home, project, temporary] = [
    createHome(scratch()),
    commitProject(scratch(), { ...files, '.gitignore': '*.log' }),
    scratch(),
  ]
  const env = { OUTCOME_GATE: 'verify', TMPDIR: temporary }
  const { stderr } = await home.headless(project, 'Fix the area', [...fixArea, ...addTest, npmTest, claim], { env })

  expect(stderr).toMatch(/^passed: [^]*Without the change, 2 tests fail: .*area of a door/)
  expect(git(project, 'status', '--porcelain')).toBe(' M lib/area.js\n M test/area.test.js\n')
  expect(readdirSync(temporary).filter((name) => name.startsWith('outcome-rerun'))).toEqual([])
})

test('a read-only session makes no rerun, and says so', async () => {
  const project = commitProject(scratch(), shapes(BAD_AREA))
  git(project, 'checkout', '-qb', 'topic')
  writeFiles(project, { 'lib/perimeter.js': 'export const perimeter = (a, b) => a + a + b + b\n' })
  const env = { DSH_PERMISSION_MODE: 'read-only' }
  const { stdout } = await createHome(scratch()).headless(project, '/outcome verify --run --base main', [], { env })
  expect(stdout).toMatch(/^failed: [^]*the session is read-only/)
})
