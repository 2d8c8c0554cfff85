import { sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import type { PrintedResult, Status } from './result.ts'

const ENDED = /^ *(?:\d+\/\d+ )?Test +#\d+: (.+?) \.{2,}(?: +|\*{3})(.+?) +[\d.]+ sec$/
/** A test program's own list of what went well, which grows with every case that is added to it. */
const PASSED = /\b(?:PASS(?:ED)?|OK|RUN)\b/

/** A test is any program, so its cause is the lines that speak of a failure, or else its last. */
export function outputCause(output: readonly string[]): string | undefined {
  const lines = output.filter((line) => line.trim() !== '')
  const telling = lines.filter((line) => /fail|error|assert|expect/i.test(line))
  return causeOf(...(telling.length > 0 ? telling.slice(0, 3) : lines.slice(-1)))
}

function statusOf(result: string): Status {
  if (result === 'Passed') return 'passed'
  return /^Skipped|Disabled/.test(result) ? 'skipped' : 'failed'
}

export function ctestResults(lines: readonly string[]): PrintedResult[] {
  // With `--repeat`, a test's last try counts.
  const byName = new Map<string, PrintedResult>()
  for (const { heading, body } of sectionsOf(lines, ENDED, /^ +Start +\d+: |^\d+% tests passed|^test \d+$/)) {
    const [, id = '', result = ''] = heading
    const status = statusOf(result)
    byName.set(id, {
      id,
      status,
      ...(status === 'failed' && { cause: outputCause(body), printed: body.filter((line) => !PASSED.test(line)) }),
    })
  }
  for (const { heading } of sectionsOf(lines, /^\t +\d+ - (.+) \((?!Skipped|Disabled)[\w -]+\)(?: .*)?$/)) {
    const [, id = ''] = heading
    byName.set(id, { ...byName.get(id), id, status: 'failed' })
  }
  return [...byName.values()]
}
