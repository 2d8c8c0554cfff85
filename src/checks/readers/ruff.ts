import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, countOf, type Reader, summariesAt } from './reader.ts'

export const ruff: Reader = {
  name: 'ruff',
  kind: 'diagnostics',
  command: /^ruff(?: check(?= |$)|(?= \.))/,
  options: {
    valued: /^--(?:output-format|select|ignore|extend-select|config|exclude|line-length|target-version)$/,
    neutral: /^(?:-[qvn]|--(?:quiet|verbose|no-cache|no-fix|statistics|output-format=.*))$/,
    stricter: /^--extend-select=/,
    idle: /^--show-(?:files|settings)$/,
  },
  operands: 'folder',
  defaultOperand: '.',
  clue: /All checks passed!|Found \d+ errors?\./,
  summaryOn: 'stdout',
  // Before 0.3, and with --quiet.
  silent: true,
  // The warning that it found no file comes first.
  closingLines: /^All checks passed!$/,
  failureLines: ['Found 1 error.'],
  threshold: { option: /^--(?:exit-non-zero-on-fix|diff)$/, reported: 'never', met: /^All checks passed!$/ },
  read: (lines) => ({
    summaries: summariesAt(
      lines,
      /^All checks passed!$|^Found (\d+) errors?(?: \((\d+ fixed, \d+ remaining)\))?\.$/,
      ([, found = '0', fixes]) => ({ errors: fixes ? countOf(fixes, 'remaining') : Number(found), warnings: 0 }),
    ),
    failures: captures(
      lines,
      /^\S+\.(?:pyi?|ipynb):\d+:\d+: (?:[A-Z]+\d+ |SyntaxError|[a-z-]+: )|^ +--> \S+\.pyi?:\d+:\d+$/,
    ),
    idle:
      reasonIf(lines, /^warning: No Python files found/, reason('no-file-to-check', { tool: 'ruff' })) ??
      reasonIf(lines, /^ruff failed$/, reason('tool-not-started', { tool: 'ruff' })),
  }),
}
