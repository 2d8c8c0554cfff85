// Which words of a file assert something, and can fail a test.
import { INTEGRITY_LIMITS } from '../domain/limits.ts'
import { callHash } from './hash.ts'
import type { Test } from './schema.ts'
import { isNeverTrue } from './syntax/shapes.ts'
import type { Range, Tokens } from './syntax/tokens.ts'
import type { Node, SyntaxTree } from './syntax/tree.ts'

const ASSERTS =
  /[aA]ssert|ASSERT|^(?:[eE]xpect|[sS]hould|[vV]erify|refute|must|[cC]heck|EXPECT|CHECK|REQUIRE|is_expected|raises|raise|throw|panic|fail)(?![a-z])/
/** Methods of `t` and its kin that never fail a test. */
const HOUSEKEEPING =
  /^(?:plan|end|pass|test|skip|todo|mock|comment|diagnostic|after|before|Run|Helper|Parallel|Cleanup|TempDir|Setenv|Name|Skip\w*|[lL]ogf?)$/
const MATCHER = /^(?:to(?:Be|Equal|Strict|Have|Match|Throw|Contain)\w*|eql?|equal|be|is[A-Z]\w*To|Run|test|it)$/
const PRINTS =
  /^(?:[lL]ogf?|warn|info|debug|error|e?[pP]rint(?:f|ln)?|puts|WriteLine|done|resolve|if|for|while|function|func|catch|async)$/
/** `assert True`, `assertTrue(true)` and `expect(1).toBe(1)`. */
const TAUTOLOGY =
  /^[\w$.:>-]+?!?\(?(?:true|True|1)(?:,(?:true|True|1|")|={2,3}(?:true|True|1))?(?:\)(?:\.\w+)*(?:\((?:true|1)?\))?)?;?$/
const CATCHES_ALL =
  /^(?:catch|except)\(?(?:\w{0,5}|(?:\w+:)?(?:any|unknown)|(?:\w+:)?(?:Throwable|AssertionError|Exception|BaseException)\w*)\)?:?$/

function isAssertion(tokens: Tokens, i: number): boolean {
  const word = tokens.at(i)
  if (tokens.tokens[i]?.kind !== 'word' || word === 'AssertionError') return false
  if (tokens.at(i - 1) === '.' && tokens.at(i + 1) === '(') {
    const receiver = tokens.at(i - 2)
    if (receiver === 'require' || (receiver === 't' && !HOUSEKEEPING.test(word))) return true
    if (/^(?:Fatalf?|Errorf|Fail(?:Now)?)$/.test(word) && receiver !== 'fmt') return true
  }
  return ASSERTS.test(word)
}

export const isCall = (tokens: Tokens, i: number): boolean =>
  tokens.tokens[i]?.kind === 'word' && /^[(!]$/.test(tokens.at(i + 1)) && !PRINTS.test(tokens.at(i))

/** A handler that takes every failure, and does nothing about it. */
function swallows(handler: Node | undefined): boolean {
  const block = handler?.child('block')
  if (!handler || !block) return false
  const { tokens } = handler.file
  const reacts = (_: unknown, n: number): boolean => {
    const i = block.from + n
    return (
      isAssertion(tokens, i) || tokens.at(i) === '=' || isCall(tokens, i) || /^(?:done|resolve)$/.test(tokens.at(i))
    )
  }
  return (
    CATCHES_ALL.test(tokens.text(handler.from, block.from, false)) && !tokens.tokens.slice(...block.range).some(reacts)
  )
}

/** What of a node cannot fail a test: the branch of `if (false)`, a `try` whose handler drops every failure, a tautology. */
function inertPart(node: Node): Range | undefined {
  if (isNeverTrue(node)) return [node.from, node.get('alternative')?.from ?? node.to]
  if (node.kind === 'try') return swallows(node.child('catch')) ? [node.from, node.child('catch')!.to] : undefined
  const isStatement = node.parent?.kind === 'block' || node.parent?.kind === 'function'
  if (!isStatement || node.to - node.from > 16) return undefined
  const asserts = [0, 1, 2].some((offset) => isAssertion(node.file.tokens, node.from + offset))
  const operands = node.file.tokens.tokens.slice(...node.range)
  return asserts && TAUTOLOGY.test(node.code) && operands.some(({ text }) => /^(?:true|True|1)$/.test(text))
    ? node.range
    : undefined
}

export class Assertions {
  readonly #tokens: Tokens
  readonly #inert: Uint8Array
  /** For each token, how many assertions are before it. */
  readonly #before: Int32Array

  constructor({ tokens, nodes }: SyntaxTree) {
    this.#tokens = tokens
    this.#inert = new Uint8Array(tokens.length)
    this.#before = new Int32Array(tokens.length + 1)
    for (const node of nodes) {
      const range = this.#inert[node.from] ? undefined : inertPart(node)
      if (range) this.#inert.fill(1, ...range)
    }
    for (let i = 0; i < tokens.length; i++)
      this.#before[i + 1] = this.#before[i]! + Number(!this.#inert[i] && isAssertion(tokens, i))
  }

  canRun(token: number): boolean {
    return !this.#inert[token]
  }

  holdsOne({ from, to }: Pick<Node, 'from' | 'to'>): boolean {
    return this.#before[to]! > this.#before[from]!
  }

  describe(body: Node | undefined): Pick<Test, 'asserts' | 'calls' | 'subjects'> {
    if (!body) return { asserts: false, calls: [] }
    const tokens = this.#tokens
    const calls: number[] = []
    for (let i = body.from; i < body.to && calls.length < INTEGRITY_LIMITS.callsPerTest; i++) {
      if (this.canRun(i) && isCall(tokens, i)) calls.push(i)
    }
    const isMatcher = (i: number): boolean =>
      MATCHER.test(tokens.at(i)) || isAssertion(tokens, i) || (tokens.at(i - 1) === '.' && isAssertion(tokens, i - 2))
    const hashes = (some: number[]): string[] => [...new Set(some.map((i) => callHash(tokens.at(i))))]
    return { asserts: this.holdsOne(body), calls: hashes(calls), subjects: hashes(calls.filter((i) => !isMatcher(i))) }
  }
}
