import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, type Reader, summariesAt } from './reader.ts'

export const eslint: Reader = {
  name: 'eslint',
  kind: 'diagnostics',
  command: /^eslint(?= |$)/,
  options: {
    valued: /^(?:-[cfo]|--(?:config|format|output-file|ext|max-warnings|rule|ignore-pattern|cache-location))$/,
    neutral: /^(?:--(?:no-)?color|--cache|(?:-f|--format|--cache-location)=.*)$/,
    stricter: /^--max-warnings=/,
    quiet: /^(?:-f|--format)=(?!stylish$)|^(?:-o|--output-file)=/,
    idle: /^--print-config/,
  },
  operands: 'folder',
  defaultOperand: '.',
  clue: /✖ \d+ problem/,
  summaryOn: 'stdout',
  silent: true,
  failureLines: ['✖ 1 problem (1 error, 0 warnings)'],
  threshold: { option: /^--max-warnings/, reported: 'last' },
  read(lines) {
    const summaries = summariesAt(lines, /^✖ \d+ problems? \((.*)\)$/, ([, text = '']) => ({
      errors: countOf(text, 'errors?'),
      warnings: countOf(text, 'warnings?'),
    }))
    return {
      summaries,
      failures: captures(lines, /^ +\d+:\d+ +error {2}|: line \d+, col \d+, Error - |^\[\{"filePath":.*"severity":2/),
      broke: reasonIf(lines, /^ESLint found too many warnings/, reason('too-many-warnings')),
      idle: reasonIf(lines, /^Oops! Something went wrong!/, reason('tool-not-started', { tool: 'ESLint' })),
    }
  },
}
