import { reason } from '../../domain/reasons/reason.ts'
import { nodeSummaries } from './node-test.ts'
import type { Reader, Reading, Summary } from './reader.ts'

const POINT = /^( *)(not )?ok\b(?: (\d+))?(?: -)?(?: (.*))?$/

function read(lines: readonly string[]): Reading {
  const reading: Reading = { summaries: [], failures: [], results: [] }
  const fresh = () => ({ passed: 0, failed: 0, skipped: 0, points: 0, plan: -1, groupFailed: false })
  let run = fresh()
  let depth = 0
  let yamlEnd: string | undefined
  const close = (): void => {
    const { points, plan, groupFailed, ...counts } = run
    const summary: Summary = {
      ...counts,
      broke: groupFailed && counts.failed === 0 ? reason('test-group-failed') : undefined,
      partial: plan !== points && counts.failed === 0,
    }
    if (plan >= 0 || points > 0) reading.summaries.push(summary)
    if (plan >= 0 && plan !== points) reading.unfinished = true
    run = fresh()
  }
  lines.forEach((line, at) => {
    if (yamlEnd !== undefined) {
      if (line === yamlEnd) yamlEnd = undefined
      return
    }
    if (/^ +---$/.test(line) && POINT.test(lines[at - 1] ?? '')) yamlEnd = line.replace('---', '...')
    const plan = /^1\.\.(\d+)(?: *#.*)?$/.exec(line)
    if (line.startsWith('TAP version ') || (plan && run.plan >= 0)) close()
    if (plan) run.plan = Number(plan[1])
    if (/^\s*Bail out!/i.test(line)) reading.broke = reason('bailed-out')
    const [point, indent = '', not, , name = ''] = POINT.exec(line) ?? []
    if (point === undefined || indent.length % 4 !== 0) return
    const excused = /(?<!\\)# *(?:skip|todo)/i.test(name)
    // A point that closes or opens subtests only repeats their result.
    const isGroup = indent.length < depth || (name.endsWith('{') && /^ +1\.\.\d/.test(lines[at + 1] ?? ''))
    depth = name.endsWith('{') || /^ *\}$/.test(lines[at + 1] ?? '') ? 0 : indent.length
    if (!indent) run.points++
    if (isGroup) run.groupFailed ||= Boolean(not) && !excused
    else run[excused ? 'skipped' : not ? 'failed' : 'passed']++
    if (not && !excused && !isGroup) reading.failures.push(name.replace(/ # time=.*/, ''))
  })
  close()
  if (reading.broke) return { ...reading, summaries: [{ broke: reading.broke }] }
  // node:test counts parents as tests and suites as none, and says so itself.
  const own = nodeSummaries(lines).filter(({ partial }) => !partial)
  if (own.length !== reading.summaries.length) return reading
  return {
    ...reading,
    summaries: reading.summaries.map((summary, at) => ({
      ...own[at],
      partial: summary.partial,
      broke: summary.broke ?? (summary.failed && !own[at]!.failed ? reason('suite-failed') : undefined),
    })),
  }
}

export const tap: Reader = {
  name: 'TAP',
  kind: 'tests',
  command: /^(?:tap|tape|bats)(?= |$)/,
  options: {
    valued: /^(?:-[Rrf]|--(?:reporter|require|filter))$/,
    neutral: /^(?:--tap|(?:-R|--reporter)=.*)$/,
    quiet: /^(?:-R|--reporter|--formatter)=(?!tap)/,
  },
  operands: 'file',
  clue: /^(?:TAP version \d+|1\.\.\d+)$/m,
  summaryOn: 'stdout',
  piecewise: true,
  failureLines: ['not ok 1 - a', 'Bail out!'],
  read,
}
