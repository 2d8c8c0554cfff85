// An edit that only adds to the tests leaves every expectation as it was, and needs no rerun of the original ones.
import { hunksOf, isOnlyImports, type Hunk } from './hunks.ts'

/** A test, a helper for one, or a new snapshot. */
const DECLARES_TEST =
  /^(func|type|def|class) |^exports\[|^\s*((async )?def test|fn |#\[[\w:]*test\b|@Test\b|(RUN_)?TEST(_\w+)?\(|static void \w+\(void\)|(it|test|describe)[.( ]|t\.Run\()/
const ASSERTS = /^\s*(assert(?:\w*[!(.]| )|self\.assert|(await )?expect\(|require\.|(TEST_)?(ASSERT|EXPECT)_)/
/** The line that opens a table of cases. */
const OPENS_TABLE = /^\s*\}\{$|\b\w*(tests|cases)\b[^=]*= .*[{[(]$|\.each\(\[$/i
/** A comment, a decorator, or what only closes a bracket. */
const SAYS_NOTHING = /^\s*(@(?!Test)|\/\/|#(?!\[)|[\s})\];,`]*$)/

const indentOf = (line: string): number => line.search(/\S/)

/** The lines that begin its statements. */
function outermost(lines: readonly string[]): string[] {
  const code = lines.filter((line) => !SAYS_NOTHING.test(line))
  const least = code.reduce((indent, line) => Math.min(indent, indentOf(line)), Infinity)
  return code.filter((line) => indentOf(line) === least)
}

function addsRows({ firstLine, added }: Hunk, file: readonly string[]): boolean {
  const depth = indentOf(added.find((line) => line.trim()) ?? '')
  const opener = file.slice(0, firstLine - 1).findLast((line) => line.trim() && indentOf(line) < depth)
  return OPENS_TABLE.test(opener?.trimEnd() ?? '')
}

const addsTest = ({ added }: Hunk): boolean => DECLARES_TEST.test(outermost(added)[0] ?? '')

function addsAssertions({ added }: Hunk): boolean {
  const statements = outermost(added)
  return statements.length > 0 && statements.every((line) => ASSERTS.test(line))
}

function onlyAdds(before: string, after: string, isWanted: (hunk: Hunk) => boolean): boolean {
  const isAddition = (hunk: Hunk): boolean => hunk.removed.every((line) => !line.trim()) && isWanted(hunk)
  return hunksOf(before, after)?.every((hunk) => isOnlyImports(hunk) || isAddition(hunk)) ?? false
}

export const onlyAddsWholeTests = (before: string, after: string): boolean => onlyAdds(before, after, addsTest)

/** Further tests, assertions, or rows of a table. */
export function onlyAddsTests(before: string, after: string): boolean {
  const file = after.split('\n')
  return onlyAdds(before, after, (hunk) => addsTest(hunk) || addsAssertions(hunk) || addsRows(hunk, file))
}
