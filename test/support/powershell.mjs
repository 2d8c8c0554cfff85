import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }

/** Runs a script in one real PowerShell. It reads `$data`, and what it returns comes back through JSON. */
export function inPowershell(folder, script, data, env = {}) {
  writeFileSync(join(folder, 'data.json'), JSON.stringify(data))
  const whole = `$data = Get-Content data.json -Raw | ConvertFrom-Json\nConvertTo-Json -Depth 9 -Compress -EscapeHandling EscapeNonAscii @(& {\n${script}\n})`
  writeFileSync(join(folder, 'driver.ps1'), whole)
  const printed = execFileSync('pwsh', ['-NoProfile', '-NonInteractive', '-File', 'driver.ps1'], {
    cwd: folder,
    env: { ...process.env, ...OFFLINE, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  })
  return JSON.parse(printed.trim().split('\n').at(-1))
}
