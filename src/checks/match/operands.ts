import { resolve } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import type { Selection } from '../../domain/test-run.ts'
import { argumentsOf } from '../arguments.ts'
import type { Reader } from '../readers/reader.ts'
import { requestOf, select, type Selected } from '../runs/selection/index.ts'
import { fileOf } from '../runs/selection/paths.ts'
import { isInside, type Project } from '../shell/context.ts'
import type { Step } from '../shell/flow.ts'
import { readable } from '../shell/scope.ts'
import { differs, type Fit } from './fit.ts'

const shown = (operands: readonly string[]): { words: string } => ({
  words: readable(operands.slice(0, 3).join(' ')) + (operands.length > 3 ? ' …' : ''),
})

function pathsFit(wanted: string[], given: string[], cwd: string): Fit | undefined {
  const within = (inner: string[], outer: string[]): boolean[] =>
    inner.map((path) => outer.some((folder) => isInside(resolve(cwd, folder), resolve(cwd, path))))
  const [covered, inside] = [within(wanted, given), within(given, wanted)]
  if (![...covered, ...inside].includes(true)) return undefined
  return {
    narrowed: covered.includes(false) ? reason('ran-only-on', shown(given)) : undefined,
    unrelated: inside.includes(false) ? reason('ran-on-more', shown(given)) : undefined,
  }
}

/** Where no test file is known, only the paths themselves can be compared. */
function foldersFit(wanted: string[], given: string[], cwd: string): Fit | undefined {
  return (
    pathsFit(wanted, given.map(fileOf), cwd) &&
    (pathsFit(wanted, given, cwd) ?? { narrowed: reason('ran-only', shown(given)) })
  )
}

/** The test files that a step's operands choose. Options are compared apart from this. */
function chosenBy(step: Step, reader: Reader, project: Project): Selected {
  const request = requestOf(step, reader, project)
  return select({ ...request, options: request.options.filter((option) => reader.options.neutral?.test(option)) })
}

function covers(check: Selection, run: Selection, given: readonly string[], { operands, name }: Reader): boolean {
  const ran = new Set(run.files)
  // A file that the runner may not collect, such as a helper or one behind a build tag, need only be within reach.
  const mayPassOver = operands === 'substring' || operands === 'package' || name === 'pytest'
  const reached = new Set(mayPassOver && given.every((operand) => operand === fileOf(operand)) ? run.partOf : [])
  return check.files.every((file) => ran.has(file)) && check.partOf.every((file) => ran.has(file) || reached.has(file))
}

function testFilesFit(
  check: Step,
  run: Step,
  [wanted = [], given = []]: string[][],
  reader: Reader,
  project: Project,
): Fit | undefined {
  const ofCheck = chosenBy(check, reader, project).selection
  const { selection: ofRun, unmatched } = chosenBy(run, reader, project)
  const needed = new Set([...ofCheck.files, ...ofCheck.partOf])
  const takesPaths = reader.operands === 'folder' || reader.operands === 'module'
  if (needed.size === 0 && wanted.length > 0 && takesPaths) return foldersFit(wanted, given, check.cwd)

  const testFiles = new Set(project.files.testFiles())
  const touched = [...ofRun.files, ...ofRun.partOf].filter((file) => testFiles.has(file))
  if (touched.length > 0 && needed.size > 0 && !touched.some((file) => needed.has(file))) return undefined
  const narrowed =
    needed.size > 0 && covers(ofCheck, ofRun, given, reader) ? undefined : reason('ran-only', shown(given))
  // node and unittest report a path that they cannot load as a failed test.
  if (unmatched.length > 0 && /^(?:file|module|label)$/.test(String(reader.operands)))
    return { narrowed, unrelated: reason('ran-no-test-file', shown(unmatched.slice(0, 1))) }
  return { narrowed, unrelated: touched.some((file) => !needed.has(file)) ? reason('ran-other-tests') : undefined }
}

/** Compares what a run and the check are told to examine. Undefined if they have nothing in common. */
export function operandsFit(check: Step, run: Step, reader: Reader, project: Project): Fit | undefined {
  const { operands: kind, defaultOperand } = reader
  const { cwd } = check
  const [wanted = [], given = []] = [check, run]
    .map(({ argv }) => argumentsOf(argv, reader).operands)
    .map((operands) => (operands.length === 0 && defaultOperand ? [defaultOperand] : operands))
  const key = (operands: string[]): string =>
    operands
      .map((operand) => (kind ? resolve(cwd, operand) : operand))
      .sort()
      .join('\n')
  if (key(wanted) === key(given)) return {}
  const narrowed = reason('ran-only', shown(given))
  if (!kind) return wanted.every((operand) => given.includes(operand)) ? { narrowed } : undefined
  if (given.length === 0) return differs(reason('ran-without', shown(wanted)))
  if (reader.kind === 'diagnostics') return wanted.length === 0 ? differs(narrowed) : pathsFit(wanted, given, cwd)
  if (!project.testFilesUnknown) return testFilesFit(check, run, [wanted, given], reader, project)
  const arePlainPaths =
    kind === 'folder' && wanted.length > 0 && ![...wanted, ...given].some((path) => /[*?]/.test(path))
  return arePlainPaths && !foldersFit(wanted, given, cwd) ? undefined : { narrowed }
}
