import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, type Reader } from './reader.ts'

export const tsc: Reader = {
  name: 'tsc',
  kind: 'diagnostics',
  command: /^(?:tsc|tsgo|vue-tsc)(?= |$)/,
  options: {
    valued: /^(?:-p|--(?:project|outDir|target|module|lib))$/,
    neutral:
      /^(?:--pretty(?:=\w+)?|true|false|--noErrorTruncation|(?:-p|--project)=(?:\.\/?|(?:\.\/)?tsconfig\.json))$/,
    stricter: /^--(?:strict|noUnused\w+|noImplicit\w+)$/,
  },
  clue: /error TS\d/,
  summaryOn: 'stdout',
  piecewise: true,
  silent: true,
  failureLines: [],
  read(lines) {
    const errors = captures(lines, /^(?:\S.*?(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /).length
    const total = captures(lines, /^Found (\d+) errors?(?: in |\.$)/).at(-1)
    const idle = reasonIf(
      lines,
      /^error TS(?:18003|5057|5058|5023|5112): |^tsc: The TypeScript Compiler - Version|This is not the tsc command/,
      reason('nothing-to-check', { tool: 'tsc' }),
    )
    return {
      summaries: !idle && (errors > 0 || total) ? [{ errors: Number(total ?? errors), warnings: 0 }] : [],
      idle,
    }
  },
}
