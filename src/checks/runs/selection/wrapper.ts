// What a program that is not followed had its runner run can only be told from its operands and the runner's output.
import type { TestResult } from '../../../domain/test-run.ts'
import type { Report } from '../../judge/report.ts'
import type { Project } from '../../shell/context.ts'
import type { Step } from '../../shell/flow.ts'
import { isKnown } from '../../shell/scope.ts'
import { fileAt, fileRunBy, hasInlineCode } from '../program.ts'
import { fromRoot, under } from './choice.ts'
import { type Selected, selectionFrom } from './index.ts'
import { fileOf } from './paths.ts'

/** jest's and vitest's line for a file that they ran. A test that is left out of it counts as skipped. */
const FILE_LINE = /^ *(?:PASS|FAIL|[✓❯]) +(?:\|[^|]*\| +)?(\S+\.[cm]?[jt]sx?)(?: |$)/

export function selectByOutput(step: Step, report: Report, results: readonly TestResult[], project: Project): Selected {
  const folder = fromRoot(project, '', step.cwd)
  const candidates = project.files.testFiles().filter((file) => report.reader.testFiles?.test(file) ?? true)
  const known = new Set(candidates)
  const args = hasInlineCode(step) ? [] : step.argv.slice(step.task ? 2 : Math.max(fileAt(step), 0) + 1)
  const options = args.filter((word) => word.startsWith('-') && !/^(?:--|-v+|-q|--verbose|--run)$/.test(word))
  const filesOf = (word: string): string[] =>
    isKnown(word) && !word.startsWith('-') ? under(fromRoot(project, folder, fileOf(word)), candidates) : []
  const operands = args.filter((word) => filesOf(word).length > 0)
  const isPlain = options.length === 0 && args.every((word) => word.startsWith('-') || operands.includes(word))

  const script = fileRunBy(step, project)
  const itself = script === undefined ? [] : [fromRoot(project, '', script)].filter((file) => known.has(file))
  const given = operands.filter((word) => word === fileOf(word)).flatMap(filesOf)
  const listed = report.lines
    .flatMap((line) => FILE_LINE.exec(line)?.[1] ?? [])
    .map((file) => fromRoot(project, folder, file))
    .filter((file) => known.has(file))
  const noneSkipped = report.summaries.every(({ skipped }) => skipped === 0)
  // A script may ignore its operands, so a file must also be seen in the output.
  const text = report.lines.join('\n')
  const seen = [...itself, ...given.filter((file) => text.includes(file))]
  const inFull = [...(isPlain ? seen : []), ...(noneSkipped ? listed : [])]
  const touched = [...itself, ...operands.flatMap(filesOf), ...listed, ...results.flatMap(({ file }) => file ?? [])]
  return {
    selection: selectionFrom(
      false,
      inFull,
      touched.filter((file) => known.has(file)),
    ),
    by: args.filter(
      (word) => operands.includes(word) || (!word.startsWith('-') && listed.some((file) => file.includes(word))),
    ),
    unmatched: [],
    unknown: options,
  }
}
