import { reason } from '../../domain/reasons/reason.ts'
import { CARGO_VALUED } from './cargo-test.ts'
import { captures, reasonIf, countOf, type Reader } from './reader.ts'

export const cargoCheck: Reader = {
  name: 'cargo check',
  kind: 'diagnostics',
  command: /^cargo (?:check|c|build|b)(?= |$)/,
  options: {
    valued: CARGO_VALUED,
    neutral:
      /^(?:-[qv]+|-j=?\d+|--(?:quiet|verbose|offline|locked|frozen|keep-going|(?:color|jobs|message-format|target-dir)=.*))$/,
    stricter: /^(?:-D.*|--(?:workspace|all|all-targets))$/,
    quiet: /^(?:-q|--quiet|--message-format=json.*)$/,
  },
  clue: /could not compile `/,
  summaryOn: 'stderr',
  // Its closing line is for the whole build, but its warnings are counted a crate.
  piecewise: true,
  failureLines: ['error: could not compile `a`'],
  read(lines) {
    const stopped = lines.filter((line) => line.startsWith('error: could not compile '))
    const totals = lines.filter((line) => /^warning: `.*` \(.*\) generated \d+ warning/.test(line)).join('\n')
    const listed = captures(
      lines,
      /^(?:\S+:\d+:\d+: )?warning(?:\[\w+\])?: (?!`.*` \(.*\) generated|build failed)/,
    ).length
    const failures = captures(lines, /^(?:\S+:\d+:\d+: )?error\[E\d+\]: /)
    const errors = stopped.reduce((most, line) => Math.max(most, countOf(line, 'previous errors?'), 1), failures.length)
    const finished = lines.some((line) => /^ +Finished .*target\(s\) in /.test(line))
    return {
      summaries:
        stopped.length > 0 || finished
          ? [{ errors, warnings: totals ? countOf(totals, 'warnings?') - countOf(totals, 'duplicates?') : listed }]
          : [],
      failures,
      // It prints `Finished` only when all is well.
      repeatsFailure: true,
      idle: reasonIf(lines, /^error: could not find `Cargo\.toml`/, reason('no-project-found', { tool: 'cargo' })),
    }
  },
}
