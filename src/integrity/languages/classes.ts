// Languages whose tests are annotated methods.
import type { Declaration, Rules } from '../outline.ts'
import { functionName } from '../syntax/shapes.ts'
import type { Node } from '../syntax/tree.ts'

export interface Annotation {
  /** Without its package, and with strings as a lone quote. */
  code: string
  hash: string
  node?: Node
}

export interface ClassRules {
  /** Annotations that are not nodes of the tree. */
  moreAnnotations?: (member: Node) => Annotation[]
  marksTest: RegExp
  /** Methods that are tests by name alone. */
  isTestName?: (name: string) => boolean
  /** Annotations that each add one case. */
  addsCase?: RegExp
  disables: RegExp
  restricts: RegExp
  /** Whether the runner passes over a class. */
  isUncollected: (type: Node, annotations: string[], modifiers: string[]) => boolean
  /** Modifiers that hide a method from the runner. */
  hides: RegExp
  /** Calls that skip the test, those that skip it if their argument says so, and those that end the process. */
  skips: RegExp
  assumes?: RegExp
  exits: RegExp
}

const HOLDS_ANNOTATIONS = /^(?:modifiers|attribute_list|attribute_group|preproc_if_in_attribute_list|preproc_else)$/

function annotationNodes(holder: Node): Node[] {
  return holder.children.flatMap((child) => {
    if (HOLDS_ANNOTATIONS.test(child.type)) return annotationNodes(child)
    return /^(?:(?:marker_)?annotation|attribute)$/.test(child.type) ? child : []
  })
}

function annotationsOf(member: Node, rules: ClassRules): Annotation[] {
  const { tokens } = member.file
  const own = annotationNodes(member).map((node) => ({
    code: node.code.replace(/^[@\\]?(?:\w+[.\\])*/, ''),
    hash: tokens.conditionHash(node.from + Number(tokens.at(node.from) === '@'), node.to),
    node,
  }))
  return [...(rules.moreAnnotations?.(member) ?? []), ...own]
}

function modifiersOf(member: Node): string[] {
  const words = member.file.tokens.tokens.slice(member.from, member.get('name')?.from ?? member.from)
  return words.filter(({ kind }) => kind === 'word').map(({ text }) => text)
}

function countCases({ code, node }: Annotation, rules: ClassRules): number {
  if (rules.addsCase?.test(code)) return 1
  return /^(?:Value|Csv)Source\(/.test(code)
    ? (node?.descendants().find(({ kind }) => kind === 'list')?.children.length ?? 0)
    : 0
}

function annotated(declared: Declaration, annotations: Annotation[], rules: ClassRules): Declaration {
  const restricting = annotations.filter(({ code }) => !rules.disables.test(code) && rules.restricts.test(code))
  return {
    ...declared,
    disabled: annotations.some(({ code }) => rules.disables.test(code)),
    conditions: [...(declared.conditions ?? []), ...restricting.map(({ hash }) => hash)],
    cases: annotations.reduce((cases, annotation) => cases + countCases(annotation, rules), 0) || undefined,
  }
}

/** Also of `fun a() = runTest {…}` and `void A() => Check();`. */
function bodyOf(method: Node): Node | undefined {
  const body = method.get('body') ?? method.child('function_body')
  if (!body || body.kind === 'block') return body
  const [inner] = body.children
  return inner?.child('annotated_lambda')?.child('block') ?? inner
}

function declare(node: Node, rules: ClassRules): Declaration | undefined {
  const isClass = /^(?:class|trait|object)_declaration$/.test(node.type)
  const title = isClass || /^(?:method|function)_declaration$/.test(node.type) ? functionName(node) : undefined
  if (!title || node.within('function')) return undefined
  const [annotations, modifiers] = [annotationsOf(node, rules), modifiersOf(node)]
  const codes = annotations.map(({ code }) => code)
  if (isClass) {
    const conditions = modifiers.includes('abstract') ? ['abstract'] : []
    if (rules.isUncollected(node, codes, modifiers)) conditions.push('uncollected')
    return annotated({ title, conditions }, annotations, rules)
  }
  const body = bodyOf(node)
  if (!body || !(codes.some((code) => rules.marksTest.test(code)) || rules.isTestName?.(title))) return undefined
  const conditions = modifiers.some((modifier) => rules.hides.test(modifier)) ? ['hidden'] : []
  return annotated({ title, isTest: true, body, conditions }, annotations, rules)
}

export const classRules = (rules: ClassRules): Rules => ({
  declare: (node) => declare(node, rules),
  skip(node) {
    if (node.kind !== 'call' && !/^(?:throw|exit)_|^name$/.test(node.type)) return undefined
    if (node.type === 'name' && node.parent?.type !== 'expression_statement') return undefined
    const { code } = node
    if (rules.skips.test(code)) return {}
    if (rules.exits.test(code)) return { exits: true }
    return rules.assumes?.test(code) && node.parent?.kind !== 'call' ? { condition: node.conditionHash } : undefined
  },
  prepares: (fn) =>
    /^setup/i.test(functionName(fn) ?? '') ||
    annotationsOf(fn, rules).some(({ code }) => /^(?:Before|(?:OneTime)?SetUp|TestInitialize)/.test(code)),
})
