import { reason } from '../../domain/reasons/reason.ts'
import { nodeSummaries } from './node-test.ts'
import type { PartialReading, Reader, Summary } from './reader.ts'
import { EXCUSED, POINT, tapResults } from './results/tap.ts'

/** One TAP stream, of which an output may hold several. */
interface Stream {
  passed: number
  failed: number
  skipped: number
  /** How many points the top level has, and how many its plan announced. */
  points: number
  plan?: number
  groupFailed: boolean
  failures: string[]
  /** The indent of the last point, if the next may close its group. */
  depth: number
}

const newStream = (): Stream => ({
  passed: 0,
  failed: 0,
  skipped: 0,
  points: 0,
  groupFailed: false,
  failures: [],
  depth: 0,
})

function countPoint(stream: Stream, [, indent = '', not, , name = '']: RegExpExecArray, next: string): void {
  if (indent.length % 4 !== 0) return
  const excused = EXCUSED.test(name)
  const failed = Boolean(not) && !excused
  // A point that closes or opens subtests only repeats their result.
  const isGroup = indent.length < stream.depth || (name.endsWith('{') && /^ +1\.\.\d/.test(next))
  stream.depth = name.endsWith('{') || /^ *\}$/.test(next) ? 0 : indent.length
  if (!indent) stream.points++
  if (isGroup) stream.groupFailed ||= failed
  else if (failed) {
    stream.failed++
    stream.failures.push(name.replace(/ # time=.*/, ''))
  } else stream[excused ? 'skipped' : 'passed']++
}

function withoutYaml(lines: readonly string[]): string[] {
  let yamlEnd: string | undefined
  return lines.filter((line, at) => {
    const isInside = yamlEnd !== undefined
    if (line === yamlEnd) yamlEnd = undefined
    else if (!isInside && /^ +---$/.test(line) && POINT.test(lines[at - 1] ?? '')) yamlEnd = line.replace('---', '...')
    return !isInside
  })
}

function streamsIn(lines: readonly string[]): Stream[] {
  const streams = [newStream()]
  for (const [at, line] of lines.entries()) {
    const plan = /^1\.\.(\d+)(?: *#.*)?$/.exec(line)
    if (line.startsWith('TAP version ') || (plan && streams.at(-1)!.plan !== undefined)) streams.push(newStream())
    const stream = streams.at(-1)!
    if (plan) stream.plan = Number(plan[1])
    const point = POINT.exec(line)
    if (point) countPoint(stream, point, lines[at + 1] ?? '')
  }
  return streams.filter(({ plan, points }) => plan !== undefined || points > 0)
}

function summaryOf({ passed, failed, skipped, points, plan, groupFailed }: Stream, own: Summary | undefined): Summary {
  const partial = plan !== points && failed === 0
  const broke = groupFailed && failed === 0 ? reason('test-group-failed') : undefined
  if (!own) return { passed, failed, skipped, partial, broke }
  return { ...own, partial, broke: broke ?? (failed && !own.failed ? reason('suite-failed') : undefined) }
}

function read(output: readonly string[]): PartialReading {
  const lines = withoutYaml(output)
  const streams = streamsIn(lines)
  const reading = {
    results: tapResults(output),
    failures: streams.flatMap(({ failures }) => failures),
    unfinished: streams.some(({ plan, points }) => plan !== undefined && plan !== points),
  }
  if (lines.some((line) => /^\s*Bail out!/i.test(line))) {
    const broke = reason('bailed-out')
    return { ...reading, broke, summaries: [{ broke }] }
  }
  // node:test counts parents as tests and suites as none, and says so itself.
  const own = nodeSummaries(output).filter(({ partial }) => !partial)
  const summaries = streams.map((stream, at) => summaryOf(stream, own.length === streams.length ? own[at] : undefined))
  return { ...reading, summaries }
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
