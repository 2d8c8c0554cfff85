import { captures, linesBefore, sectionsOf } from '../reader.ts'
import { causeOf, withoutChangingParts } from './cause.ts'
import { exceptionIn } from './python.ts'
import { isFailed, merged, type PrintedResult, type Status, withDetails } from './result.ts'

const NAME = '[\\p{L}\\p{N}_.<>-]+'
/** `method (module.Class)`, to which Python 3.11 adds the method again, and a subtest its parameters. */
const DESCRIPTION = `([^\\s(]+) \\((${NAME})\\)(?: ([[(].*[\\])]))?`
const FAILURE = new RegExp(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \\[[\\d.]+s\\])?: ${DESCRIPTION}$`, 'u')
const STARTED = new RegExp(`^(?: {2})?${DESCRIPTION}(?= \\.\\.\\.|$)`, 'u')
const ENDED = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped ['"].*|expected failure|unexpected success)$/
const NOT_LOADED = /^unittest\.loader\.(?:_FailedTest|ModuleImportFailure|ModuleSkipped)/

function resultOf([, name = '', owner = '', subtest]: readonly string[], status: Status): PrintedResult {
  if (NOT_LOADED.test(owner))
    return { id: name, status, didNotLoad: status === 'failed', origin: { kind: 'python', dotted: name } }
  // The name itself may have lost its start to a limit on the output.
  const hasMethod = owner.endsWith(`.${name}`) || (/\.test[^.]*$/.test(owner) && owner.endsWith(name))
  const dotted = hasMethod ? owner : `${owner}.${name}`
  const test: PrintedResult = { id: dotted, name, status, origin: { kind: 'python', dotted } }
  if (subtest) return { ...test, id: `${dotted} ${withoutChangingParts(subtest)}`, subtestOf: dotted }
  return { ...test, didNotLoad: status === 'failed' && /^setUp(?:Class|Module)$/.test(name) }
}

function statusOf(word: string): Status {
  if (word === 'ok') return 'passed'
  return /^(?:skipped|expected)/.test(word) ? 'skipped' : 'failed'
}

/** What `-v` lists. A docstring, or a test's own output, may stand between a test and its result. */
function listedIn(lines: readonly string[]): PrintedResult[] {
  const results: PrintedResult[] = []
  let running: RegExpExecArray | undefined
  for (const line of lines) {
    // Before Python 3.11, a test whose subtest failed has no result, and the next one starts on its line.
    for (const part of line.split(/(?<= \.\.\.) /)) running = STARTED.exec(part) ?? running
    const word = running && ENDED.exec(line)?.[1]
    if (running && word) results.push(resultOf(running, statusOf(word)))
    if (word || /^={70}$/.test(line)) running = undefined
  }
  return results
}

/** The loader reports a name that it cannot find without a traceback. */
const UNKNOWN_NAME = /^AttributeError: (?:module|type object) '([\w.]+)' has no attribute '(\w+)'/

function causeIn(body: readonly string[]): string | undefined {
  const own = linesBefore(body, /^Std(?:out|err):$/)
  return exceptionIn(own) ?? causeOf(own.find((line) => /^[\w.]*(?:Error|Exception): /.test(line)))
}

/** A module that the command named is reported by its last part only, which many share. Its traceback has its path. */
function withOwnPath(result: PrintedResult, body: readonly string[]): PrintedResult {
  if (!result.didNotLoad || result.id.includes('.')) return result
  const paths = captures(body, /^ {2}File "(.+)", line \d+, in <module>$/)
  const file = paths.find((path) => path.replaceAll('\\', '/').endsWith(`/${result.id}.py`))
  return { ...result, file }
}

/** `failed` is the count in the summary, where that is shown. */
export function unittestResults(lines: readonly string[], failed: number | undefined): PrintedResult[] {
  const detailed = sectionsOf(lines, FAILURE, /^={70}$|^Ran \d+ tests? in /).map(({ heading, body }) => ({
    ...withOwnPath(resultOf(heading, 'failed'), body),
    cause: causeIn(body),
    printed: body,
  }))
  // A filter such as grep can put one test's name right above another's result. The headings are never mixed up.
  const headsAll = detailed.length > 0 && detailed.length === failed
  const listed = listedIn(lines).filter((result) => !isFailed(result) || !headsAll)
  const byFile = Map.groupBy(withDetails(listed, detailed), ({ file }) => file)
  return [...byFile.values()].flatMap(merged)
}

/** The class or method that the command named, and that does not exist. */
export function unknownName({ cause = '' }: PrintedResult): string | undefined {
  return UNKNOWN_NAME.exec(cause)?.slice(1).join('.')
}
