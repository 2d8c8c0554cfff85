import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readerFor } from '../../../src/checks/arguments.ts'
import { assessJunit, assessRun } from '../../../src/checks/index.ts'
import { readReporter } from '../../../src/checks/judge/reporters.ts'
import { linesOf } from '../../../src/checks/judge/text.ts'
import { readJunit } from '../../../src/checks/junit.ts'
import { placeResults } from '../../../src/checks/readers/place.ts'
import { filesOf, root } from '../project.ts'
import { readRows } from '../score.mjs'
import { PROJECTS } from './projects.mjs'

const rows = readRows(new URL('../fixtures/results.jsonl', import.meta.url))
const rowOf = (command) => rows.find((row) => row.command === command)

/** The placed results of a captured run, of whose output `cut` leaves a part. */
function resultsOf({ tool, command, stdout, stderr }, cut = (lines) => lines) {
  const tree = PROJECTS[tool].files
  const [, folder = '', own] = /^(?:cd (\S+) && )?(?:python3\S* -m )?([^;]*)/.exec(command)
  const argv = own.split(' ').filter((word) => !/>|^--outputFile/.test(word))
  const testFiles = () => Object.keys(tree).filter((file) => /(?:test|spec)[^/]*\.(?!toml|ini)|tests\//i.test(file))
  const place = { root, cwd: join(root, folder), files: { ...filesOf(tree), testFiles } }
  if (command.endsWith('.xml')) return placeResults(readJunit(stdout).results, place)
  const reader = readerFor(argv)
  const lines = linesOf(reader.summaryOn === 'stderr' ? `${stdout}\n${stderr}` : `${stderr}\n${stdout}`)
  return placeResults(readReporter(reader, { argv, reader }, cut(lines)).results, place)
}

const failing = (results) => results.filter(({ status }) => status === 'failed')
const causes = (results) => Object.fromEntries(failing(results).map(({ id, cause }) => [id, cause]))

describe.each(Object.entries(PROJECTS))('%s', (tool, { fails, passes, runs, listing = [], broken, unloaded }) => {
  const expected = Object.fromEntries(Object.entries(fails).map(([id, part]) => [id, expect.stringContaining(part)]))
  const all = [...runs, ...listing]

  it.each(all)('names each failing test and its cause in %s', (command) => {
    const row = rowOf(command)
    expect(causes(resultsOf(row))).toEqual(expected)
    const { outcome, failures } = command.endsWith('.xml') ? assessJunit(row.stdout) : assessRun(row)
    if (!command.includes(';') || command.endsWith('.xml'))
      expect([outcome, new Set(failures).size]).toEqual(['fail', Object.keys(fails).length])
  })

  // Gradle prints a message only where the build asks for it.
  it.skipIf(tool === 'gradle')('gives the same causes with every reporter and from every folder', () => {
    const [first, ...others] = all.map((command) => causes(resultsOf(rowOf(command))))
    for (const other of others) expect(other).toEqual(first)
  })

  it.each(listing)('names the tests that pass in %s', (command) => {
    const results = resultsOf(rowOf(command))
    expect(results.find(({ id }) => id === passes)?.status).toBe('passed')
    expect(new Set(results.map(({ id }) => id)).size).toBe(results.length)
  })

  it.each([broken].filter(Boolean))('tells what did not load in %s', (command) => {
    expect(resultsOf(rowOf(command))).toMatchObject([
      { id: unloaded, status: 'failed', didNotLoad: true, cause: expect.stringMatching(/left.?out/i) },
    ])
  })

  it('invents no failure, wherever tail cuts the output', () => {
    const titles = Object.keys(fails).map((id) => id.split(/::| > /).at(-1))
    for (const command of all.filter((line) => !line.includes(';'))) {
      const row = rowOf(command)
      for (let kept = 1; kept < 150; kept += 4) {
        const strange = failing(resultsOf(row, (lines) => lines.slice(-kept))).filter(
          // Where its file or suite is cut off, a test keeps the end of its id. Go's subtests leave their parent.
          ({ id }) =>
            !Object.keys(fails).some((full) => full === id || full.startsWith(`${id}/`)) &&
            !titles.some((title) => id.replace(/ #\d$/, '').endsWith(title)),
        )
        expect(strange, `${command} | tail -${kept}`).toEqual([])
      }
    }
  })
})

it.each([
  ['python manage.py test -k totals', 'pass', '1 test passed'],
  ['python manage.py test -k typo', 'unknown', 'no test ran'],
  ['python -m django test --settings nowhere', 'fail', 'the run broke'],
  ['python -m django test --settings settings --typo', 'unknown', 'did not accept its arguments'],
  ['go test -v ./noisy', 'pass', '2 tests passed'],
  ['go test -json ./noisy', 'pass', '2 tests passed'],
  ['cd noisy && go test', 'pass', 'it exited with 0'],
  ['cargo nextest run counts', 'pass', '1 test passed, 5 skipped'],
  ['cargo nextest run typo', 'unknown', 'no test ran'],
  ['cargo nextest run -j1', 'fail', '1 of 2 tests failed (labels::prints)'],
  ['cargo nextest run --retries 1 totals', 'fail', '1 of 6 tests failed (totals)'],
  ['gradle cleanTest test -Plenient -q', 'fail', '2 of 4 tests failed'],
  ['gradle test -Plenient', 'unknown', 'replayed'],
  ['gradle test -q', 'unknown', 'does not show that a test task ran'],
  ['gradle test --build-cache --tests shop.CartTest.counts', 'pass', 'it exited with 0'],
  ['gradle test --tests shop.CartTest.counts', 'unknown', 'replayed'],
  ['gradle cleanTest test --build-cache --tests shop.CartTest.counts', 'unknown', 'replayed'],
  ['gradle :empty:test', 'unknown', 'no test ran'],
  ['gradle test -Poff', 'unknown', 'no test ran'],
  ['gradle check -x test', 'unknown', 'does not show that a test task ran'],
  ['gradle test --tests Typo', 'unknown', 'no test ran'],
  ['echo "class {" > src/test/java/Bad.java; gradle test', 'fail', 'it did not compile'],
  ['dotnet test --no-build --filter Counts', 'pass', '1 test passed'],
  ['dotnet test --no-build --filter Counts -v n', 'pass', '1 test passed'],
  ['dotnet test --no-build --filter Later', 'unknown', 'no test ran'],
  ['dotnet test --no-build --filter Later --logger "console;verbosity=normal"', 'unknown', 'no test ran'],
  ['dotnet test --no-build --filter Typo', 'unknown', 'no test ran'],
  ['dotnet test -p:IsTestProject=false', 'unknown', 'no test ran'],
  ['CRASH=1 dotnet test --no-build', 'fail', 'the run broke'],
  ['echo "class {" > Bad.cs; dotnet test', 'fail', 'it did not compile'],
  ['tox -- -k counts', 'pass', '2 tests passed'],
  ['tox -q -e unit -- -k counts', 'pass', '1 test passed'],
  ['tox -p -- -k counts', 'pass', 'it exited with 0'],
  ['tox -e style', 'pass', 'it exited with 0'],
  ['tox -e unit,lint -- -k counts', 'fail', 'a command failed'],
  ['tox -e mac', 'unknown', 'no test ran'],
  ['tox -e py27', 'unknown', 'no test ran'],
  ['tox -e unit -- -k later', 'unknown', 'no test ran'],
  ['nox -- -k counts', 'pass', '1 test passed'],
  ['nox -s tests lint -- -k counts', 'fail', 'a command failed'],
  ['nox -s later', 'unknown', 'no test ran'],
  ['nox -s typo', 'unknown', 'no test ran'],
])('judges %s', (command, outcome, why) => {
  const row = rowOf(command)
  expect(assessRun(row)).toMatchObject({ outcome, reason: expect.stringContaining(why) })
  if (outcome === 'pass') return
  // With its exit status masked, no end of the output passes either.
  const lines = (row.stdout + row.stderr).split(/(?<=\n)/)
  for (const kept of [1, 2, 3, 5, 8, 20]) {
    const masked = { command: `${command} 2>&1 | tail -${kept}`, stdout: lines.slice(-kept).join(''), exitCode: 0 }
    expect(assessRun(masked).outcome, masked.command).not.toBe('pass')
  }
})
