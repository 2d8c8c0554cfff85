import type { Statement } from './syntax.ts'

const BLANKS = /(?:[^\S\n]|`\n|<#[^]*?#>|#.*)*/y
const BLANK_LINES = /(?:\s|`\n|<#[^]*?#>|#.*)*/y

/** A place in PowerShell source. Its patterns must be sticky. What it cannot read is a `SyntaxError`. */
export class Scanner {
  private at = 0
  private readonly source: string
  private readonly readStatement: (scanner: Scanner) => Statement

  /** Values hold statements, which hold values. `readStatement` closes the circle. */
  constructor(source: string, readStatement: (scanner: Scanner) => Statement) {
    this.source = source
    this.readStatement = readStatement
  }

  statement(): Statement {
    return this.readStatement(this)
  }

  statementsUntil(closing: RegExp): Statement[] {
    const statements: Statement[] = []
    while (!this.skipBlankLines().take(closing)) {
      if (this.take(/;/y)) continue
      const statement = this.statement()
      statements.push(statement)
      const endsInBlock = ['if', 'try', 'loop', 'function'].includes(statement.type)
      if (!endsInBlock && !this.skipBlanks().sees(closing)) this.expect(/[;\n]/y)
    }
    return statements
  }

  /** What `read` gives, and the source that it took. */
  withSource<Result>(read: () => Result): [Result, string] {
    const start = this.at
    return [read(), this.source.slice(start, this.at)]
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at
    return pattern.test(this.source)
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at
    const match = pattern.exec(this.source)
    if (match) this.at = pattern.lastIndex
    return match ?? undefined
  }

  expect(pattern: RegExp): RegExpExecArray {
    const match = this.take(pattern)
    if (!match) throw new SyntaxError(`expected ${pattern.source} at ${this.at}`)
    return match
  }

  skipBlanks(): this {
    this.take(BLANKS)
    return this
  }

  skipBlankLines(): this {
    this.take(BLANK_LINES)
    return this
  }

  /** Takes what comes next, on this line or a later one. It stays in place if that is something else. */
  takeAhead(pattern: RegExp): RegExpExecArray | undefined {
    const start = this.at
    const match = this.skipBlankLines().take(pattern)
    if (!match) this.at = start
    return match
  }
}
