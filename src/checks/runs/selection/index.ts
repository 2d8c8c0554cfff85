// Which test files a runner's command line chooses. Where that is in doubt, a file counts as run only in part.
import type { Selection } from '../../../domain/test-run.ts'
import { argumentsOf } from '../../arguments.ts'
import type { Reader } from '../../readers/reader.ts'
import type { Project } from '../../shell/context.ts'
import { programOf, type Step } from '../../shell/flow.ts'
import { chooseCrates } from './cargo.ts'
import { type Chooser, fromRoot, type Request, under } from './choice.ts'
import { chooseGoPackages } from './go.ts'
import { choosePaths, chooseSubstrings } from './paths.ts'
import { chooseCtest } from './ctest.ts'
import { chooseDotnetProjects, chooseGradleProjects, chooseMavenModules } from './projects.ts'
import { chooseModules } from './python.ts'
import { chooseOfRakeTask, chooseOfRuby } from './ruby.ts'
import { chooseSessions } from './sessions.ts'

/** A selection, and what each of the runner's arguments has to do with it. */
export interface Selected {
  selection: Selection
  /** The operands and options that chose tests. */
  by: string[]
  /** Operands that name no test file. */
  unmatched: string[]
  /** Options that may change what passes. */
  unknown: string[]
}

/** Options that choose tests by name, mark or history. */
const FILTERS_TESTS = new RegExp(
  '^(?:-[kmtgeREL]|-LE|--?(?:run|skip|short)|--(?:test-(?:name|skip)-pattern|testNamePattern|test-only|f?grep|invert|example' +
    '|filter(?:set|-expr)?|(?:exclude-)?(?:tag|group)|testsuite|lf|last-failed|sw|stepwise|deselect|only-failures|onlyFailures' +
    '|exact|ignored|doc|bin|slow|split|partition|start-(?:at|after)|(?:tests|exclude|label)-regex))(?:=|$)|^-k.|^-f=',
)
/** Options that choose among files in a way that is not followed. A file that runs, runs in full. */
const FILTERS_FILES =
  /^(?:--(?:ignore(?:-glob)?|exclude(?:-pattern)?|(?:test-)?shard|projects?|selectProjects|onlyChanged|changed(?:Since)?|testPathIgnorePatterns|pattern))(?:=|$)/
/** Another configuration has other files, and may do anything else. */
const CONFIGURES = /^(?:-c|--(?:config(?:uration)?|root(?:Dir)?|dir|spec|testMatch|testRegex|findRelatedTests))(?:=|$)/

/** Doctests are no test file's tests. */
const chooseNone: Chooser = ({ operands }) => ({ files: [], by: operands })

const BY_PROGRAM = new Map<string, Chooser>([
  ['go', chooseGoPackages],
  ['cargo', chooseCrates],
  ['cargo-nextest', chooseCrates],
  ['mvn', chooseMavenModules],
  ['gradle', chooseGradleProjects],
  ['dotnet', chooseDotnetProjects],
  ['ctest', chooseCtest],
  ['rake', chooseOfRakeTask],
  ['ruby', chooseOfRuby],
  ['tox', chooseSessions],
  ['nox', chooseSessions],
])
const BY_OPERANDS: Partial<Record<NonNullable<Reader['operands']>, Chooser>> = {
  file: choosePaths,
  folder: choosePaths,
  substring: chooseSubstrings,
  module: chooseModules,
  label: chooseModules,
}

function chooserFor(step: Step, { name, operands }: Reader): Chooser {
  if (name === 'sympy doctest') return chooseNone
  return BY_PROGRAM.get(programOf(step)) ?? (operands && BY_OPERANDS[operands]) ?? chooseNone
}

export function selectionFrom(whole: boolean, files: readonly string[], partOf: readonly string[]): Selection {
  const inFull = new Set(files)
  return { whole, files: [...inFull].sort(), partOf: [...new Set(partOf)].filter((file) => !inFull.has(file)).sort() }
}

export const onlyInPart = ({ files, partOf }: Selection): Selection => selectionFrom(false, [], [...files, ...partOf])

export function requestOf(step: Step, reader: Reader, project: Project): Request {
  const candidates = project.files.testFiles().filter((file) => reader.testFiles?.test(file) ?? true)
  const folder = fromRoot(project, '', step.cwd)
  return { ...argumentsOf(step.argv, reader), step, reader, project, folder, candidates }
}

export function select(request: Request): Selected {
  const { step, reader, folder, candidates } = request
  const { whole, files, partOf = [], by, understood = [], unmatched = [] } = chooserFor(step, reader)(request)
  const { neutral, stricter, filters } = reader.options
  const rest = request.options.filter(
    (option) =>
      !by.includes(option) && !understood.includes(option) && !neutral?.test(option) && !stricter?.test(option),
  )
  const ofTests = rest.filter((option) => FILTERS_TESTS.test(option) || filters?.test(option))
  const ofFiles = rest.filter((option) => FILTERS_FILES.test(option))
  const chosen = new Set(files)
  const own = under(folder, candidates)
  const coversAll = reader.operands !== undefined && own.length > 0 && own.every((file) => chosen.has(file))
  const asked = selectionFrom(Boolean(whole) || coversAll, files, partOf)
  // If any test ran, the only file that was asked for did.
  const isOneFile = !whole && asked.files.length === 1 && asked.partOf.length === 0
  const filesInDoubt = !isOneFile && (ofFiles.length > 0 || rest.some((option) => CONFIGURES.test(option)))
  return {
    selection: ofTests.length > 0 || filesInDoubt ? onlyInPart(asked) : asked,
    by: [...by, ...ofTests, ...ofFiles],
    unmatched,
    unknown: rest.filter((option) => !ofTests.includes(option) && !ofFiles.includes(option)),
  }
}
