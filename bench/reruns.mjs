// What reruns cost: the copy, the start store, and a usual fix. Usage: node bench/reruns.mjs [files]
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { openLedger } from '../src/service/ledger.ts'
import { newTask } from '../src/service/tasks/new-task.ts'
import { verifyTask } from '../src/service/verify/verify.ts'
import { childPrograms } from '../src/workspace/child-programs.ts'
import { ScratchCopy } from '../src/workspace/scratch/scratch-copy.ts'
import { takeSnapshot } from '../src/workspace/snapshot.ts'
import { BAD_AREA, commitProject, GOOD_AREA, shapes, writeFiles } from '../test/support/project.mjs'
import { benchFolder, inTurns, median, printRatio, timed } from './support/measure.mjs'

const folder = benchFolder()
const ledgerWith = (reruns) =>
  openLedger({ home: join(folder, `home-${reruns}`), settings: { verification: { reruns } } })
const [withReruns, withoutReruns] = [await ledgerWith(true), await ledgerWith(false)]
const sources = (count, value) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/m${n % 100}/file${n}.js`,
      `export const v${n} = ${value}\n`.repeat(100),
    ]),
  )

async function measureCopy(root, files) {
  const snapshot = await takeSnapshot(root, { programs: childPrograms })
  const busy = []
  const times = await inTurns(3, {
    async ours() {
      let copy
      const before = process.cpuUsage()
      const took = await timed(
        async () => (copy = await ScratchCopy.of({ root, snapshot, withIgnored: true, exclude: [] })),
      )
      const { user, system } = process.cpuUsage(before)
      busy.push((user + system) / 1000)
      await copy.remove()
      return took
    },
    async cp() {
      const took = await timed(() => execFileSync('cp', ['-a', join(root, 'src'), join(folder, 'cp')]))
      rmSync(join(folder, 'cp'), { recursive: true })
      return took
    },
  })
  console.log(
    `A scratch copy of ${files} files takes ${Math.round(median(times.ours))} ms, ${Math.round(median(busy))} ms of CPU (limit 2 s for 10,000)`,
  )
  printRatio('Over `cp -a`', times.ours, times.cp)
}

async function measureStartStore(root) {
  let round = 0
  const opening = (ledger) => () => {
    writeFiles(root, sources(20, ++round))
    return timed(() => newTask(ledger, { cwd: root, programs: childPrograms }, 'Work'))
  }
  const times = await inTurns(5, { kept: opening(withReruns), plain: opening(withoutReruns) })
  printRatio('Opening a task with 20 changed files, over no start store', times.kept, times.plain)
}

async function measureFix() {
  const files = shapes(BAD_AREA)
  for (let n = 0; n < 6; n++) files[`test/other${n}.test.js`] = files['test/perimeter.test.js']
  const root = commitProject(join(folder, 'fix'), files)
  const fixed = {
    'lib/area.js': GOOD_AREA,
    'test/area.test.js': `${files['test/area.test.js']}test('a door', () => assert.equal(area(1, 2), 2))\n`,
  }
  const place = { cwd: root, programs: childPrograms }
  const verifying = (ledger) => async () => {
    writeFiles(root, files)
    const { id } = await newTask(ledger, place, 'Fix it')
    writeFiles(root, fixed)
    return timed(() => verifyTask(ledger, place, id, { run: 'all' }))
  }
  const times = await inTurns(3, { rerun: verifying(withReruns), check: verifying(withoutReruns) })
  const added = times.rerun.map((took, round) => took - times.check[round])
  printRatio('Reruns of a fix in 1 of 8 test files, over the check', added, times.check, 'limit 2x')
}

const files = Number(process.argv[2] ?? 10_000)
const large = commitProject(join(folder, 'large'), sources(files, 0))
await measureCopy(large, files)
await measureStartStore(large)
await measureFix()
