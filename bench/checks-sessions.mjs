// Reads the test runs of recorded agent sessions with assessRun: node bench/checks-sessions.mjs SESSIONS.jsonl [--misses]
// A session is {id, steps: [{run, exit, tail}]}. What each run shows is worked out here, without the readers.
import { assessRun } from '../src/checks/index.ts'
import { readRows } from '../test/checks/score.mjs'

const RUNS_TESTS = /runtests\.py|\bpytest\b|bin\/(?:doc)?test|django test|manage\.py test|\bunittest\b|\btox\b/
const SUMMARIES = [
  /^Ran \d+ tests? in [\d.]+s\n+((?:OK|FAILED|NO TESTS RAN).*)$/gm,
  /tests finished: ([^]{0,160}?)in [\d.]+ seconds/g,
  /^=* ?((?:\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?)(?:, )?)+|no tests ran) in [\d.]+ ?s/gm,
]
/** Lines that name a failing test, with its function's name. */
const FAILING = [
  /^(?:FAIL|ERROR): (\w+) \(/gm,
  /^_+ \S+\.py:(\w+) _+$/gm,
  /^(?:FAILED|ERROR) \S+\.py::(?:\w+::)*(\w+)/gm,
]
/** What Django and a shell print after a summary. */
const LINES_AFTER_SUMMARY = 12

function outcomeOf([whole, text]) {
  if (/^FAILED|\b[1-9]\d* (?:failed|errors?|exceptions)/.test(text)) return 'fail'
  const ran = Number(/^Ran (\d+)/.exec(whole)?.[1] ?? /(\d+) x?passed/.exec(text)?.[1] ?? 0)
  return ran > Number(/skipped=(\d+)/.exec(text)?.[1] ?? 0) ? 'pass' : 'unknown'
}

function truthOf(tail) {
  const summaries = SUMMARIES.flatMap((pattern) => [...tail.matchAll(pattern)]).sort((a, b) => a.index - b.index)
  const last = summaries.at(-1)
  const after = last
    ? tail
        .slice(last.index + last[0].length)
        .trim()
        .split('\n').length
    : Infinity
  // pytest's own tests print the sessions that they run.
  const own = /-+ Captured |=+ PASSES =+/.test(tail) || /\btesting\//.test(tail) ? summaries.slice(-1) : summaries
  const outcomes = own.map(outcomeOf)
  const ownText = own.length < summaries.length ? tail.slice(summaries.at(-2).index) : tail
  const names = FAILING.flatMap((pattern) => [...ownText.matchAll(pattern)].map((match) => match[1]))
  return {
    endsInSummary: after <= LINES_AFTER_SUMMARY,
    outcome: ['fail', 'pass', 'unknown'].find((outcome) => outcomes.includes(outcome)),
    showsFailure: outcomes.includes('fail') || names.length > 0 || tail.includes('DO *NOT* COMMIT!'),
    names,
  }
}

/** The recording shell kept a failure through a pipe. DSH's does not, so a line that ends in a filter exits with 0. */
const EXITS = {
  recorded: ({ exit }) => exit,
  'as in DSH': ({ run, exit }) => (exit !== null && /\|\s*(?:tail|head|grep)\b[^;&\n]*$/.test(run.trim()) ? 0 : exit),
}

const [path, flag] = process.argv.slice(2)
const steps = readRows(path).flatMap(({ id, steps: all }) =>
  all.filter(({ run }) => RUNS_TESTS.test(run ?? '')).map((step) => ({ ...step, id, truth: truthOf(step.tail) })),
)
for (const [name, exitOf] of Object.entries(EXITS)) {
  const read = steps.map((step) => ({
    ...step,
    got: assessRun({ command: step.run, stdout: step.tail, exitCode: exitOf(step) }),
  }))
  const summed = read.filter(({ truth }) => truth.endsInSummary)
  const isNamed = ({ truth, got }) => truth.names.every((test) => got.failures?.some((id) => id.includes(test)))
  const misses = summed.filter((step) => step.got.outcome !== step.truth.outcome || !isNamed(step))
  const falsePasses = read.filter(({ truth, got }) => truth.showsFailure && got.outcome === 'pass')
  const right = summed.length - misses.length
  console.log(
    `Exit status ${name}: ${right} of ${summed.length} right (${((100 * right) / summed.length).toFixed(1)}%)`,
  )
  console.log(`  failing tests not named: ${misses.filter(({ got, truth }) => got.outcome === truth.outcome).length}`)
  console.log(
    `  green read as a failure: ${misses.filter(({ got, truth }) => got.outcome === 'fail' && truth.outcome === 'pass').length}`,
  )
  console.log(
    `  a visible failure read as a pass: ${falsePasses.length} of ${read.filter(({ truth }) => truth.showsFailure).length}`,
  )
  if (flag === '--misses')
    for (const step of new Set([...falsePasses, ...misses])) console.log(JSON.stringify({ exits: name, ...step }))
}
