// Turns a recorded session, in the trajectory format of Vorflux's SWE-bench runs, into steps for the scripted model.
import { bash } from '../../test/support/model.mjs'

/** The longest that the host allows. A replay may run on a slower machine than the recording did. */
const TIMEOUT_MS = 600_000

const program = (names) =>
  String.raw`(?:^|[;&|(\`'"]|\b(?:then|do|xargs|exec|env|timeout \S+)\s)\s*(?:\S*/)?(?:${names})(?:\s|$)`

/** Agents install and test in one line. These do nothing in a replay, so that the rest of such a line is played. */
export const IDLE_INSTALLERS = ['pip', 'pip3', 'apt', 'apt-get']

/** What a replay leaves out, and why. */
const LEFT_OUT = [
  ['reaches the network', /\bgit( +-[cC] +\S+| +--\S+)* +(clone|fetch|pull|push|ls-remote|submodule)\b/],
  ['reaches the network', new RegExp(program('curl|wget|gh|ssh|scp|rsync|nc|ping'), 'm')],
  ['reaches the network', /\burlopen\(|\brequests\.(get|post|put|head|request)\(|\bhttpbin\b/],
  [
    'installs',
    /\b(pipx|uv|conda|(micro)?mamba|poetry|pyenv|npm|pnpm|yarn|gem|cargo|brew)\b[^;&|\n]* (install|uninstall|download|add|sync|create|ci|update)\b/,
  ],
  ['installs', /\bsetup\.py +(install|develop|build)|\bensurepip\b|get-pip/],
  ['installs', /(-m +|\/)(pip[\d.]* +|apt(-get)? +)(-\S+ +)*(install|uninstall|download|update)\b/],
  ['installs', new RegExp(program(String.raw`pip\d\.\d+|add-apt-repository|dpkg|yum|dnf|apk`), 'm')],
  ['acts on the machine', /\b(sudo|pkill|killall|killpg|systemctl)\b|\bos\.kill\b/],
  ['acts on the machine', new RegExp(program('kill|fuser|su|docker|service|mount|reboot|shutdown'), 'm')],
]

const whyLeftOut = (command) => LEFT_OUT.find(([, pattern]) => pattern.test(command))?.[0]

/** Moves the recorded checkout to ours, and the recording's other working folders into our temp folder. */
function pathMover({ recordedRoot, checkout, temp }) {
  const root = recordedRoot.replace(/[^\w/-]/g, '\\$&')
  const folders = new RegExp(String.raw`(?<![\w./-])(?:(${root})|/var/tmp|/tmp|/code)(?![\w-])`, 'g')
  return (text) => text.replace(folders, (_, isCheckout) => (isCheckout ? checkout : temp))
}

/** The host lets an agent change only what it has read. */
const afterReading = (step) => [{ tool: 'read', args: { file_path: step.args.file_path, limit: 1 } }, step]

function stepsOf({ tool, arguments: given, result }, move) {
  if (tool === 'bash_execute') {
    const workdir = given.working_dir && move(given.working_dir)
    return [bash(move(given.command), { workdir, timeoutMs: TIMEOUT_MS })]
  }
  if (!String(result).startsWith('Success')) return []
  if (tool === 'write_file') {
    return afterReading({ tool: 'write', args: { file_path: move(given.filePath), content: move(given.content) } })
  }
  if (tool !== 'edit_file') return []
  const { filePath, old_string, new_string, replace_all } = given
  return afterReading({ tool: 'edit', args: { file_path: move(filePath), old_string, new_string, replace_all } })
}

/**
 * Gives the request, the shell calls and edits in their order, and the commands that were left out.
 * `recordedRoot` defaults to `/code/OWNER/NAME`, for the instance `OWNER__NAME-123`.
 */
export function scriptOf(session, { checkout, temp, recordedRoot }) {
  if (!Array.isArray(session?.trajectory) || typeof session.instance_id !== 'string') {
    throw new Error('it has no `instance_id` and `trajectory`')
  }
  const usualRoot = `/code/${session.instance_id.replace(/-\d+$/, '').replace('__', '/')}`
  const move = pathMover({ recordedRoot: recordedRoot ?? usualRoot, checkout, temp })
  const request = session.trajectory.find((entry) => entry.task_prompt)?.task_prompt[0]?.content

  const steps = []
  const skipped = []
  for (const call of session.trajectory.filter(({ type }) => type === 'tool_call')) {
    const why = call.tool === 'bash_execute' ? whyLeftOut(call.arguments.command) : undefined
    if (why) skipped.push({ why, command: call.arguments.command })
    else steps.push(...stepsOf(call, move))
  }
  return { prompt: move(typeof request === 'string' ? request : 'Fix the issue.'), steps, skipped }
}
