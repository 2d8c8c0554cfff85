import { rangeHasher } from '../hash.ts'
import type { Language } from '../outline.ts'
import type { Node } from '../syntax/tree.ts'
import { classRules, type Annotation } from './classes.ts'

/** The tags in a member's doc comment that PHPUnit reads, spelled as the attributes that replaced them. */
function docTags({ file, start, previous, parent }: Node): Annotation[] {
  const above = file.text.slice(previous?.end ?? parent?.start, start)
  const tags = above.slice(Math.max(0, above.indexOf('/**'))).match(/@test\b|@requires [^\n*]*/g) ?? []
  return (above.includes('/**') ? tags : []).map((tag) => {
    const code = tag === '@test' ? 'Test' : `Requires${tag.replace(/\s/g, '')}`
    return { code, hash: rangeHasher([code])(0, 1) }
  })
}

export const php: Language = {
  rules: () =>
    classRules({
      moreAnnotations: docTags,
      marksTest: /^Test$/,
      isTestName: (name) => name.startsWith('test'),
      addsCase: /^TestWith\(/,
      disables: /^Skip\b/,
      restricts: /^Requires/,
      hides: /^(?:private|protected)$/,
      isUncollected: (type) => type.type === 'class_declaration' && !type.child('base_clause'),
      skips: /^(?:\$\w+->|\w+::)markTest(?:Skipped|Incomplete)\(/,
      exits: /^(?:exit|die)(?:;?$|\(0?\))/,
    }),
}
