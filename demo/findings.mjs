import { join } from 'node:path'
import { commitProject, writeFiles } from '../test/support/project.mjs'

const STATEMENT = 'The dev server listens on port 3000'
const RECORD = {
  tool: 'finding_record',
  args: { statement: STATEMENT, claim_kind: 'observation', evidence: [{ kind: 'file', ref: 'config.yml:2' }] },
}

/** One finding through five sessions. Each line is what the model was sent, as it came. */
export async function demoFindings({ home, folder }) {
  const [shop, blog] = ['shop', 'blog'].map((name) =>
    commitProject(join(folder, name), { 'config.yml': `name: ${name}\nport: 3000\n` }),
  )

  async function session(story, project, prompt, expected, steps = []) {
    const { requests, exitCode, stderr } = await home.headless(project, prompt, steps)
    const told = requests
      .at(-1)
      ?.messages.flatMap(({ role, content }) => (role === 'assistant' ? [] : String(content).split('\n')))
      .filter((line) => /olf-\w+ \[/.test(line))
      .join('\n')
    if (exitCode !== 0 || !expected.test(told))
      throw new Error(`${story} The host exited with ${exitCode}, and the model was told: ${told}\n${stderr}`)
    console.log(`\n${story}\n   person: ${prompt}\n   ledger: ${told.replace(/^- /, '') || '(nothing)'}`)
  }

  await session('An agent records what it learned, and cites a line.', shop, 'Look around.', /^Recorded .*supported/, [
    RECORD,
  ])
  await session(
    'A later session on the same subject receives it.',
    shop,
    'Start the dev server.',
    /supported.*port 3000/,
  )
  await session('An unrelated task does not.', shop, 'Fix the typo in the README.', /^$/)
  await session('Neither does another project.', blog, 'Start the dev server.', /^$/)
  writeFiles(shop, { 'config.yml': 'name: shop\nport: 4000\n' })
  await session(
    'The cited line changes, and it is no longer given as fact.',
    shop,
    'Start the dev server.',
    /to be rechecked/,
  )
}
