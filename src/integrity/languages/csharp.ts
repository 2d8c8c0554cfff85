import { type Literal, matchAt, tokenize, until } from '../lexer.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'
import { describeClasses } from './classes.ts'

function literal(text: string, at: number): Literal | undefined {
  const raw = matchAt(/"{3,16}/y, text, at)?.[0]
  if (raw) return until(text, at + raw.length, raw, false)
  const verbatim = matchAt(/@\$?"/y, text, at)?.[0]
  if (!verbatim) return undefined
  let { end } = until(text, at + verbatim.length, '"', false)
  while (text[end] === '"') end = until(text, end + 1, '"', false).end
  return { end, content: text.slice(at + verbatim.length, end - 1) }
}

export function describeCSharp(text: string): FileTests {
  const compiled = text
    .split(/^(?=[ \t]*#(?:if|else|endif)\b)/m)
    .filter((part) => !/^[ \t]*#if +(?:false|NEVER|DISABLED?|SKIP|TODO)/i.test(part))
    .join('')
  const source = new Source(
    tokenize(compiled, { lineComment: /\/\/|#/y, blockComments: 'flat', quotes: `'"`, literal }),
  )
  const mstest = source.tokens.some((token) => token.text === 'TestMethod')
  return describeClasses(source, {
    annotationsAt: (i) =>
      source.at(i) === '[' && /^[;{}\]]?$/.test(source.at(i - 1))
        ? { ranges: source.items(i), end: source.next(i) }
        : undefined,
    marksTest: /^(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\b/,
    addsCase: /^(?:InlineData|TestCase|DataRow)\(/,
    disables: /^(?:Ignore|Explicit)\b|^(?:\w*Fact|\w*Theory|TestFixture)\(.*\b(?:Skip|Ignore|Explicit)=/,
    restricts: /^(?:Platform|Conditional\w*|Skippable\w+|ExpectedException)\b|[(,](?:Skip|Ignore|Explicit)=/,
    hides: /^(?:private|protected)$/,
    classNeeds: () => (mstest ? /^TestClass/ : undefined),
    skipCall: /^(?:Assert\.(?:Ignore|Inconclusive|Pass|Skip)\(|Environment\.Exit\(0\))/,
    assumption: /^(?:Assume\.That|Skip\.If(?:Not)?|Assert\.Skip(?:When|Unless))\(/,
  })
}
