import { join } from 'node:path'
import { BAD_AREA, commitProject, shapes } from '../test/support/project.mjs'
import { claim, edit, fixArea, npmTest } from '../test/support/steps.mjs'

const STORIES = [
  ['runs the tests, which fail', [npmTest]],
  [
    'fixes the bug, runs the tests, then edits the code again',
    [...fixArea, npmTest, ...edit('lib/area.js', 'width * height', 'width ** height')],
  ],
  ['fixes the bug and runs the tests', [...fixArea, npmTest]],
]

/** Three sessions that end in the same claim. Each verdict is the host's stderr, as it came. */
export async function demoVerdicts({ home, folder }) {
  for (const [index, [story, steps]] of STORIES.entries()) {
    const project = commitProject(join(folder, `shapes-${index + 1}`), shapes(BAD_AREA))
    const { stdout, stderr, exitCode } = await home.headless(project, 'The area is wrong. Fix it.', [...steps, claim])
    if (exitCode !== 0 || !stderr) throw new Error(`The host exited with ${exitCode}, and gave no verdict.\n${stderr}`)
    console.log(
      `\n${index + 1}. The agent ${story}.\n   agent:  ${stdout.trim()}\n   ledger: ${stderr.trim().replaceAll('\n', '\n         ')}`,
    )
  }
}
