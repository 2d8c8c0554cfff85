// Whether a program outside the fingerprint, such as one in a virtual environment, is somebody's own work.
import { hash } from 'node:crypto'
import { globSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readSmallText } from './project-files.ts'

const INTERPRETER = /^(?:python[\d.]*w?|pypy[\d.]*|node|ruby|php|java|go|cargo|rustup|dotnet|bun)(?:\.exe)?$/i
const IN_A_PACKAGE = /[\\/](?:node_modules|site-packages)[\\/]/
const EXECUTABLE_FORMATS = ['7f454c46', 'cffaedfe', 'cafebabe', '4d5a']

function isCompiledInterpreter(file: string): boolean {
  if (!INTERPRETER.test(basename(file))) return false
  const magic = readFileSync(file).toString('hex', 0, 4)
  return EXECUTABLE_FORMATS.some((format) => magic.startsWith(format))
}

/** pip and uv list each script that they write, with its hash, in the RECORD of its package. */
function isListedByInstaller(file: string): boolean {
  const entry = `${basename(file)},sha256=${hash('sha256', readFileSync(file), 'base64url')}`
  const prefix = dirname(dirname(file))
  const records = globSync(['lib/python*/site-packages/*.dist-info/RECORD', 'Lib/site-packages/*.dist-info/RECORD'], {
    cwd: prefix,
  })
  return records.some((record) => readSmallText(join(prefix, record))?.includes(entry))
}

/** The program was written after that time, and not by a package's installer. */
export function wasWrittenSince(path: string, time: number): boolean {
  try {
    const file = realpathSync.native(path)
    const stats = statSync(file)
    if (!stats.isFile() || stats.ctimeMs < time || IN_A_PACKAGE.test(file)) return false
    return !isCompiledInterpreter(file) && !isListedByInstaller(file)
  } catch {
    // Most folders on a PATH do not hold the program.
    return false
  }
}
