// Where the grammars are in a checkout. The build compresses them into lib/grammars, and replaces this module.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

/** The runtime's own file has no name. */
export function readWasm(grammar?: string): Buffer {
  const name = grammar ? `tree-sitter-${grammar}.wasm` : 'tree-sitter.wasm'
  const folder = grammar === 'kotlin' ? '@tree-sitter-grammars/tree-sitter-kotlin' : '@vscode/tree-sitter-wasm/wasm'
  return readFileSync(createRequire(import.meta.url).resolve(`${folder}/${name}`))
}
