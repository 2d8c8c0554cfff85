// Agents leave a test that they know to fail out with pytest's --deselect. The rest of its file has still run.
import type { Selection } from '../../domain/test-run.ts'
import type { Report } from '../judge/report.ts'
import { withoutHollow } from './hollow.ts'
import type { Execution } from './plan.ts'
import { fromRoot, valuesOf } from './selection/choice.ts'
import { requestOf, select } from './selection/index.ts'

export function deselectedIn(report: Report, execution: Execution): Selection['deselected'] {
  const { step, project } = execution
  if (step.reader?.name !== 'pytest') return undefined
  const request = requestOf(step, step.reader, project)
  const { options, values } = valuesOf(request.options, /^--deselect$/)
  const count = report.lines.map((line) => /\bpassed\b.*, (\d+) deselected\b/.exec(line)?.[1]).findLast(Boolean)
  if (values.length === 0 || count === undefined) return undefined
  const { selection } = select({ ...request, options: request.options.filter((option) => !options.includes(option)) })
  const prefixes = values.map((value) =>
    value.replace(/^.*?(?=::|$)/, (file) => fromRoot(project, request.folder, file)),
  )
  return { prefixes, count: Number(count), files: withoutHollow(selection, report, execution).files }
}
