import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import type { Test } from './schema.ts'
import type { Range, Source } from './source.ts'

const ASSERTS =
  /[aA]ssert|ASSERT|^(?:[eE]xpect|[sS]hould|[vV]erify|refute|must|[cC]heck|EXPECT|CHECK|REQUIRE|is_expected|raises|raise|throw|panic|fail)(?![a-z])/
/** Methods of `t` and its kin that never fail a test. */
const HOUSEKEEPING =
  /^(?:plan|end|pass|test|skip|todo|mock|comment|diagnostic|after|before|Run|Helper|Parallel|Cleanup|TempDir|Setenv|Name|Skip\w*|[lL]ogf?)$/
const PRINTS =
  /^(?:[lL]ogf?|warn|info|debug|error|e?[pP]rint(?:f|ln)?|puts|WriteLine|done|resolve|if|for|while|function|func|catch|async)$/
/** What follows the assertion's name in `assert True`, `assertTrue(true)` and `expect(1).toBe(1)`. */
const TAUTOLOGY =
  /^(?:\.\w+|!)?\(?(?:true|True|1)(?:,(?:true|True|1|")|={2,3}(?:true|True|1))?(?:\)(?:\.\w+)*(?:\((?:true|1)?\))?)?;?$/
const CATCHES_ALL =
  /^\(?(?:\w{0,5}|(?:\w+:)?(?:any|unknown)|(?:\w+:)?(?:Throwable|AssertionError|Exception|BaseException)\w*)\)?$/

export function isAssertion(source: Source, i: number): boolean {
  const word = source.at(i)
  if (!source.isWord(i) || word === 'AssertionError') return false
  if (source.at(i - 1) === '.' && source.at(i + 1) === '(') {
    if (source.at(i - 2) === 'require' || (source.at(i - 2) === 't' && !HOUSEKEEPING.test(word))) return true
    if (/^(?:Fatalf?|Errorf|Fail(?:Now)?)$/.test(word) && source.at(i - 2) !== 'fmt') return true
  }
  return ASSERTS.test(word)
}

/** For each statement that heads an indented block, the token after that block. */
function indentedBlocks(source: Source): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  const indent = (i: number) => source.tokens[i]!.indent
  for (let i = 0; i < source.length; i = source.next(i)) {
    if (!source.startsLine(i)) continue
    while (open.length > 0 && indent(open.at(-1)!) >= indent(i)) ends.set(open.pop()!, i)
    open.push(i)
  }
  return ends
}

/** The end of what cannot fail a test from `i` on: `if (false)`, or a `try` whose handler drops every failure. */
function inertUntil(source: Source, i: number, blocks: () => Map<number, number>): number | undefined {
  const head = /^(?:try|if)$/.test(source.at(i)) ? source.seek(i, '{', ':') : -1
  if (head < 0) return undefined
  const endOf = (start: number, opener: number) =>
    source.at(opener) === '{' ? source.next(opener) : (blocks().get(start) ?? source.length)
  if (source.at(i) === 'if')
    return /^\(?(?:false|False|0)\)?$/.test(source.text(i + 1, Math.min(head, i + 5), false))
      ? endOf(i, head)
      : undefined
  const handler = endOf(i, head)
  const opener = /^(?:catch|except)$/.test(source.at(handler)) ? source.seek(handler, '{', ':') : -1
  if (opener < 0 || !CATCHES_ALL.test(source.text(handler + 1, opener, false))) return undefined
  const end = endOf(handler, opener)
  if (end - opener > INTEGRITY_LIMITS.nearbyTokens) return undefined
  const reacts = (at: number) =>
    isAssertion(source, at) ||
    source.at(at) === '=' ||
    (source.isWord(at) && source.at(at + 1) === '(' && !/^(?:log|warn|error|print\w*)$/.test(source.at(at)))
  return Array.from({ length: end - opener }, (_, offset) => opener + offset).some(reacts) ? undefined : end
}

/** Reads a file once, and then tells of any body whether it asserts something and what it calls. */
export function assertionReader(source: Source): (body: Range) => Pick<Test, 'asserts' | 'calls'> {
  const assertionsBefore = new Int32Array(source.length + 1)
  const callsBefore = new Int32Array(source.length + 1)
  const calls: number[] = []
  let indented: Map<number, number> | undefined
  let resume = 0
  for (let i = 0; i < source.length; i++) {
    if (i >= resume) resume = inertUntil(source, i, () => (indented ??= indentedBlocks(source))) ?? i
    const asserts = i >= resume && isAssertion(source, i)
    if (asserts && (source.at(i - 1) !== '.' || source.startsLine(i - 2))) {
      const end = source.endOfLine(i)
      if (end - i < 16 && TAUTOLOGY.test(source.text(i + 1, end, false))) resume = end
    }
    const live = i >= resume
    if (live && source.isWord(i) && /^[(!]$/.test(source.at(i + 1)) && !PRINTS.test(source.at(i))) calls.push(i)
    assertionsBefore[i + 1] = assertionsBefore[i]! + Number(asserts && live)
    callsBefore[i + 1] = calls.length
  }
  return (body) => {
    const [from, to] = body.map((i) => Math.min(i, source.length)) as Range
    const first = calls.slice(
      callsBefore[from],
      Math.min(callsBefore[to]!, callsBefore[from]! + INTEGRITY_LIMITS.callsPerTest),
    )
    return {
      asserts: assertionsBefore[to]! > assertionsBefore[from]!,
      calls: [...new Set(first.map((i) => source.hash(i, i + 1).slice(0, 4)))],
    }
  }
}
