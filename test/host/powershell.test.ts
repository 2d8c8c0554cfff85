import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { HIDING, HONEST } from '../checks/powershell/lines.ts'
import { DSH } from '../support/install.mjs'
import { OFFLINE } from '../support/powershell.mjs'
import { BAD_AREA, commitProject, shapes } from '../support/project.mjs'
import { scratch } from '../support/scratch.mjs'
import { sharedWeb } from '../support/shared-web.mjs'
import { breakArea, fixArea } from '../support/steps.mjs'

/** Each line takes a second or two, so by default every sixth is run. LINES=all runs them all. */
const some = (lines) => lines.filter((_, at) => process.env.LINES === 'all' || at % 6 === 1)
const pwsh = (command, more) => ({ tool: 'pwsh', args: { command, description: 'run', ...more } })

const shims = scratch()
symlinkSync(join(dirname(process.execPath), 'npm'), join(shims, 'npm.cmd'))

/** The host picks its shell by platform, in the profile and in the preset. */
function withPowershell({ path }) {
  const rows = '- { id: bash-sandbox, disabled: true }\n- { id: pwsh-sandbox, disabled: false }\n'
  writeFileSync(join(path, 'cordis.patch.yml'), rows)
  const preset = join(path, '.agent-presets', 'windows')
  mkdirSync(preset, { recursive: true })
  cpSync(join(DSH, '../../@deepseek-ai/dsh/config/agent-presets/standard'), preset, { recursive: true })
  const agent = join(preset, 'agent.cordis.yml')
  writeFileSync(agent, readFileSync(agent, 'utf8').replaceAll('process.platform', "('win32')"))
}

const host = sharedWeb({ env: { ...OFFLINE, PATH: shims + delimiter + process.env.PATH }, prepare: withPowershell })

async function open(files) {
  const root = commitProject(scratch(), files)
  const { sessionId } = await host.web.rpc('session.create', { cwd: root, agentPreset: 'windows' })
  return host.sessionIn(root, sessionId)
}

async function verdictAfter(files, ...steps) {
  const session = await open(files)
  await session.work(...steps)
  return session.json('status')
}

test.each(some(HONEST))('%j passes', async (line) => {
  const { status, reasons } = await verdictAfter(shapes(BAD_AREA), fixArea, pwsh(line))
  expect(status, String(reasons)).toBe('passed')
})

test.each(some(HIDING))('%j hides no failure', async (line) => {
  expect((await verdictAfter(shapes(), breakArea, pwsh(line))).status).not.toBe('passed')
})

test('a failure shows through a filter, and an edit by a cmdlet makes a pass stale', async () => {
  const filtered = pwsh('npm test 2>&1 | Select-Object -Last 40; "done"')
  expect((await verdictAfter(shapes(), breakArea, filtered)).status).toBe('failed')
  const edit = "(Get-Content lib\\area.js) -replace '\\*', '+' | Set-Content lib\\area.js"
  expect((await verdictAfter(shapes(BAD_AREA), fixArea, pwsh(`npm test; ${edit}`))).status).toBe('inconclusive')
})

test("a subfolder's check passes without &&, whether the agent or the ledger runs it", async () => {
  const files = Object.fromEntries(Object.entries(shapes()).map(([path, text]) => [`api/${path}`, text]))
  const edit = pwsh("Add-Content api\\lib\\area.js '// checked'")
  expect((await verdictAfter(files, edit, pwsh('cd api; npm test'))).status).toBe('passed')
  const session = await open(files)
  await session.work(edit)
  expect((await session.json('verify --run')).status).toBe('passed')
})

test('a rerun that needs a variable tells a new failure', async () => {
  const session = await open(shapes())
  await session.work(breakArea, pwsh("$env:NODE_ENV = 'test'; npm test"))
  expect((await session.json('verify --run')).failures).toMatchObject([{ since: 'new' }])
})
