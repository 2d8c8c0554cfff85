import * as z from 'zod'
import { errorCause, inFile, linesIn, unloadedFile } from './javascript.ts'
import { jsonIn, type PrintedResult } from './result.ts'

const jestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
})

/** Jest's JSON report, which Vitest writes too. `joint` stands between a suite's title and a test's. */
export function jestJsonResults(lines: readonly string[], joint: string): PrintedResult[] {
  const report = jsonIn(
    lines.findLast((line) => line.startsWith('{"num')),
    jestReport,
  )
  return (report?.testResults ?? []).flatMap(({ name: file, status, message, assertionResults }) => {
    const results = assertionResults.map((test) => ({
      ...inFile(
        file,
        [...test.ancestorTitles.filter(Boolean), test.title].join(joint),
        test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
      ),
      cause: errorCause(linesIn(test.failureMessages?.[0])),
    }))
    if (status !== 'failed' || results.some((result) => result.status === 'failed')) return results
    return [...results, unloadedFile(file, errorCause(linesIn(message?.replace(/.*Test suite failed to run/, ''))))]
  })
}
