import { type Reason, reason } from '../../domain/reasons/reason.ts'
import { dotnetInEnglish } from './dotnet-languages.ts'
import {
  captures,
  type Counts,
  linesBefore,
  NO_TESTS,
  type Reader,
  reasonIf,
  sectionsOf,
  summariesAt,
  sumOf,
  THRESHOLD_MISSED,
} from './reader.ts'
import { causeOf } from './results/cause.ts'
import { merged, type PrintedResult, type Status } from './results/result.ts'

const ENDED =
  /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[(?:< )?\d[\d. hms]*\])?$|^(passed|failed|skipped) (\S.*?) \(\d[\d hms]*\)$/
const COMPILE_ERROR = /^(.*): error ((?:CS|FS|BC)\d+: .*?)(?: \[(.*proj)(?:::.*)?\])?$/
const NO_TEST_FOUND = /^No test (?:is available in|matches the given testcase filter) /

function countsIn(text: string): Counts {
  const field = (name: string): number => Number(new RegExp(`\\b(?:${name}): +(\\d+)`, 'i').exec(text)?.[1] ?? 0)
  return { passed: field('passed|succeeded'), failed: field('failed'), skipped: field('skipped') }
}

/** One for each test project: on a line by default, in a block at a higher verbosity and with Microsoft.Testing.Platform. */
function projectCounts(lines: readonly string[]): Counts[] {
  const start =
    /^ *(?:Passed|Failed|Skipped)! +- (Failed: .*)|^Test summary: (total: .*)|^Total tests: \d+$|^Test run summary: /
  return summariesAt(lines, start, ([, line, terminal], near) => {
    const block = linesBefore(
      [1, 2, 3, 4, 5, 6].map(near),
      /^(?! +(?:passed|failed|skipped|succeeded|total|error|retried): \d|  \S+\.dll )/i,
    )
    return countsIn(line ?? terminal ?? block.join(' '))
  })
}

function resultsIn(lines: readonly string[]): PrintedResult[] {
  const tests = sectionsOf(lines, ENDED, /^(?:Passed|Failed|Skipped)! |^Total tests: |^Test run /).map(
    ({ heading, body }) => {
      const [word = '', id = ''] = heading.slice(1).filter(Boolean)
      const status = word.toLowerCase() as Status
      if (status !== 'failed') return { id, status }
      const message = linesBefore(body, /^ {2}(?:Stack Trace|Standard Output Messages):$|^ +at /)
      const file = body.map((line) => /^ +at .* in (.+\.(?:cs|fs|vb)):(?:line )?\d+$/.exec(line)?.[1]).findLast(Boolean)
      return {
        id,
        status,
        file,
        cause: causeOf(...message.filter((line) => !/^ {2}(?:Error Message:$|from )/.test(line))),
      }
    },
  )
  const unbuilt = sectionsOf(lines, COMPILE_ERROR).map(
    ({ heading: [, place = '', error, project = place] }): PrintedResult => ({
      id: project,
      name: '',
      file: project,
      status: 'failed',
      didNotLoad: true,
      cause: causeOf(error),
    }),
  )
  return merged([...tests, ...unbuilt])
}

/** A crashed test host leaves a green summary of the tests that came before. */
function failureIn(lines: readonly string[], { failed }: Counts): Reason | undefined {
  return (
    reasonIf(lines, COMPILE_ERROR, reason('not-compiled')) ??
    reasonIf(lines, /^Test Run Aborted|^The active test run was aborted/, reason('runner-broke')) ??
    reasonIf(lines, /error : The (?:minimum|total|average) \w+ coverage is below/, THRESHOLD_MISSED) ??
    (failed
      ? undefined
      : reasonIf(lines, /^Test Run Failed\.$|^Failed! |^Test run summary: Failed!/, reason('tests-failed'))) ??
    (failed
      ? undefined
      : reasonIf(lines, /^Build FAILED\.$|: error (?!MSB10|NU1|NETSDK)[A-Z]*\d*: /, reason('build-failed')))
  )
}

export const dotnet: Reader = {
  name: 'dotnet test',
  kind: 'tests',
  command: /^dotnet test(?= |$)/,
  options: {
    valued:
      /^(?:-[cflsvrae]|--(?:configuration|framework|logger|settings|verbosity|runtime|arch|filter|results-directory|collect|project|solution|environment))$/,
    neutral:
      /^(?:(?:-[lv]|--(?:logger|verbosity|results-directory|collect))=.*|-v:\w+|--?(?:nologo|tl[:=]\w+)|--(?:no-restore|blame|disable-build-servers))$/,
    idle: /^-t$/,
  },
  testFiles: /\.(?:cs|fs|vb)$/,
  clue: /^Test run for .*\.dll|\.dll ?\(\.NET|! +- Failed: +\d|^Test run summary: /m,
  summaryOn: 'stdout',
  // Each project has a summary, and none speaks for the others.
  piecewise: true,
  failureLines: ['Failed!  - Failed:     1, Passed:     1', 'Test Run Aborted.', 'a.cs(1,1): error CS1001: a'],
  read(printed) {
    const lines = dotnetInEnglish(printed)
    const projects = projectCounts(lines)
    const counts = sumOf(projects)
    const unavailable = reasonIf(
      lines,
      /: error (?:NU1\d+|NETSDK10(?:04|45)):|^You must install or update \.NET/,
      reason('dependencies-unavailable', { tool: 'dotnet' }),
    )
    const broke = unavailable ? undefined : failureIn(lines, counts)
    const started = captures(lines, /^Test run for |\.dll ?\(\.NET/).length
    return {
      summaries: projects.length > 0 ? [counts] : [],
      broke,
      results: resultsIn(lines),
      // Without a test project it only restores, and succeeds.
      idle:
        projects.length > 0
          ? undefined
          : (unavailable ??
            reasonIf(lines, /^MSBUILD : error MSB10/, reason('no-project-found', { tool: 'dotnet' })) ??
            NO_TESTS),
      unfinished:
        projects.length > 0 &&
        (unavailable !== undefined || started > projects.length + captures(lines, NO_TEST_FOUND).length),
    }
  },
}
