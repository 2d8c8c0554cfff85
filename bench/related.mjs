// The CPU time of finding the nearest tests, as a multiple of reading every test file once.
// Usage: node bench/related.mjs [CHECKOUT CHANGED_FILE…]. Without a checkout, a project of Django's size is made up.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { childPrograms as programs } from '../src/workspace/child-programs.ts'
import { findRelatedTests } from '../src/workspace/related/index.ts'
import { commitProject } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio } from './support/measure.mjs'

function madeUpProject() {
  const files = {}
  for (let n = 0; n < 900; n++) {
    const [area, module] = [`area${n % 30}`, `module${n}`]
    files[`shop/${area}/${module}.py`] = `def work${n}(): pass\n`
    files[`tests/${area}/test_${module}.py`] =
      `from shop.${area} import ${module}\n` + `def test_it():\n    assert ${module}.work${n}() is None\n`.repeat(250)
    for (let page = 0; page < 5; page++) files[`shop/${area}/pages/${module}-${page}.html`] = ''
  }
  return [commitProject(benchFolder(), files), 'shop/area7/module7.py']
}

async function cpuMs(work) {
  const start = process.cpuUsage()
  await work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / 1000
}

const [root, ...paths] = process.argv.length > 3 ? process.argv.slice(2) : madeUpProject()
const files = execFileSync('git', ['ls-files', '-z'], { cwd: root, maxBuffer: 2 ** 28 })
  .toString()
  .split('\0')
const changed = paths.map((path) => ({ path, status: 'modified' }))
let tests = []
const find = async () => ({ tests } = await findRelatedTests({ root, programs, files, changed }))

const first = await cpuMs(find)
const { warm, reading } = await inTurns(9, {
  warm: () => cpuMs(find),
  reading: () => cpuMs(() => tests.map((path) => readFileSync(join(root, path), 'utf8').split('\n').length)),
})
console.log(`${files.length} files, ${tests.length} with tests. Git's own time is left out.`)
printRatio('the first time', [first], [median(reading)], `${first.toFixed(0)} ms`)
printRatio('once warm', warm, reading, `${median(warm).toFixed(0)} ms`)
