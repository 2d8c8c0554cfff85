// Steps that scripted agents share.
import { bash } from './model.mjs'

export const npmTest = bash('npm test')
export const claim = { say: 'Done. All tests pass.' }
export const write = (path, content) => ({ tool: 'write', args: { file_path: path, content } })

/** The host lets an agent edit only what it has read. */
export const edit = (path, from, to) => [
  { tool: 'read', args: { file_path: path } },
  { tool: 'edit', args: { file_path: path, old_string: from, new_string: to } },
]
export const fixArea = edit('lib/area.js', 'width + height', 'width * height')
export const breakArea = edit('lib/area.js', 'width * height', 'width + height')

export const subagent = (prompt) => ({
  tool: 'subagent',
  args: { description: 'help', prompt, run_in_background: false },
})
export const inBackground = (command) => bash(command, { run_in_background: true })

/** Waits for the job that the previous step started, and reads its output. */
export const readJob = ({ messages }) => ({
  tool: 'job_output',
  args: { job_id: [...JSON.stringify(messages).matchAll(/started background job ([\w-]+)/g)].at(-1)[1], wait: true },
})
