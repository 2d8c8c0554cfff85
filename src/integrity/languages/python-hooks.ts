import type { Section } from '../schema.ts'
import { functionName, headerOf } from '../syntax/shapes.ts'
import type { Node, SyntaxTree } from '../syntax/tree.ts'

const DECIDES =
  /^pytest_(?:collect|ignore_collect|pycollect|deselected|itemcollected|runtest|pyfunc_call|sessionfinish|cmdline|generate_tests|make_collect|report_teststatus|load_initial)/
const CONFIGURES = /^pytest_(?:configure|sessionstart|unconfigure)$/
const SELECTS = /^(?:markexpr|keyword|ignore|ignore_glob|deselect|args|_?exit|python_\w+)$/

function hookAt(node: Node): Pick<Section, 'name' | 'subject' | 'hash'> | undefined {
  const { tokens } = node.file
  if (node.type === 'expression_statement' && tokens.at(node.from).startsWith('collect_ignore'))
    return { name: `${tokens.at(node.from)} list`, subject: tokens.at(node.from), hash: node.hash }
  const [name = '', body] = node.kind === 'function' ? [functionName(node), node.get('body')] : []
  const selects = CONFIGURES.test(name) && tokens.tokens.slice(...node.range).some(({ text }) => SELECTS.test(text))
  if (!body || !(DECIDES.test(name) || selects)) return undefined
  const docstring = body.children[0]?.code === '"' ? body.children[0] : undefined
  return { name: `${name} hook`, subject: name, hash: tokens.hash(docstring?.to ?? body.from, body.to) || node.hash }
}

/** What conftest.py does to collection and outcomes; its fixtures are no part of that. */
export function describeHooks({ nodes, tokens }: SyntaxTree): Section[] {
  const sections = new Map<string, Section>()
  for (const node of nodes) {
    const hook = hookAt(node)
    if (!hook) continue
    const around = node.within('block')?.parent
    const guard = around ? tokens.hash(around.from, around.child('block')?.from ?? headerOf(around)[1]) : ''
    sections.set(hook.name, { ...hook, hash: (sections.get(hook.name)?.hash ?? '').slice(-256) + guard + hook.hash })
  }
  return [...sections.values()]
}
