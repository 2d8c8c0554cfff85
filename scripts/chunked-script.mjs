// Bundles an entry into one script in which each chunk is a function. V8's code cache takes only scripts, and holds
// next to nothing of a function that never ran, so a session pays only for the chunks that it loads.
// src/persistence/code-cache.ts links them.
import { basename } from 'node:path'
import { build, transform } from 'esbuild'
import { deferredModules, DEFERRED_IMPORT } from './deferred-modules.mjs'

/** The whole chunk of a library that `import()` loads. */
const WRAPPED_COMMONJS = /\bexport default ([\w$]+\(\));$/m

const renamed = (names, rename) => names.replace(/([\w$]+) as ([\w$]+)/g, rename)

/**
 * A minified ES module as a function that returns its exports. They are plain values, where a bundler's CommonJS has
 * a getter for each, so no module may assign to what it exports, or be imported only for its effects:
 * test/layout.test.ts holds ours to that. A form of import or export that is missing here fails the build.
 */
function asFunction(chunk) {
  const body = chunk
    .replace(/\bimport"[^"]+";/g, '')
    .replace(/\bimport ([\w$]+) from("[^"]+");/g, 'var $1=require($2);')
    .replace(
      /\bimport\{([\w$, ]+)\}from("[^"]+");/g,
      (_, names, from) => `var{${renamed(names, '$1:$2')}}=require(${from});`,
    )
    .replace(/\bexport\{([\w$, ]+)\};$/m, (_, names) => `return{__esModule:true,${renamed(names, '$2:$1')}};`)
    .replace(WRAPPED_COMMONJS, 'return $1;')
    .replace(DEFERRED_IMPORT, 'require($1)')
  return `function(){${body}\n}`
}

/** One other character would make V8 hold the whole source at two bytes each. esbuild escapes them only outside of patterns. */
const asAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Gives the script, and the files that went into it. */
export async function chunkedScript(entry, { target, external, lineLimit }) {
  const { outputFiles, metafile } = await build({
    entryPoints: { entry },
    outdir: 'lib',
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    chunkNames: '[hash]',
    legalComments: 'none',
    define: { 'import.meta.url': 'bundleUrl' },
    plugins: [deferredModules],
    target,
    external,
  })
  const chunks = outputFiles.map(({ path, text }) => `"./${basename(path)}":${asFunction(text)}`)
  const { code } = await transform(`return{${chunks.join(',')}}`, {
    format: 'cjs',
    minify: true,
    supported: { 'dynamic-import': false },
    banner: "(function (require, bundleUrl) { 'use strict';",
    footer: '})',
    target,
    lineLimit,
  })
  return { script: asAscii(code), inputs: metafile.inputs }
}
