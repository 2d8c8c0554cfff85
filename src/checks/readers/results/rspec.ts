import * as z from 'zod'
import { linesBefore, sectionsOf } from '../reader.ts'
import { causeOf } from './cause.ts'
import { inFile, unloadedFile } from './javascript.ts'
import { jsonIn, type PrintedResult } from './result.ts'

const withoutDot = (file: string): string => file.replace(/^\.\//, '')

/** The message follows the quoted statement and a blank line, or else that statement's one line. */
function causeIn(body: readonly string[]): string | undefined {
  const lines = linesBefore(body, /^\s*# \S+:\d+/)
  const statement = lines.findIndex((line) => line.includes('Failure/Error:'))
  const isOnOneLine = !lines[statement]?.endsWith('Failure/Error:')
  return causeOf(...linesBefore(lines.slice(isOnOneLine ? statement + 1 : lines.indexOf('', statement)), /^\s*Diff:/))
}

export function rspecResults(lines: readonly string[]): PrintedResult[] {
  const failures = sectionsOf(lines.slice(Math.max(0, lines.indexOf('Failures:'))), /^ {2}\d+\) (.+)/, /^\S/)
  const details = Map.groupBy(failures, ({ heading }) => heading[1])
  const failed = sectionsOf(lines, /^rspec '?(\S+?\.rb)(?::\d+|\[[\d:,]+\])'? # (.*)/)
    // From the end, since `tail` may have cut the first details.
    .toReversed()
    .map(({ heading: [, file = '', title = ''] }) => {
      const printed = details.get(title)?.pop()?.body ?? []
      return { ...inFile(withoutDot(file), title, 'failed'), cause: causeIn(printed), printed }
    })
  const unloaded = sectionsOf(lines, /^An error occurred while loading (\S+\.rb)\./, /^No examples|^Finished in /).map(
    ({ heading: [, file = ''], body }) => unloadedFile(withoutDot(file), causeIn(body)),
  )
  return [...failed.toReversed(), ...unloaded]
}

const report = z.object({
  examples: z.array(
    z.object({
      id: z.string(),
      full_description: z.string(),
      status: z.string(),
      exception: z.object({ class: z.string(), message: z.string() }).optional(),
    }),
  ),
})

export function rspecJsonResults(lines: readonly string[]): PrintedResult[] {
  const found = jsonIn(
    lines.findLast((line) => line.startsWith('{"version":')),
    report,
  )
  return (found?.examples ?? []).map(({ id, full_description: title, status, exception }) => {
    const file = withoutDot(id.replace(/\[[\d:]+\]$/, ''))
    if (status !== 'failed') return inFile(file, title, status === 'passed' ? status : 'skipped')
    const kind = exception?.class.startsWith('RSpec::') ? undefined : `${exception?.class}:`
    return {
      ...inFile(file, title, status),
      cause: causeOf(kind, ...linesBefore(exception?.message.split('\n') ?? [], /^\s*Diff:/)),
    }
  })
}
