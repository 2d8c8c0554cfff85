import { reason } from '../../domain/reasons/reason.ts'
import { captures, reasonIf, type Reader } from './reader.ts'

export const gcc: Reader = {
  name: 'gcc',
  kind: 'diagnostics',
  command: /^(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?)(?:-\d+)?(?= |$)/,
  options: {
    valued: /^-[oIDLlx]$/,
    neutral: /^-f(?:no-)?(?:diagnostics-|color-diagnostics)/,
    stricter: /^-(?:Wall|Wextra|Werror|pedantic)$/,
  },
  summaryOn: 'stderr',
  piecewise: true,
  silent: true,
  failureLines: [],
  read(lines) {
    const idle = reasonIf(lines, /^\S+: fatal error: no input files/, reason('no-compiler-input'))
    const errors = captures(lines, /^[^\s:][^:]*(?::\d+){0,2}: (?:fatal )?error: /).length
    const warnings = captures(lines, /^[^\s:][^:]*(?::\d+){0,2}: warning: /).length
    return {
      summaries: errors + warnings > 0 && !idle ? [{ errors, warnings, partial: errors === 0 }] : [],
      idle,
    }
  },
}
