import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { reason, type Reason } from '../../domain/reasons/reason.ts'
import { argumentsOf, isIdle } from '../arguments.ts'
import { hasThreshold } from '../judge/attempt.ts'
import type { Reader } from '../readers/reader.ts'
import type { Project } from '../shell/context.ts'
import { programOf, type Step } from '../shell/flow.ts'
import { readable } from '../shell/scope.ts'
import { environmentFit } from './environment.ts'
import { differs, type Fit, worstOf } from './fit.ts'
import { operandsFit } from './operands.ts'

/** Options by which runners choose among the tests that they would run anyway. */
const SELECTS = new RegExp(
  '^(?:-[tkgfeREL]|-pl?|-Dtest|--?(?:run|skip|short)|--(?:test-?(?:name|path|skip)-?patterns?|test-only|f?grep|invert|filter|example|tests?|testsuite' +
    '|lf|last-failed|sw|stepwise|deselect|ignore(?:-glob)?|exclude(?:-\\w+)?|(?:test-)?shard|projects?|selectProjects|package|lib|bins?|doc|exact|workspace' +
    '|only-?(?:changed|failures)|changed|findRelatedTests|runTestsByPath|tests-regex))(?:=|$)|^-m=',
  'i',
)
/** What means the same to nearly every program. */
const NEUTRAL =
  /^(?:--(?:verbose|quiet|silent|info|stacktrace|nologo|no-daemon|offline|(?:no-)?colou?r(?:=\w+)?|(?:reporter|console|verbosity|logger)=.*))$/

/** They make turbo or nx run every task anew, or only change how. */
const NEUTRAL_FOR_TASKS =
  /^--(?:force|skip-nx-cache|skipNxCache|no-cache|continue|(?:concurrency|parallel|output-(?:logs|style)|log-order|ui)=.*)$/

const shown = (words: readonly string[]): string => readable(words.slice(0, 3).join(' '))
const ranWith = (words: readonly string[]): Reason => reason('ran-with', { words: shown(words) })
const ranWithout = (words: readonly string[]): Reason => reason('ran-without', { words: shown(words) })

function toolFit(check: Step, run: Step, reader: Reader, project: Project): Fit | undefined {
  const [wanted, given] = [argumentsOf(check.argv, reader), argumentsOf(run.argv, reader)]
  const { neutral, stricter, filters } = reader.options
  const beyond = (options: string[], others: string[]): string[] =>
    options.filter((option) => !others.includes(option) && !neutral?.test(option))
  const operands = operandsFit(check, run, reader, project)
  const added = beyond(given.options, wanted.options).map((option): Fit => {
    const why = ranWith([option])
    if (stricter?.test(option)) {
      // A second value takes the place of the check's own.
      const replaces = option.includes('=') && wanted.options.some((own) => own.split('=')[0] === option.split('=')[0])
      return { stricter: why, narrowed: replaces ? why : undefined }
    }
    const selects = SELECTS.test(option) || filters?.test(option)
    return reader.kind === 'tests' && selects ? { narrowed: why } : differs(why)
  })
  const dropped = beyond(wanted.options, given.options).map((option): Fit => {
    const why = ranWithout([option])
    return stricter?.test(option) ? { narrowed: why } : differs(why)
  })
  const off = given.options.find((option) => reader.threshold?.off?.test(option))
  const lifted: Fit = off && hasThreshold(check, project) ? { narrowed: ranWith([off]) } : {}
  return operands && worstOf([...added, operands, ...dropped, lifted])
}

const NAMES_FILE = /^[^-].*\.\w+$/

/** Two ways to write one file's path, such as `test/run.js`, `./test/run.js` and the full path. */
const isSameFile = (one = '', other = '', cwd: string): boolean =>
  NAMES_FILE.test(one) && NAMES_FILE.test(other) && resolve(cwd, one) === resolve(cwd, other)

function programFit(check: Step, run: Step): Fit | undefined {
  const [wanted = [], given = []] = [check, run].map(({ argv }) =>
    argv.filter(
      (word, at) =>
        at === 0 ||
        !(
          NEUTRAL.test(word) ||
          (/^(?:turbo|nx)$/.test(argv[0]!) && NEUTRAL_FOR_TASKS.test(word)) ||
          (argv[0] === 'gradle' && /^(?:clean|-[qis])$/.test(word))
        ),
    ),
  )
  const isPackage = check.task === 'package' && run.task === 'package'
  const isSameAt = (at: number): boolean =>
    wanted[at] === given[at] || (at > 0 && !isPackage && isSameFile(wanted[at], given[at], run.cwd))
  const startsAlike = wanted.every((_, at) => isSameAt(at) || (isPackage && at > 1))
  if (!startsAlike || (isIdle(run.argv) && !isIdle(check.argv))) return undefined
  const added = given.filter((_, at) => !isSameAt(at))
  if (added.length === 0) return wanted.length === given.length ? {} : differs(ranWithout(wanted.slice(given.length)))
  const why = ranWith(added)
  return isPackage || added.some((word) => SELECTS.test(word)) ? { narrowed: why } : differs(why)
}

/** pytest runs all that unittest would discover, provided that it collects every file. */
function pytestFit(check: Step, run: Step, project: Project): Fit | undefined {
  const discovery = /^unittest(?: discover(?: -s ([\w./-]+))?)?$/.exec(check.argv.join(' '))
  const { reader } = run
  const missed =
    !project.testFilesUnknown &&
    project.files.testFiles().some((file) => check.reader?.testFiles?.test(file) && !reader?.testFiles?.test(file))
  if (!discovery || missed) return undefined
  const fit = stepFit({ ...check, reader, argv: ['pytest', discovery[1] ?? '.'] }, run, project)
  return fit && worstOf([fit, { stricter: reason('ran-other-program', { ran: 'pytest', wanted: 'unittest' }) }])
}

export const sameWords = (check: Step, run: Step): boolean =>
  check.argv.length === run.argv.length && check.argv.every((word, at) => word === run.argv[at])

function wordsFit(check: Step, run: Step, project: Project): Fit | undefined {
  if (sameWords(check, run)) return {}
  if (!check.reader) return programFit(check, run)
  return check.reader === run.reader && check.script === run.script
    ? toolFit(check, run, check.reader, project)
    : undefined
}

/** Undefined if `run` is something else than `check`. */
export function stepFit(check: Step, run: Step, project: Project): Fit | undefined {
  if (check.cwd !== run.cwd) return undefined
  if (check.reader?.name === 'unittest' && run.reader?.name === 'pytest') return pytestFit(check, run, project)
  const words = wordsFit(check, run, project)
  if (!words) return undefined
  const [ran, wanted] = [programOf(run), programOf(check)]
  // A driver is the same program with or without its interpreter.
  const isOtherProgram = check.reader && check.script === undefined && ran !== wanted
  const sharesDoubt = run.doubt && !run.hollow && isDeepStrictEqual(run.doubt, check.doubt)
  return worstOf([
    { doubt: sharesDoubt ? undefined : run.doubt },
    words,
    environmentFit(check.env, run, project.root),
    check.input === run.input || run.input === '/dev/null' ? {} : differs(reason('ran-other-input')),
    isOtherProgram ? differs(reason('ran-other-program', { ran, wanted })) : {},
  ])
}
