// Runs the real tools that are on PATH and prints labelled runs for checks-accuracy.mjs: node bench/checks-capture.mjs [PROGRAM…] > FILE.jsonl
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { TOOLS, TRUTH } from './checks-projects.mjs'

/** These leave no summary that a person would read, so only their own exit status decides. */
const NO_SUMMARY = /node .*=dot|-qq|mvn .*-q|(?:ruff|cargo) check -q|no-error-summary|-f json|format=json|--statistics/
const FILTERS = ['cat', 'tail -3', 'tail -12', 'head -8', 'grep -iE "pass|fail"', 'grep -v -i fail']
const bash = (command, options) =>
  spawnSync('bash', ['-c', command], { encoding: 'utf8', timeout: 120_000, ...options })

for (const [tool, [commands, situations]] of Object.entries(TOOLS)) {
  const program = bash(`command -v ${tool}`).stdout.trim()
  if (!program || (process.argv.length > 2 && !process.argv.includes(tool))) continue
  for (const [situation, { truth = TRUTH[situation], ...files }] of Object.entries(situations)) {
    const cwd = mkdtempSync(join(tmpdir(), 'shop-'))
    for (const [path, text] of Object.entries({ 'package.json': '{}', ...files })) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true })
      writeFileSync(join(cwd, path), text)
    }
    if (program.includes('node_modules')) symlinkSync(join(program, '../..'), join(cwd, 'node_modules'))
    for (const base of commands) {
      const print = (command, { stdout, stderr = '', status }, decidable, countsVisible = false) =>
        console.log(
          JSON.stringify({
            id: `${tool}-${situation}`,
            command,
            stdout,
            stderr,
            exitCode: status,
            truth,
            decidable,
            countsVisible,
            // node:test counts a file that exits with 0 as one passing test.
            looksLikePass: tool === 'node' && situation === 'exit',
          }),
        )
      const [own, merged] = [bash(base, { cwd }), bash(`${base} 2>&1`, { cwd })]
      const ends = situation !== 'exit' || own.status !== 0
      const sums =
        ends &&
        !NO_SUMMARY.test(base) &&
        own.stdout + own.stderr !== '' &&
        !(tool === 'gcc' && truth.outcome === 'pass')
      print(base, own, ends, sums && !/^go test (?:-cover )?\.\//.test(base))
      print(`${base} || true`, { ...own, status: 0 }, sums)
      for (const filter of FILTERS)
        print(`${base} 2>&1 | ${filter}`, bash(filter, { input: merged.stdout }), sums && filter === 'cat')
    }
    rmSync(cwd, { recursive: true })
  }
}
