import type { FileTests } from '../schema.ts'
import type { Source } from '../source.ts'
import type { Statement } from './python-syntax.ts'

const CONFTEST_HOOK =
  /^pytest_(?:collect|ignore_collect|pycollect|deselected|itemcollected|runtest|pyfunc_call|sessionfinish|cmdline|generate_tests|make_collect|report_teststatus|load_initial)/

/** What conftest.py does to collection and outcomes; its fixtures are no part of that. */
export function describeHooks(source: Source, statements: Statement[]): FileTests['sections'] {
  const hashes = new Map<string, string>()
  for (const { from, to, end, parent } of statements) {
    const defines = source.at(from) === 'def'
    const name = source.at(defines ? from + 1 : from)
    const configures =
      /^pytest_(?:configure|sessionstart|unconfigure)$/.test(name) &&
      !parent &&
      source.tokens
        .slice(from, end)
        .some(({ text }) => /^(?:markexpr|keyword|ignore|ignore_glob|deselect|args|_?exit|python_\w+)$/.test(text))
    const label = defines
      ? (CONFTEST_HOOK.test(name) || configures) && `${name} hook`
      : name.startsWith('collect_ignore') && `${name} list`
    if (!label) continue
    const guard = parent ? source.hash(parent.from, parent.to) : ''
    const start = defines && source.at(to) === '"' && source.startsLine(to + 1) ? to + 1 : defines ? to : from
    hashes.set(
      label,
      (hashes.get(label) ?? '').slice(-256) + guard + (source.hash(start, end) || source.hash(from, end)),
    )
  }
  return [...hashes].map(([name, hash]) => ({ name, hash }))
}
