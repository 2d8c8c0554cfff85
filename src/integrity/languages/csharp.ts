import type { Language } from '../outline.ts'
import { classRules } from './classes.ts'

export const csharp: Language = {
  hasMacros: true,
  rules({ nodes }) {
    const isMsTest = nodes.some((node) => node.type === 'attribute' && node.code.startsWith('TestMethod'))
    return classRules({
      marksTest: /^(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\b/,
      addsCase: /^(?:InlineData|TestCase|DataRow)\(/,
      disables: /^(?:Ignore|Explicit)\b|^(?:\w*Fact|\w*Theory|TestFixture)\(.*\b(?:Skip|Ignore|Explicit)=/,
      restricts: /^(?:Platform|Conditional\w*|Skippable\w+|ExpectedException)\b|[(,](?:Skip|Ignore|Explicit)=/,
      hides: /^(?:private|protected)$/,
      isUncollected: (_, annotations) => isMsTest && !annotations.some((code) => code.startsWith('TestClass')),
      skips: /^Assert\.(?:Ignore|Inconclusive|Pass|Skip)\(/,
      assumes: /^(?:Assume\.That|Skip\.If(?:Not)?|Assert\.Skip(?:When|Unless))\(/,
      exits: /^Environment\.Exit\(0\)/,
    })
  },
}
