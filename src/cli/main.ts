#!/usr/bin/env node
// Checked before anything loads: on an older Node the SQLite addon crashes the process without a word.
if (Number(process.versions.node.split('.')[0]) < 22) {
  console.error(`outcome needs Node 22.19 or later, and this is ${process.version}.`)
  process.exitCode = 3
} else {
  const { runBinary } = await import('./binary.ts')
  process.exitCode = await runBinary(process.argv.slice(2))
}
