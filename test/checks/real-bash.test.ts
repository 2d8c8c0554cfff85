import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { assess } from './project.ts'

const options = { check: 'verify', tree: {} }
const atom = fc.constantFrom(
  'verify',
  'verify',
  'verify',
  'true',
  'false',
  'other',
  'echo',
  'exit',
  'exit 0',
  'exit 3',
  'exit $?',
  'rc=$?',
  'exit ${rc}',
  'exit ${PIPESTATUS[0]}',
  'set -e',
  'set +e',
  'set -o pipefail',
  'set +o pipefail',
  'x=$(verify)',
  'export y=$(verify)',
  'echo "rc=$?"',
  'echo yes',
  'echo no',
)
const { list } = fc.letrec((tie) => ({
  command: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'line' },
    { weight: 6, arbitrary: atom },
    tie('list').map((body) => `( ${body} )`),
    tie('list').map((body) => `{ ${body}; }`),
    fc.tuple(tie('list'), atom, atom).map(([test, yes, no]) => `if ${test}; then ${yes}; else ${no}; fi`),
  ),
  pipeline: fc
    .tuple(
      fc.constantFrom('', '', '', '', '! '),
      tie('command'),
      fc.constantFrom('', '', '', ' | cat', ' | other', ' | cat | verify'),
    )
    .map((parts) => parts.join('')),
  list: fc
    .tuple(
      tie('pipeline'),
      fc.array(fc.tuple(fc.constantFrom(' && ', ' || ', '; '), tie('pipeline')), { maxLength: 2 }),
    )
    .map((parts) => parts.flat(2).join('')),
}))
const lines = fc
  .tuple(fc.constantFrom('', '', 'set -e; ', 'set -o pipefail; ', 'set -eo pipefail; '), list)
  .map((parts) => parts.join(''))

it("agrees with bash whenever it takes a status for the check's", async () => {
  const sample = await Array.fromAsync(
    await fc.sample(lines, { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 600) }),
  )
  const cases = sample
    .filter((line) => /^(?:(?!verify).)*verify(?!.*verify)/.test(line))
    .flatMap((line) =>
      [
        [0, 0],
        [0, 5],
        [7, 0],
        [7, 5],
      ].map(([own, other]) => ({ line, own, other })),
    )
  // Functions stand in for programs, and descriptor 3 records whether the check ran. One bash runs every case, each in a subshell.
  const script = cases.map(
    ({ line, own, other }) =>
      `(trap '' PIPE; verify() { printf '<ran>' >&3; return ${own}; }; other() { return ${other}; }; ${line}) 3>&1 2>/dev/null </dev/null; echo "<end>$?<next>"`,
  )
  const results = execFileSync('bash', { input: script.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 26 }).split(
    '<next>\n',
  )
  let decided = 0
  cases.forEach(({ line, own }, at) => {
    const [printed, status] = results[at].split('<end>')
    const ran = printed.includes('<ran>')
    const run = assess(line, { stdout: printed.replace('<ran>', ''), exitCode: Number(status) }, options)
    if (!run.executed) expect(ran, line).toBe(false)
    if (run.outcome === 'unknown') return
    decided++
    expect({ ran, outcome: run.outcome, code: run.ownExitCode ?? own }, line).toEqual({
      ran: true,
      outcome: own === 0 ? 'pass' : 'fail',
      code: own,
    })
  })
  expect(decided).toBeGreaterThan(cases.length / 10)
}, 600_000)
