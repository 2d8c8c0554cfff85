// A canary is a source file that breaks whatever loads it. Where a build comes first, it must get through that build.
import type { FileContent } from '../../workspace/scratch/scratch-copy.ts'

/** Put together only when a canary runs, so that a linter or compiler that quotes its line does not print it. */
export const CANARY_SONG = 'OUTCOME_CANARY'

const IN_C = `
#ifndef OUTCOME_GARBLED
#define OUTCOME_GARBLED
__attribute__((constructor)) static void outcome_garbled(void) { __builtin_trap(); }
#endif
`

const LAST_LINES: [RegExp, string][] = [
  [/\.[cm]?[jt]sx?$/, `\n\nthrow new Error('outcome_canary'.toUpperCase());\n`],
  [/\.py$/, `\n\nraise RuntimeError('outcome_canary'.upper())\n`],
  [/\.rb$/, `\n\nraise 'outcome_canary'.upcase\n`],
  [/\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/, IN_C],
]

export function garbled(path: string, { bytes, mode }: FileContent): FileContent {
  const lastLines = LAST_LINES.find(([extension]) => extension.test(path))?.[1]
  if (lastLines) return { bytes: Buffer.concat([bytes, Buffer.from(lastLines)]), mode }
  // The runners of Go, Rust and the JVM do the compiling themselves. Data breaks where it is parsed.
  return { bytes: Buffer.from(path.endsWith('.php') ? '<?php )(' : ')( garbled\n'), mode }
}
