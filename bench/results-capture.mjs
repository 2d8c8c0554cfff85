// Runs the real tools in test/checks/results/projects.mjs, and replaces their rows in the fixture:
// node bench/results-capture.mjs TOOL…
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { hostname, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { PROJECTS } from '../test/checks/results/projects.mjs'
import { readRows } from '../test/checks/score.mjs'

const FIXTURE = new URL('../test/checks/fixtures/results.jsonl', import.meta.url)
const bash = (command, cwd) => spawnSync('bash', ['-c', command], { cwd, encoding: 'utf8', timeout: 300_000 })

function capture(tool) {
  const { files, setUp = ':', runs = [], listing = [], broken = [], others = [] } = PROJECTS[tool]
  const root = mkdtempSync(join(tmpdir(), 'shop-'))
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const program = bash(`command -v ${tool}`).stdout.trim()
  if (program.includes('node_modules')) symlinkSync(join(program, '../..'), join(root, 'node_modules'))
  bash(setUp, root)
  // The fixture names nothing of the machine that it was made on.
  const anonymous = (text) =>
    text
      .replaceAll(root, '/home/dev/shop')
      .replaceAll(/\/[\w./-]+(?=\/django\/(?:core|conf|test|__main__))/g, '/usr/lib/python3')
      .replaceAll(hostname(), 'dev')
      .replaceAll(/(?:\.\.\/)*[\w./-]*\/node_modules\//g, '/home/dev/shop/node_modules/')
      .replaceAll(/\/[\w./-]+(?=\/(?:lib\/python|bin\/python|lib\/dotnet))/g, '/usr')
  const rows = [runs, listing, broken, others].flat().map((command) => {
    const { stdout, stderr, status } = bash(command, root)
    return { tool, command, stdout: anonymous(stdout), stderr: anonymous(stderr), exitCode: status }
  })
  rmSync(root, { recursive: true })
  return rows
}

for (const tool of process.argv.slice(2)) {
  const rows = capture(tool)
  const kept = existsSync(FIXTURE) ? readRows(FIXTURE).filter((row) => row.tool !== tool) : []
  writeFileSync(FIXTURE, [...kept, ...rows].map((row) => `${JSON.stringify(row)}\n`).join(''))
}
