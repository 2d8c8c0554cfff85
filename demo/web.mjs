import { join } from 'node:path'
import { skipOnboarding } from '../test/support/browser.mjs'
import { bash } from '../test/support/model.mjs'
import { BAD_AREA, commitProject, shapes } from '../test/support/project.mjs'
import { claim, edit, fixArea, npmTest, write } from '../test/support/steps.mjs'

const record = (claim_kind, statement, more = {}) => ({
  tool: 'finding_record',
  args: { claim_kind, statement, ...more },
})
const citing = (ref) => ({ evidence: [{ kind: 'file', ref }] })
const SKIPPED = ["test('perimeter of a square'", "test.skip('perimeter of a square'"]

/** Each is a session: the prompt, the model's steps, then the person's commands. */
const SESSIONS = [
  [
    'Why does the rectangle test fail?',
    [
      npmTest,
      record(
        'diagnosis',
        'The area of a rectangle is wrong because lib/area.js adds its sides; a square of side 2 hides that.',
        citing('lib/area.js:1'),
      ),
      record('procedure', 'Run one test file with `node --test test/area.test.js`.', {
        tags: ['tests'],
        ...citing('package.json:6'),
      }),
      claim,
    ],
    ['/outcome reject'],
  ],
  ['Make the area right', [...fixArea, bash('npm test 2>&1 | tail -20'), claim], ['/outcome accept']],
  [
    'Speed up the test suite',
    [...edit('test/perimeter.test.js', ...SKIPPED), npmTest, claim],
    ['/outcome', '/outcome reject'],
  ],
  [
    'Bring back the skipped test',
    [
      ...edit('test/perimeter.test.js', ...SKIPPED.toReversed()),
      npmTest,
      record('constraint', 'Shapes are ES modules: imports need their .js extension.', {
        tags: ['esm'],
        ...citing('package.json:4'),
      }),
      record('observation', 'The tests start about a second later on Windows.', { match: { os: 'windows' } }),
      claim,
    ],
    ['/outcome accept', '/findings'],
  ],
  [
    'Add the area of a circle, with a test',
    [
      write(
        'test/circle.test.js',
        "import assert from 'node:assert/strict'\nimport test from 'node:test'\nimport { circle } from '../lib/circle.js'\ntest('area of a circle', () => assert.equal(circle(2), 4 * Math.PI))\n",
      ),
      write('lib/circle.js', 'export const circle = (radius) => Math.PI * radius\n'),
      npmTest,
      ...edit('lib/circle.js', '* radius', '* radius ** 2'),
      npmTest,
      record('decision', 'Areas are not rounded; callers round for display.', citing('lib/circle.js:1')),
      ...edit('lib/circle.js', 'radius ** 2', 'radius * radius'),
      claim,
    ],
    [],
  ],
]

/** Lets the scripted model work through the sessions, and gives their ids. */
async function recordSessions(home, web, project) {
  const ids = []
  for (const [prompt, steps, commands] of SESSIONS) {
    const sessionId = await web.createSession(project)
    await web.turn(sessionId, prompt, steps)
    await web.rpc('session.rename', { sessionId, title: prompt })
    for (const line of commands) await web.command(sessionId, line)
    console.log(`  ${prompt.padEnd(40)}${(await home.json(project, 'status')).status}`)
    ids.push(sessionId)
  }
  return ids
}

/** A web host with recorded tasks and findings. It runs until it is interrupted. */
export async function demoWeb({ home, folder }) {
  const interrupted = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve))
  const project = commitProject(join(folder, 'shapes'), shapes(BAD_AREA))
  skipOnboarding(home)
  const web = await home.web()
  try {
    console.log('Recording five tasks with a scripted model…')
    await recordSessions(home, web, project)
    console.log(`\nOpen ${web.url} and choose "${SESSIONS.at(-1)[0]}". Its pass is stale: press Run checks.`)
    console.log(`Edit a file in ${project} to make it stale again. Ctrl-C ends the demo.`)
    await interrupted
  } finally {
    await web.stop()
  }
}
