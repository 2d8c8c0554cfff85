import { Outline, type Scope } from '../outline.ts'
import type { FileTests } from '../schema.ts'
import type { Range, Source } from '../source.ts'

/** How a language with annotated test methods marks them. Patterns see an annotation without its package, and strings as a lone quote. */
export interface ClassRules {
  /** The annotations that start at a token, and where they end. */
  annotationsAt: (i: number) => { ranges: Range[]; end: number } | undefined
  marksTest: RegExp
  /** Methods that are tests by name alone. */
  isTestName?: (name: string) => boolean
  /** Annotations that each add one case. */
  addsCase?: RegExp
  disables: RegExp
  /** The annotation without which the runner passes over a class, where there is one. */
  classNeeds?: (start: number) => RegExp | undefined
  restricts: RegExp
  /** Modifiers that hide a method from the runner. */
  hides: RegExp
  /** Calls that skip the test, and those that skip it if their argument says so. */
  skipCall: RegExp
  assumption?: RegExp
}

export function describeClasses(source: Source, rules: ClassRules): FileTests {
  const outline = new Outline(source)
  const spell = (range: Range) => source.text(...range, false).replace(/^\\?(?:\w+[.\\])+/, '')
  let annotations: Range[] = []
  let modifiers: string[] = []
  /** The end of the method being read, and whether a skip in it counts. */
  let method = { end: -1, skips: false }

  function apply(scope: Scope): void {
    for (const range of annotations) {
      if (rules.disables.test(spell(range))) scope.disabled = true
      else if (rules.restricts.test(spell(range))) scope.conditions.push(source.conditionHash(...range))
      if (rules.addsCase?.test(spell(range))) scope.cases = (scope.cases ?? 0) + 1
      const values = /^(?:Value|Csv)Source\(/.test(spell(range))
        ? source.seek(source.seek(range[0], '(') + 1, '{', '[')
        : -1
      if (values >= 0) scope.cases = (scope.cases ?? 0) + source.items(values).length
    }
  }

  for (let i = 0; i < source.length; i++) {
    const word = source.at(i)
    if (i < method.end) {
      if (!method.skips || (!/^(?:[;{})]|else)$/.test(source.at(i - 1)) && !source.startsLine(i))) continue
      const call = source.text(i, i + 12, false)
      if (rules.skipCall.test(call)) outline.noteSkip(i)
      else if (rules.assumption?.test(call))
        outline.scopeAt(i).conditions.push(source.conditionHash(i, source.next(source.seek(i, '('))))
      continue
    }
    const found = rules.annotationsAt(i)
    if (found) {
      for (const range of found.ranges) annotations.push(range)
      i = Math.max(i, found.end - 1)
    } else if (/^(?:class|trait|object)$/.test(word) && source.isWord(i + 1) && !/^(?:\.|::)$/.test(source.at(i - 1))) {
      const block = source.seek(i, '{')
      if (block < 0) continue
      const scope = outline.open(i, { title: source.at(i + 1), end: source.partner(block), block })
      if (modifiers.includes('abstract')) scope.conditions.push('abstract')
      const needed = rules.classNeeds?.(i)
      if (needed && !annotations.some((range) => needed.test(spell(range)))) scope.conditions.push('uncollected')
      apply(scope)
      annotations = []
      i = block - 1
    } else if (source.at(i + 1) === '(' && source.tokens[i]!.kind !== 'sign') {
      const start = source.seek(i + 1, '{', ';', '=>', '=')
      if (start < 0 || source.at(start) === ';') continue
      const name = source.tokens[i]!.text
      const block = source.at(start) === '=' ? source.seek(start, '{') : start
      const braced = source.at(block) === '{'
      const end = braced
        ? source.partner(block)
        : source.at(start) === '='
          ? source.endOfLine(start)
          : source.find(start, source.length, (at) => /^[;}]$/.test(source.at(at)))
      const isTest =
        annotations.some((range) => rules.marksTest.test(spell(range))) || Boolean(rules.isTestName?.(name))
      if (isTest) {
        const test = braced
          ? outline.openTest(i, name, block)
          : outline.open(i, { title: name, end, body: [start + 1, end] })
        if (modifiers.some((modifier) => rules.hides.test(modifier))) test.conditions.push('hidden')
        apply(test)
      }
      method = {
        end,
        skips:
          isTest ||
          /^setup/i.test(name) ||
          annotations.some((range) => /^(?:Before|(?:OneTime)?SetUp|TestInitialize)/.test(spell(range))),
      }
      annotations = []
      modifiers = []
      i = start
    } else if (/^[;{}]$/.test(word)) {
      annotations = []
      modifiers = []
    } else if (/^(?:private|protected|abstract|static)$/.test(word)) modifiers = [...modifiers.slice(-2), word]
  }
  return outline.finish()
}
