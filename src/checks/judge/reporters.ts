import { reason } from '../../domain/reasons/reason.ts'
import { argumentsOf } from '../arguments.ts'
import { readJunit } from '../junit.ts'
import { reasonIf, type PartialReading, type Reader, type Reading, THRESHOLD_MISSED } from '../readers/reader.ts'
import { missingModuleIn } from '../readers/results/cause.ts'
import { isFailed } from '../readers/results/result.ts'
import { tap } from '../readers/tap.ts'
import type { Step } from '../shell/flow.ts'
import { bounded } from './text.ts'

export interface ReporterReading extends Reading {
  /** No summary that we read is due. */
  quiet?: boolean
  /** It was read from TAP, JUnit XML or JSON, in place of the tool's own report. */
  foreignFormat?: boolean
}

const TO_FILE =
  /^(?:-[oO]|--(?:out|output-?file\S*|reporter-options?|reporter-outfile|test-reporter-destination))=(?!stdout$)/i
const CRASH =
  /^Node\.js v\d+\.\d+\.\d+$|^FATAL ERROR: .*heap|^(?:\S*sh: (?:line )?\d+: +\d+ )?(?:Segmentation fault|Aborted|Bus error|Killed)(?:$| \(core dumped\)| {2})/

function junitIn(lines: readonly string[]): PartialReading {
  const start = lines.findIndex((line) => /^<(?:\?xml |testsuites?[ >])/.test(line))
  const end = lines.findLastIndex((line) => /^<\/testsuites?>$/.test(line))
  const { outcome, reason: why, counts, results } = readJunit(start < 0 ? '' : lines.slice(start, end + 1).join('\n'))
  const broke = outcome === 'fail' && !counts?.failed ? why : undefined
  return { summaries: counts ? [{ ...counts, broke }] : [], results }
}

function readFormat(format: string, reader: Reader, lines: readonly string[]): PartialReading | undefined {
  if (/^tap(?:-flat)?$/.test(format)) return tap.read(lines)
  if (/^[jx]unit$/.test(format)) return junitIn(lines)
  return format === 'json' && reader.readJson ? { summaries: reader.readJson(lines) } : undefined
}

/** The module that every test file lacked, where no test ran. */
function missingModuleOf({ summaries, results }: Reading): string | undefined {
  const hasRun = summaries.some(({ passed }) => passed) || results.some(({ didNotLoad }) => !didNotLoad)
  const modules = hasRun ? [] : results.map(({ cause }) => missingModuleIn(cause))
  return modules.every(Boolean) ? modules[0] : undefined
}

function completed({ results = [], failures, ...rest }: PartialReading): Reading {
  const names = results.filter(isFailed).map(({ id, name }) => name ?? id)
  const reading = { ...rest, results, failures: failures ?? names }
  return { ...reading, missingModule: rest.missingModule ?? missingModuleOf(reading) }
}

/** Adds what a coverage wrapper, the runtime or the shell says of a runner that has summed up. */
function readWithSurroundings(reader: Reader, lines: readonly string[]): Reading {
  const reading = completed(reader.read(lines))
  if (reader.kind !== 'tests') return reading
  return {
    ...reading,
    broke: reading.broke ?? reasonIf(lines, /^ERROR: Coverage for .* threshold/, THRESHOLD_MISSED),
    suspect: reading.suspect ?? reasonIf(lines, CRASH, reason('process-crashed')),
  }
}

function readAsAsked(reader: Reader, options: readonly string[], lines: readonly string[]): ReporterReading {
  const usual = readWithSurroundings(reader, lines)
  const chosen = options.find((option) => reader.options.quiet?.test(option))
  if (chosen === undefined) return usual
  const [name, format = ''] = chosen.split('=')
  const alsoUsual = options.some((option) => option.startsWith(`${name}=`) && !reader.options.quiet?.test(option))
  if (alsoUsual || reader.kind === 'diagnostics') return { ...usual, quiet: true }

  const wentToFile =
    options.some((option) => TO_FILE.test(option)) || lines.some((line) => /^\w+ report written to /.test(line))
  const reported = wentToFile ? undefined : readFormat(format, reader, lines)
  const { broke, idle, suspect } = usual
  if (reported)
    return {
      idle,
      suspect,
      ...completed({ failures: [], ...reported }),
      broke: reported.broke ?? broke,
      foreignFormat: true,
    }
  // The tool prints no green summary here, so one that is there is a test's.
  return { ...usual, summaries: usual.summaries.filter((summary) => summary.failed || summary.broke), quiet: true }
}

/** Reads a tool's output in the form that the step asks of it. */
export function readReporter(reader: Reader, step: Step, lines: readonly string[]): ReporterReading {
  const options = step.reader ? argumentsOf(step.argv, reader).options : []
  const reading = readAsAsked(reader, options, lines.map(bounded))
  const inJson = options.some((option) => /(?:^--|=)json$/.test(option)) ? reader.jsonResults?.(lines) : undefined
  return inJson?.length ? completed({ ...reading, results: inJson }) : reading
}
