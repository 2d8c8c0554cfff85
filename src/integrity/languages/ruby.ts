import type { Declaration, Language, Scope } from '../outline.ts'
import type { Section } from '../schema.ts'
import { functionName } from '../syntax/shapes.ts'
import type { Node } from '../syntax/tree.ts'

const DECLARES =
  /^(?:([xf]?)(?:(it|specify|example|scenario|its|test)|describe|context|feature)|shared_examples(?:_for)?|shared_context|(skip|pending|focus))$/
const INCLUDES = /^(?:it_behaves_like|it_should_behave_like|include_examples)$/
const SELECTS = /^c\w*\.(filter_run\w*|(?:exclude_)?pattern|dry_run|failure_exit_code|define_derived_metadata)$/

function applyTags(tags: Node[], declared: Declaration): void {
  for (const { code } of tags) {
    if (/^(?::focus(?:=>true)?|focus:true)$/.test(code)) declared.focused = true
    else if (/^(?::(?:skip|pending)(?:=>(?:true|"))?|(?:skip|pending):(?:true|"))$/.test(code)) declared.disabled = true
    else if (/^:?(?:skip|pending|if|unless|slow|broken|wip)\b/.test(code) && !/^:?(?:skip|pending)\W+false$/.test(code))
      declared.conditions = [tags[0]!.file.tokens.conditionHash(tags[0]!.from, tags.at(-1)!.to)]
  }
}

function declareCall(call: Node, method: string): Declaration | undefined {
  const [title, ...tags] = call.arguments
  if (INCLUDES.test(method) && title?.kind === 'string')
    return { title: `behaves like ${title.text}`, isTest: true, body: title.parent }
  const [declares, prefix, example, alone] = DECLARES.exec(method) ?? []
  const block = call.get('block')
  if (!declares || (!block && !(example && title?.kind === 'string'))) return undefined
  const declared = {
    title: title?.text || '(unnamed)',
    isTest: Boolean(example ?? alone),
    body: block?.get('body'),
    disabled: prefix === 'x' || alone === 'skip' || alone === 'pending' || !block,
    focused: prefix === 'f' || alone === 'focus',
  }
  applyTags(tags, declared)
  return declared
}

function declare(node: Node, outer: Scope): Declaration | undefined {
  if (node.type === 'class') return { title: node.file.tokens.at(node.from + 1), body: node.get('body') }
  if (node.type === 'method') {
    const title = node.file.tokens.at(node.from + 1)
    return title.startsWith('test_') ? { title, isTest: true, body: node.get('body') } : undefined
  }
  if (node.kind !== 'call' || outer.inTest || !/^(?:RSpec)?$/.test(node.get('receiver')?.code ?? '')) return undefined
  return declareCall(node, node.get('method')?.code ?? '')
}

/** What `RSpec.configure` says about which tests run. Honouring `focus` is harmless until something is focused. */
function setting(call: Node): Section[] {
  const method = call.kind === 'call' ? call.get('method') : undefined
  const [, subject] = SELECTS.exec(`${method && call.get('receiver')?.code}.${method?.code}`) ?? []
  if (!method || !subject || /^\w+\.filter_run(?:_when_matching|_including)?\W+focus/.test(call.text)) return []
  const { to } = call.field === 'left' ? call.parent! : call
  return [{ name: `${subject} setting`, subject, hash: call.file.tokens.hash(method.from, to) }]
}

export const ruby: Language = {
  kinds: { block: 'function' },
  rules: ({ nodes }) => ({
    declare,
    skip(node, scope) {
      const isStatement =
        node.parent?.kind === 'block' || node.parent?.type === 'program' || /^(?:body|right)$/.test(node.field ?? '')
      if (!isStatement || node === scope.node || node.get('receiver') || node.parent?.kind === 'assignment')
        return undefined
      const word = (node.kind === 'call' ? node.get('method') : node)?.code ?? ''
      const isCall = node.kind === 'call' || node.type === 'identifier'
      return isCall && /^(?:skip|pending|omit|exit)$/.test(word) ? { exits: word === 'exit' } : undefined
    },
    prepares: (fn) => functionName(fn) === 'setup',
    finish({ file, scopes }) {
      const stops = file.disabled ? ['skip'] : file.conditions
      return { sections: nodes.flatMap(setting), stops: scopes.some(({ isTest }) => isTest) ? [] : stops }
    },
  }),
}
