import { existsSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

/** Windows looks in the working folder first, where a repository may keep a `git.exe` of its own. So the program gets its full path. */
export function withInstalledProgram([program = '', ...args]: readonly string[]): string[] {
  if (process.platform !== 'win32' || isAbsolute(program)) return [program, ...args]
  const folders = (process.env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute)
  const path = folders.map((folder) => join(folder, `${program}.exe`)).find(existsSync)
  if (path === undefined) throw new Error(`${program}.exe is not on the PATH`)
  return [path, ...args]
}
