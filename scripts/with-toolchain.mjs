// Runs a command with all that development needs, installing what is missing. Works on Node 20.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const toolchain = join(root, '.toolchain')
const windows = process.platform === 'win32'

const run = (command, args, options) =>
  spawnSync(command, args, { cwd: root, stdio: 'inherit', shell: windows, ...options })

function setUp(what, command, args, cwd = root) {
  console.error(`Installing ${what}…`)
  if (run(command, args, { cwd, stdio: ['ignore', 2, 2] }).status === 0) return
  console.error(`Could not install ${what}: \`${command} ${args.join(' ')}\` failed.`)
  process.exit(1)
}

/** Runs `install` unless the lockfile is the one that was last installed into `folder`. */
function whenChanged(lockfile, folder, install) {
  const stamp = join(folder, 'node_modules', '.installed-lockfile')
  const digest = createHash('sha256').update(readFileSync(lockfile)).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  install()
  writeFileSync(stamp, digest)
}

const works = (program) => run(program, ['--version'], { stdio: 'ignore' }).status === 0

/** The folder of a program from conda-forge, which is installed on first need. */
function fromCondaForge({ program, spec, need }) {
  const prefix = join(toolchain, program)
  const folders = windows ? [prefix, join(prefix, 'bin')] : [join(prefix, 'bin')]
  if (folders.some((folder) => ['', '.exe', '.cmd'].some((end) => existsSync(join(folder, program + end)))))
    return folders.join(delimiter)
  const installer = ['micromamba', 'mamba', 'conda'].find(works)
  if (!installer) {
    console.error(`${need} Install it, or micromamba, with which this script fetches it.`)
    process.exit(1)
  }
  const channel = ['--override-channels', '-c', 'conda-forge']
  setUp(`${spec} from conda-forge`, installer, ['create', '-y', '-q', '-p', prefix, ...channel, spec])
  return folders.join(delimiter)
}

function nodeFolder() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major >= 24 || (major === 22 && minor >= 19)) return dirname(process.execPath)
  const need = `DSH needs Node 22.19 or later, and this is ${process.version}.`
  return fromCondaForge({ program: 'node', spec: 'nodejs=24', need })
}

process.env.PATH = [nodeFolder(), join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

whenChanged(join(root, 'package-lock.json'), root, () => setUp('dependencies', 'npm', ['ci', '--ignore-scripts']))

// npm never finishes resolving the host's peers, so the host is a pnpm project of its own.
const pinned = join(root, 'test', 'host', 'pinned')
const host = join(toolchain, 'host')
whenChanged(join(pinned, 'pnpm-lock.yaml'), host, () => {
  cpSync(pinned, host, { recursive: true })
  setUp('the pinned DSH host', 'pnpm', ['install', '--frozen-lockfile'], host)
})

const [command, ...args] = process.argv.slice(2)
if (command === 'vitest' && !works('pwsh')) {
  const folder = fromCondaForge({ program: 'pwsh', spec: 'powershell=7', need: 'The tests need PowerShell 7.' })
  process.env.PATH += delimiter + folder
}
const { status, error } = run(command, args)
if (error) console.error(error.message)
process.exit(status ?? 1)
