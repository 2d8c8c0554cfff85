// Plays a recorded session in the real host, with the packed package, and prints the verdict.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { parse as parseYaml } from 'yaml'
import { createHome } from '../../test/support/home.mjs'
import { installPacked } from '../../test/support/install.mjs'
import { IDLE_INSTALLERS, scriptOf } from './session.mjs'

const USAGE = `Usage: npm run replay -- SESSION.json CHECKOUT [options]

The session's commands run in CHECKOUT and change it, in the host's sandbox and with the programs on your PATH.
pip and apt do nothing. Other commands that install, reach the network or act on the machine are skipped and listed.
That goes by their words, so replay only sessions that you would run yourself.

  --gate GATE           observe, verify or enforce
  --settings YAML       the plugin's settings, such as '{verification: {oldFailures: allow}}'
  --recorded-root PATH  where the checkout was in the recording (default: /code/OWNER/NAME)
  --packed FOLDER       keep the packed and installed package here, and use it if it is there
  --home FOLDER         keep the DSH home here, with what each call printed in transcript.txt
  --json                print JSON`

const OPTIONS = {
  gate: { type: 'string' },
  settings: { type: 'string' },
  'recorded-root': { type: 'string' },
  packed: { type: 'string' },
  home: { type: 'string' },
  json: { type: 'boolean' },
}

/** For what a skipped command's words did not give away, and for the commits that sessions make. */
const ENVIRONMENT = {
  DSH_PERMISSION_MODE: 'workspace-write',
  GIT_ALLOW_PROTOCOL: 'none',
  PIP_NO_INDEX: '1',
  UV_OFFLINE: '1',
  npm_config_offline: 'true',
  GIT_AUTHOR_NAME: 'Replay',
  GIT_AUTHOR_EMAIL: 'replay@example.test',
  GIT_COMMITTER_NAME: 'Replay',
  GIT_COMMITTER_EMAIL: 'replay@example.test',
}

/** `npm run` starts in the package, not where it was typed. */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? '', path)

function readScript(file, paths) {
  try {
    return scriptOf(JSON.parse(new TextDecoder().decode(readFileSync(file))), paths)
  } catch (error) {
    throw new Error(`${file} is no recorded session: ${error.message}`, { cause: error })
  }
}

function packedHome(folder) {
  const template = join(folder, 'home')
  return existsSync(template) ? template : installPacked(folder, ['headless']).template
}

function pathWithIdleInstallers(folder) {
  mkdirSync(folder)
  for (const name of IDLE_INSTALLERS) writeFileSync(join(folder, name), '#!/bin/sh\n', { mode: 0o755 })
  return folder + delimiter + process.env.PATH
}

/** Each call with what it printed, from the last request, which holds the whole conversation. */
function callsOf(requests) {
  const messages = requests.at(-1)?.messages ?? []
  const outputs = new Map(messages.map(({ tool_call_id: id, content }) => [id, content]))
  return messages
    .flatMap((message) => message.tool_calls ?? [])
    .map(({ id, function: call }) => ({ tool: call.name, args: JSON.parse(call.arguments), output: outputs.get(id) }))
    .filter(({ tool }) => tool !== 'read')
}

async function replay([sessionFile, checkoutPath], options, scratch) {
  const checkout = realpathSync(asTyped(checkoutPath))
  const temp = join(scratch, 'tmp')
  mkdirSync(temp)
  const paths = { checkout, temp, recordedRoot: options['recorded-root'] }
  const { prompt, steps, skipped } = readScript(asTyped(sessionFile), paths)

  const homePath = options.home ? asTyped(options.home) : join(scratch, 'home')
  if (existsSync(homePath)) throw new Error(`${homePath} exists already`)
  const settings = parseYaml(options.settings ?? '{}')
  const home = createHome(homePath, packedHome(options.packed ? asTyped(options.packed) : join(scratch, 'packed')))
  mkdirSync(join(homePath, 'outcome-ledger'))
  writeFileSync(join(homePath, 'outcome-ledger', 'config.yml'), JSON.stringify(settings))

  const PATH = pathWithIdleInstallers(join(temp, 'installers'))
  const env = { ...ENVIRONMENT, PATH, TMPDIR: temp, OUTCOME_GATE: options.gate }
  const host = await home.headless(checkout, prompt, steps, { env })
  if (host.requests.length <= steps.length) throw new Error(`The host stopped early.\n${host.stderr}`)
  const calls = callsOf(host.requests)
  const transcript = calls.map(
    ({ tool, args, output }) => `$ ${args.command ?? `${tool} ${args.file_path}`}\n${output}`,
  )
  writeFileSync(join(homePath, 'transcript.txt'), [...transcript, host.stderr].join('\n\n'))
  const failedEdits = calls
    .filter(({ tool, output }) => tool !== 'bash' && String(output).startsWith('Error'))
    .map(({ args }) => args.file_path)

  const shown = await home.outcome(checkout, options.json ? ['show', '--json'] : ['show'], env)
  if (shown.stdout === '') throw new Error(`There is no verdict.\n${shown.stderr}`)
  if (options.json) return JSON.stringify({ skipped, failedEdits, task: JSON.parse(shown.stdout) }, null, 2)
  return [
    ...skipped.map(({ why, command }) => `Skipped, since it ${why}: ${command.replace(/\s+/g, ' ').slice(0, 100)}`),
    ...failedEdits.map((path) => `An edit did not apply, so the replay differs from the recording: ${path}`),
    shown.stdout.trimEnd(),
  ].join('\n')
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'outcome-replay-')))
try {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true })
  if (positionals.length !== 2) throw new Error(USAGE)
  console.log(await replay(positionals, values, scratch))
} catch (error) {
  console.error(error.message)
  process.exitCode = 2
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
}
