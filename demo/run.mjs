// Installs the packed package into the real host, and lets a scripted model work in it. No API key is needed.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { createHome } from '../test/support/home.mjs'
import { installPacked } from '../test/support/install.mjs'

const {
  values: { web },
} = parseArgs({ options: { web: { type: 'boolean' } } })
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'outcome-demo-')))
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))

console.log('Packing the plugin and installing it into a scratch DSH home…')
const { template } = installPacked(join(folder, 'packed'), web ? ['headless', 'web'] : ['headless'])
const stage = { home: createHome(join(folder, 'home'), template), folder }

if (web) await (await import('./web.mjs')).demoWeb(stage)
else {
  await (await import('./verdicts.mjs')).demoVerdicts(stage)
  await (await import('./reruns.mjs')).demoReruns(stage)
  await (await import('./findings.mjs')).demoFindings(stage)
}
