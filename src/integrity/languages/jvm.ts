import { type Literal, tokenize, until } from '../lexer.ts'
import type { FileTests } from '../schema.ts'
import { Source } from '../source.ts'
import { describeClasses } from './classes.ts'

export function describeJvm(text: string, path: string): FileTests {
  const kotlin = path.endsWith('.kt')
  const literal = (code: string, at: number): Literal | undefined =>
    code.startsWith('"""', at) ? until(code, at + 3, '"""', !kotlin) : undefined
  const source = new Source(
    tokenize(text, { lineComment: /\/\//y, blockComments: kotlin ? 'nested' : 'flat', quotes: '\'"`', literal }),
  )
  const annotated = source.tokens.some(
    (_, i) =>
      source.reads(i, '@', 'Test') ||
      source.reads(i, 'org', '.', 'junit', '.', 'jupiter') ||
      source.reads(i, 'org', '.', 'junit', '.', 'Test'),
  )
  const junit3 =
    !annotated && source.tokens.some((_, i) => source.at(i) === 'extends' && source.at(i + 1).endsWith('TestCase'))
  return describeClasses(source, {
    annotationsAt(i) {
      if (source.at(i) !== '@') return undefined
      let end = i + 2
      while (source.at(end) === '.') end += 2
      if (source.at(end) === '(') end = source.next(end)
      return { ranges: [[i + 1, end]], end }
    },
    marksTest: /^(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)\b/,
    isTestName: (name) => junit3 && name.startsWith('test'),
    disables: /^(?:Disabled|Ignore)\b|^Test\(.*enabled=false/,
    restricts: /^(?:Disabled|Enabled)[A-Z]|^Test\(.*expected|^(?:Tag|Category)\(/,
    hides: /^(?:private|static)$/,
    classNeeds: (start) => (source.parent(start) >= 0 && source.at(start - 1) !== 'static' ? /^Nested\b/ : undefined),
    skipCall:
      /^(?:(?:\w+\.)*Assumptions\.abort\(|abort\(|thrownew(?:Skip|TestAborted|AssumptionViolated)Exception|System\.exit\(0\))/,
    assumption: /^(?:\w+\.)*assum(?:e[A-Z]\w*|ingThat)\(/,
  })
}
