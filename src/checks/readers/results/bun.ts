import { sectionsOf } from '../reader.ts'
import { errorCause, inFile, unloadedFile, byTitle } from './javascript.ts'
import type { PrintedResult, Status } from './result.ts'

const FILE = /^(?:::group::)?(\S+\.[cm]?[jt]sx?):$/
const ENDED = /^\((pass|fail|skip|todo)\) (.+?)(?: \[[\d.]+m?s\])?$/
const STATUS: Record<string, Status> = { pass: 'passed', fail: 'failed' }

function causeIn(printed: readonly string[]): string | undefined {
  const at = printed.findIndex((line) => /^(?:error|\w*Error): /.test(line))
  const message = at < 0 ? [] : printed.slice(at).filter((line) => !/^-{9,}$/.test(line))
  return errorCause(message.map((line) => line.replace(/^error: /, '')))
}

/** A test's error stands before its result. */
function resultsOfFile(file: string | undefined, lines: readonly string[]): PrintedResult[] {
  const results: PrintedResult[] = []
  let from = 0
  for (const [at, line] of lines.entries()) {
    const [, word, title = ''] = ENDED.exec(line) ?? []
    if (word === undefined) continue
    const status = STATUS[word] ?? 'skipped'
    const cause = status === 'failed' ? causeIn(lines.slice(from, at)) : undefined
    results.push({ ...(file ? inFile(file, title, status) : byTitle(title, status)), cause })
    from = at
  }
  const didNotLoad = file && results.length === 0 && lines.includes('# Unhandled error between tests')
  return didNotLoad ? [unloadedFile(file, causeIn(lines))] : results
}

export function bunResults(lines: readonly string[]): PrintedResult[] {
  const end = /^ *\d+ pass$|^\d+ tests? (?:failed|skipped|todo):$/
  const files = sectionsOf(lines, FILE, end)
  if (files.length === 0)
    return resultsOfFile(
      undefined,
      lines.slice(
        Math.max(
          0,
          lines.findLastIndex((line) => /^\d+ tests? failed:$/.test(line)),
        ),
      ),
    )
  const headless = resultsOfFile(
    undefined,
    lines.slice(
      0,
      lines.findIndex((line) => FILE.test(line)),
    ),
  )
  return [...headless, ...files.flatMap(({ heading, body }) => resultsOfFile(heading[1], body))]
}
