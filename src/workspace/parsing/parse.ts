import { createContext, runInContext } from 'node:vm'
import TreeSitter from '@vscode/tree-sitter-wasm'
import { INTEGRITY_LIMITS } from '../../domain/limits.ts'
import type { Grammar } from '../../integrity/syntax/grammars.ts'
import type { Parse } from '../../integrity/syntax/tree.ts'
import { readWasm } from './grammar-files.ts'

const { Language, Parser } = TreeSitter
const parsers = new Map<Grammar, Promise<TreeSitter.Parser>>()
const context = createContext()
let runtime: Promise<void> | undefined

async function load(grammar: Grammar): Promise<TreeSitter.Parser> {
  await (runtime ??= Parser.init({ wasmBinary: readWasm() } as never))
  return new Parser().setLanguage(await Language.load(readWasm(grammar)))
}

export const parse: Parse = async (grammar, text) => {
  if (!parsers.has(grammar)) parsers.set(grammar, load(grammar))
  const parser = await parsers.get(grammar)!
  // A grammar's scanner can loop for ever on broken code, and only a script's time-out interrupts that.
  return runInContext('run()', Object.assign(context, { run: () => parser.parse(text) }), {
    timeout: INTEGRITY_LIMITS.parseMs,
  })
}
