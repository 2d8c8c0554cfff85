import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, type Reader, summariesAt } from './reader.ts'

const SUMMARY = /^Success: no issues found in \d+ source files?$|^Found (\d+) errors? in \d+ files? \(/

export const mypy: Reader = {
  name: 'mypy',
  kind: 'diagnostics',
  command: /^mypy(?= |$)/,
  options: {
    valued: /^(?:-[pmO]|--(?:package|module|config-file|python-version|exclude|cache-dir|output))$/,
    neutral: /^--(?:pretty|(?:no-)?color-output|(?:show|hide)-[\w-]+|no-incremental|no-error-summary|cache-dir=.*)$/,
    stricter: /^--(?:strict|disallow-[\w-]+|warn-[\w-]+|check-untyped-defs)$/,
    quiet: /^(?:--no-error-summary|-O|--output)/,
  },
  operands: 'folder',
  clue: /no issues found in|errors? in \d+ files? \(/,
  summaryOn: 'stdout',
  lastLine: SUMMARY,
  failureLines: ['Found 1 error in 1 file (checked 1 source file)'],
  read: (lines) => ({
    summaries: summariesAt(lines, SUMMARY, ([, errors = '0']) => ({ errors: Number(errors), warnings: 0 })),
    failures: captures(lines, /^\S+\.pyi?(?::\d+)*: error: /),
    idle: reasonIf(
      lines,
      /^There are no \.py\[i\] files in |^mypy: (?:error: |can't read file)/,
      reason('no-file-to-check', { tool: 'mypy' }),
    ),
  }),
}
