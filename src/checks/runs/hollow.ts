// Ways in which a green run may not have tested the files that it was asked for.
import { resolve } from 'node:path'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { Selection } from '../../domain/test-run.ts'
import { followsSuccessOf } from '../judge/exit-status.ts'
import type { Report } from '../judge/report.ts'
import { readText, relativePath } from '../shell/context.ts'
import { leavesOf, programOf, type Step, stepsOf } from '../shell/flow.ts'
import { viewOf } from '../shell/view.ts'
import type { Execution } from './plan.ts'
import { selectionFrom } from './selection/index.ts'
import { passedOn, sessionSettingsOf } from './selection/sessions.ts'

/** How many test files jest, vitest and bun say that they ran. */
const FILES_RUN = /^ *Test (?:Files|Suites:) .*?(?:\((\d+)\)|(\d+) total)$|^Ran \d+ tests? across (\d+) files?/
const PASSED_AS_A_WHOLE = /^(?:✔|ok \d+ -) (\S{1,300}\.[cm]?[jt]s)(?: \(|\r?$)/
const BUILD_FAILED = /^g?make(?:\[\d+\])?: \*\*\* |^ninja: (?:build stopped|error)|^(?:CMake )?Error\b/

function unnamedIn(lines: readonly string[], files: readonly string[], folder: string): string[] {
  const words = new Set(lines.flatMap((line) => line.split(/[\s:]+/)))
  return files.filter((file) => !words.has(file.slice(folder ? folder.length + 1 : 0)))
}

/** Its configuration may leave out files that the command reaches. Then only those that the output names are sure. */
function leftOutByCount(files: readonly string[], { lines }: Report, folder: string): string[] {
  const counted = lines.map((line) => FILES_RUN.exec(line)?.slice(1).find(Boolean)).findLast(Boolean)
  if (counted === undefined || Number(counted) >= files.length) return []
  return unnamedIn(lines, files, folder)
}

/** What tox or nox has its runner run shows only in the output, unless the line names it. */
function unseenInSession(files: readonly string[], { lines }: Report, step: Step, folder: string): string[] {
  if (sessionSettingsOf(step).length === 0) return []
  if (lines.some((line) => /\d deselected/.test(line))) return [...files]
  if (passedOn(step).some((word) => !word.startsWith('-'))) return []
  return unnamedIn(lines, files, folder)
}

function declaresTests(text = ''): boolean {
  const code = text.replace(/\/\*[^]*?(?:\*\/|$)/g, '')
  return /^(?:await )?(?:test|it|describe|suite)\(/m.test(code)
}

/** node:test counts a file that exits before its tests run as one passing test, named after the file. Gives absolute paths. */
export function filesEndedEarly(
  lines: readonly string[],
  cwd: string,
  read: (path: string) => string | undefined,
): string[] {
  return lines
    .flatMap((line) => PASSED_AS_A_WHOLE.exec(line)?.[1] ?? [])
    .slice(0, RUN_LIMITS.filesExamined)
    .map((path) => resolve(cwd, path))
    .filter((path) => declaresTests(read(path)))
}

function cutShort({ reader, lines }: Report, { step, project }: Execution): string[] {
  const paths = reader.name === 'node:test' ? filesEndedEarly(lines, step.cwd, (path) => readText(project, path)) : []
  return paths.map((path) => relativePath(project.root, path))
}

const isBuild = ({ argv }: Step): boolean => /^(?:make|ninja|cmake --build)(?: |$)/.test(argv.join(' '))

/** The step that built what CTest runs. It builds nothing itself, so without one it may test old binaries. */
const buildBefore = ({ line, step }: Execution): Step | undefined =>
  stepsOf(line).findLast((each) => each.index < step.index && isBuild(each) && !stepsOf(each).includes(step))

export function mayTestOldBuild(execution: Execution, { lines }: Report): boolean {
  const { line, step } = execution
  if (programOf(step) !== 'ctest' || execution.isBuilt) return false
  const build = buildBefore(execution)
  if (!build) return true
  if (followsSuccessOf(line, step, [build])) return false
  const { stream, filters } = viewOf(build, build.err, leavesOf(line))
  return (
    stream === undefined || filters.some(({ kind }) => kind !== 'tail') || lines.some((each) => BUILD_FAILED.test(each))
  )
}

/** The selection, with only those files in full that the run is sure to have tested. */
export function withoutHollow({ whole, files, partOf }: Selection, report: Report, execution: Execution): Selection {
  if (mayTestOldBuild(execution, report)) return selectionFrom(false, [], [...files, ...partOf])
  const folder = relativePath(execution.project.root, execution.step.cwd)
  const early = cutShort(report, execution)
  const unloaded = new Set([
    ...leftOutByCount(files, report, folder),
    ...unseenInSession(files, report, execution.step, folder),
    ...early,
  ])
  return selectionFrom(
    whole && early.length === 0,
    files.filter((file) => !unloaded.has(file)),
    [...files, ...partOf],
  )
}
