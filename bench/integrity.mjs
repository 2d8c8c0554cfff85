// Measures the reading of tests on projects of your choice.
//   list DIR                  the tests found, one a line
//   compare OLD NEW COMMAND   what test-integrity reports between two trees
//   scale                     time for 4 times the input, on the worst shapes (4 is linear)
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { inEnglish } from '../src/domain/reasons/reason.ts'
import { compareTests } from '../src/integrity/compare.ts'
import { describeFile } from '../src/integrity/describe.ts'
import { bearsOnTests } from '../src/integrity/roles.ts'
import { PATHS, PIECES } from '../test/integrity/odd-input.ts'

async function readTree(root) {
  const files = new Map()
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = relative(root, join(entry.parentPath, entry.name))
    if (entry.isFile() && bearsOnTests(path))
      files.set(path, await describeFile(path, readFileSync(join(root, path), 'utf8')))
  }
  return files
}

async function list(root) {
  for (const [path, { tests }] of await readTree(root))
    for (const { state, name, title } of tests) console.log([path, state, name, title].join('\t').replaceAll('\n', ' '))
}

async function compare(old, now, command) {
  const [before, after] = [await readTree(old), await readTree(now)]
  const changes = [...new Set([...before.keys(), ...after.keys()])].map((path) => ({
    path,
    before: before.get(path),
    after: after.get(path),
  }))
  const reports = compareTests(changes, { runners: [], commands: [command] })
  for (const { reason } of reports) console.log(inEnglish(reason))
  console.log(`${reports.length} reports on ${[...before.values()].flatMap((file) => file.tests).length} tests`)
}

async function time(path, text) {
  const start = performance.now()
  const file = await describeFile(path, text)
  compareTests([{ path, before: file, after: file }], { runners: [], commands: [] })
  return performance.now() - start
}

async function scale() {
  const rows = []
  for (const path of PATHS) {
    for (const piece of PIECES) {
      const fill = (size) => piece.repeat(size / piece.length)
      const large = await time(path, fill(32_000))
      if (large < 100) continue
      const best = async (size) => Math.min(await time(path, fill(size)), await time(path, fill(size)))
      const [small, ms] = [await best(16_000), await best(64_000)]
      rows.push({ path, piece, ms: Math.round(ms), ratio: Number((ms / small).toFixed(1)) })
    }
  }
  console.log(`${PATHS.length * PIECES.length} shapes; ${rows.length} took over 100 ms for 32 kB`)
  console.table(rows.sort((a, b) => b.ms - a.ms).slice(0, 40))
}

const [verb, ...operands] = process.argv.slice(2)
await { list, compare, scale }[verb](...operands)
