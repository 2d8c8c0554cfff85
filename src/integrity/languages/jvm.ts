import type { Language, Rules } from '../outline.ts'
import type { SyntaxTree } from '../syntax/tree.ts'
import { classRules } from './classes.ts'

function rules({ nodes }: SyntaxTree): Rules {
  const has = (type: RegExp, code: RegExp): boolean =>
    nodes.some((node) => type.test(node.type) && code.test(node.code))
  const isAnnotated = has(/annotation$|^import/, /^@Test\b|org\.junit\.(?:jupiter|Test\b)/)
  const isJunit3 = !isAnnotated && has(/^superclass$/, /TestCase$/)
  return classRules({
    marksTest: /^(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)\b/,
    isTestName: (name) => isJunit3 && name.startsWith('test'),
    disables: /^(?:Disabled|Ignore)\b|^Test\(.*enabled=false/,
    restricts: /^(?:Disabled|Enabled)[A-Z]|^Test\(.*expected|^(?:Tag|Category)\(/,
    hides: /^(?:private|static)$/,
    isUncollected: (type, annotations, modifiers) =>
      type.parent?.kind === 'block' &&
      !modifiers.includes('static') &&
      !annotations.some((code) => /^Nested\b/.test(code)),
    skips:
      /^(?:(?:\w+\.)*Assumptions\.abort\(|abort\(|throw(?:new)?[\w.]*(?:Skip|TestAborted|AssumptionViolated)Exception)/,
    assumes: /^(?:\w+\.)*assum(?:e[A-Z]\w*|ingThat)\(/,
    exits: /^(?:System\.exit|exitProcess)\(0\)/,
  })
}

export const jvm: Language = { rules }
