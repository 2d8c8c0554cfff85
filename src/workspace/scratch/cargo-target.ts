// A copy builds in a target folder of its own. It starts with what the original has built of packages from a registry or
// from git, which may take minutes. The project's own crates are left out, so nothing vouches for code that was not compiled.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse as parseToml } from 'smol-toml'
import { RERUN_LIMITS } from '../../domain/limits.ts'
import type { Pace } from '../pace.ts'

/** Cargo ends the name of each thing that it builds with a hash. */
const UNIT = /^(.+)-([\da-f]{16})(?:\.|$)/

function externalPackages(lockFile: string): Set<string> {
  const packages = (parseToml(readFileSync(lockFile, 'utf8')).package ?? []) as { name: string; source?: string }[]
  const own = new Set(packages.filter(({ source }) => !source).map(({ name }) => name))
  return new Set(packages.map(({ name }) => name).filter((name) => !own.has(name)))
}

async function copyUnits(from: string, to: string, packages: ReadonlySet<string>, pace: Pace): Promise<void> {
  const namesIn = (folder: string): string[] => (existsSync(join(from, folder)) ? readdirSync(join(from, folder)) : [])
  const units = namesIn('.fingerprint').map((name) => UNIT.exec(name) ?? [])
  const hashes = new Set(units.filter(([, name = '']) => packages.has(name)).map(([, , hash]) => hash))
  let bytes = 0
  const fits = (path: string): boolean => (bytes += lstatSync(path).size) <= RERUN_LIMITS.copyBytes
  // The records come last: Cargo builds again whatever has none.
  for (const folder of ['deps', 'build', '.fingerprint']) {
    for (const name of namesIn(folder).filter((each) => hashes.has(UNIT.exec(each)?.[2]))) {
      cpSync(join(from, folder, name), join(to, folder, name), {
        recursive: true,
        preserveTimestamps: true,
        filter: fits,
      })
      if (bytes > RERUN_LIMITS.copyBytes) return
      if (pace.due) await pace.rest()
    }
  }
}

/** The first of `folders` that has a lockfile is Cargo's workspace. */
export async function seedCargoTarget(folders: readonly string[], target: string, pace: Pace): Promise<void> {
  const workspace = folders.find((folder) => existsSync(join(folder, 'Cargo.lock')))
  if (workspace === undefined) return
  const built = resolve(workspace, process.env.CARGO_TARGET_DIR ?? 'target', 'debug')
  try {
    await copyUnits(built, join(target, 'debug'), externalPackages(join(workspace, 'Cargo.lock')), pace)
  } catch {
    // It only saves time.
  }
}
