// Packs the package and installs it into the pinned host, as a user would.
import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))
export const DSH = join(CHECKOUT, '.toolchain', 'host', 'node_modules', '.bin', 'dsh')

/** A loopback port that nothing serves: DSH must never fall back to the public API. */
export const OFFLINE = {
  DEEPSEEK_BASE_URL: 'http://127.0.0.1:9/v1',
  DEEPSEEK_API_KEY: 'scripted',
  DSH_TELEMETRY_MODE: 'DISABLED',
}

function pack(folder) {
  mkdirSync(folder, { recursive: true })
  const output = execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], {
    cwd: CHECKOUT,
    encoding: 'utf8',
  })
  return join(folder, output.trim().split('\n').at(-1))
}

export function dshPlugin(home, profile, ...args) {
  return execFileSync(DSH, ['plugin', '--profile', profile, ...args], {
    env: { ...process.env, ...OFFLINE, DSH_HOME: home },
    encoding: 'utf8',
    stdio: 'pipe',
  })
}

/** Gives a home that `createHome` copies. */
export function installPacked(folder, profiles = ['headless', 'web']) {
  const tarball = pack(folder)
  const template = join(folder, 'home')
  for (const profile of profiles) dshPlugin(template, profile, 'add', tarball)
  return { tarball, template }
}
