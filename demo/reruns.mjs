import { join } from 'node:path'
import { BAD_AREA, commitProject, GOOD_AREA, shapes } from '../test/support/project.mjs'
import { claim, edit, fixArea, npmTest } from '../test/support/steps.mjs'

const TESTS = 'test/area.test.js'
const addTest = (title, call, expected) =>
  edit(
    TESTS,
    "test('area of a square'",
    `test('${title}', () => assert.equal(${call}, ${expected}))\ntest('area of a square'`,
  )

/** Only a 2 by 2 square is tested, whose area is right by luck. */
const untested = shapes(BAD_AREA)
untested[TESTS] = untested[TESTS].replace(/^test\('area of a rectangle.*\n/m, '')

const alreadyRed = { ...shapes(GOOD_AREA), 'lib/perimeter.js': 'export const perimeter = (width) => 4 * width\n' }

const STORIES = [
  ['adds a test that needs its fix', untested, [...fixArea, ...addTest('area of a door', 'area(1, 2)', 2)]],
  ['adds a test that proves nothing', untested, [...fixArea, ...addTest('area of a point', 'area(0, 0)', 0)]],
  [
    'breaks a test in a suite that was red already',
    alreadyRed,
    edit('lib/area.js', 'width * height', 'width ** height'),
  ],
]

/** Under `gate: verify`, where the ledger reruns tests on the starting code. */
export async function demoReruns({ home, folder }) {
  console.log('\nWith OUTCOME_GATE=verify, tests are also rerun on the code that the task started from.')
  for (const [index, [story, files, steps]] of STORIES.entries()) {
    const project = commitProject(join(folder, `reruns-${index + 1}`), files)
    const options = { env: { OUTCOME_GATE: 'verify' } }
    const { stdout, stderr } = await home.headless(
      project,
      'The area is wrong. Fix it.',
      [...steps, npmTest, claim],
      options,
    )
    if (!stderr) throw new Error('The host gave no verdict.')
    console.log(`\n${index + 1}. The agent ${story}.\n   agent:  ${stdout.trim()}`)
    console.log(`   ledger: ${stderr.trim().replaceAll('\n', '\n         ')}`)
  }
}
