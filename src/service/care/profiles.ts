import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export interface Profile {
  name: string
  /** Of this plugin; null where it is not installed. */
  version: string | null
  hasOutcomeLoop: boolean
}

function manifestOf(...folder: string[]): { version?: string; dependencies?: Record<string, string> } | undefined {
  try {
    return JSON.parse(readFileSync(join(...folder, 'package.json'), 'utf8'))
  } catch {
    return undefined
  }
}

/** The host links its own packages into the home when it starts. */
export const hostVersionIn = (home: string): string | undefined =>
  manifestOf(home, 'profiles', 'node_modules', '@deepseek-ai', 'dsh')?.version

export function profilesOf(home: string): Profile[] {
  const folder = join(home, 'profiles')
  let names: string[]
  try {
    names = readdirSync(folder).sort()
  } catch {
    return []
  }
  return names.flatMap((name) => {
    const manifest = manifestOf(folder, name)
    if (!manifest) return []
    const has = (dependency: string): boolean => manifest.dependencies?.[dependency] !== undefined
    const version = has('dsh-outcome-ledger')
      ? manifestOf(folder, name, 'node_modules', 'dsh-outcome-ledger')?.version
      : undefined
    return { name, version: version ?? null, hasOutcomeLoop: has('dsh-outcome-loop') }
  })
}
