import { captures, linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import { isFailed, merged, type Origin, type PrintedResult, type Status } from './result.ts'

type Binary = Omit<Extract<Origin, { kind: 'rust' }>, 'kind'>

const STARTED = /^running \d+ tests?$/
const ANNOUNCED = /^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+)-[\da-f]{16}(?:\.exe)?\)|Doc-tests (\S+))$/
const RERUN = /^error: (?:doc)?test failed, to rerun pass [`'](?:-p (\S+) )?--(\w+)(?: (\S+))?[`']/
const DOCTEST = /^(\S+\.(?:rs|md)) - (.*?) ?\(line \d+\)(?: - .*)?$/
/** It follows a name where the result is listed, but not among the failures. */
const TEST_MODE = / - (?:should panic|compile(?: fail)?)$/
const STATUS: Record<string, Status> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' }

const PANIC = /^\s*thread '.*' (?:\(\d+\) )?panicked at /

/** Without what the test printed before it, and the hint that only a run's first panic gets. */
function lastPanic(printed: readonly string[]): string[] {
  const at = printed.findLastIndex((line) => PANIC.test(line))
  return linesBefore(printed.slice(Math.max(0, at)), /^stack backtrace:|^note: run with /)
}

/** The message of the last panic, or the error that a test returned. */
export function panicCause(printed: readonly string[]): string | undefined {
  const lines = printed.map((line) => line.trim())
  const at = lines.findLastIndex((line) => PANIC.test(line))
  if (at < 0)
    return causeOf(lines.find((line) => /^(?:Error: |error(?:\[\w+\])?: |note: test did not panic)/.test(line)))
  // Before Rust 1.73 the message is quoted on the same line.
  const quoted = /panicked at '(.*)/.exec(lines[at]!)?.[1]
  return causeOf(quoted, ...linesBefore(lines.slice(at + 1), /^$|^stack backtrace:|^note: /))
}

export function rustResult(name: string, status: Status, binary: Binary): PrintedResult {
  const [, file, item] = DOCTEST.exec(name) ?? []
  // A doctest's line moves with every edit above it.
  if (file !== undefined) return { id: `${file} - ${item || 'doctest'}`, name, file, status }
  return { id: name.replace(TEST_MODE, ''), name, status, origin: { kind: 'rust', ...binary } }
}

/** nextest names a binary `package`, `package::test` or `package::bin/name`. */
export function nextestBinary(id: string): Binary {
  const [crate, name] = id.split('::')
  if (name === undefined) return { crate, target: 'src/lib.rs' }
  return { crate, target: name.startsWith('bin/') ? 'src/main.rs' : `tests/${name}.rs` }
}

function announced(line: string): Binary[] {
  const [match, target, crate] = ANNOUNCED.exec(line) ?? []
  return match === undefined ? [] : [{ crate, target: target?.replaceAll('\\', '/') }]
}

function toRerun(line: string): Binary[] {
  const [match, crate, kind = '', name] = RERUN.exec(line) ?? []
  const targets: Record<string, string> = { lib: 'src/lib.rs', test: `tests/${name}.rs` }
  return match === undefined ? [] : [{ crate, target: targets[kind] }]
}

function resultsOfBinary(lines: readonly string[], binary: Binary): PrintedResult[] {
  const listed = linesBefore(lines, /^failures:$/).flatMap((line) => {
    const [, name, word] =
      /^test (.+) \.\.\. (ok|FAILED|ignored)(?:,.*)?$/.exec(line) ?? /^(.+) --- (FAILED)$/.exec(line) ?? []
    return name && word ? [{ id: name.replace(TEST_MODE, ''), status: STATUS[word]! }] : []
  })
  const printed = sectionsOf(lines, /^---- (.+) stdout ----$/, /^(?:failures|successes):$/)
  const bodies = new Map(printed.map(({ heading, body }) => [heading[1], body]))
  const lastList = sectionsOf(lines, /^failures:$/, /^$/).at(-1)?.body ?? []
  const failed = captures(lastList, /^ {4}(\S.*)/).map((id) => ({ id, status: 'failed' as const }))
  return merged([...failed, ...listed]).map((result) => {
    const body = isFailed(result) ? bodies.get(result.id) : undefined
    return {
      ...rustResult(result.id, result.status, binary),
      cause: body && panicCause(body),
      printed: body && lastPanic(body),
    }
  })
}

const hasFailed = (lines: readonly string[]): boolean => lines.some((line) => line.startsWith('test result: FAILED'))

export function cargoResults(lines: readonly string[]): PrintedResult[] {
  const headless = linesBefore(lines, STARTED)
  const runs = sectionsOf(lines, STARTED).map(({ body }) => body)
  // Cargo names binaries on stderr, so only their order ties them to the results. `tail` keeps the last of both.
  const binaries = lines.flatMap(announced)
  const reruns = lines.flatMap(toRerun)
  const all = [headless, ...runs]
  const failing = all.filter(hasFailed)
  const isInStep = binaries.length === runs.length
  const results = all.flatMap((run, at) => {
    const rerun = reruns.length === failing.length ? reruns[failing.indexOf(run)] : undefined
    return resultsOfBinary(run, {
      ...(isInStep && binaries[at - 1]),
      ...(rerun?.crate || !isInStep || at === 0 ? rerun : {}),
    })
  })
  return [...results, ...cratesNotCompiled(lines)]
}

export function cratesNotCompiled(lines: readonly string[]): PrintedResult[] {
  const cause = causeOf(lines.find((line) => /^error(?:\[\w+\])?: (?!could not compile)/.test(line)))
  const crates = captures(lines, /^error: could not compile `([^`]+)`/)
  return merged(crates.map((id) => ({ id, name: '', status: 'failed', didNotLoad: true, cause })))
}
