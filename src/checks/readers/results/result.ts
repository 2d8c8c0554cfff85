import type * as z from 'zod'
import type { TestResult } from '../../../domain/test-run.ts'

/** What a runner prints in place of a test's file. `placeResults` finds the file from it. */
export type Origin =
  /** A dotted name, from the module to the method. */
  | { kind: 'python'; dotted: string }
  | { kind: 'go'; importPath: string; test: string }
  /** `target` is the crate's root file, such as `src/lib.rs`. `crate` names the package or its binary. */
  | { kind: 'rust'; crate?: string | undefined; target?: string | undefined }
  | { kind: 'jvm'; className: string }
  /** Only the test's title, which is its id. */
  | { kind: 'title' }

/** A result as the runner printed it. An id that starts with `file` moves with it. */
export interface PrintedResult extends TestResult {
  /** What a reason calls it, if not by its id. Empty for none. */
  name?: string | undefined
  /** The absolute folder that `file` starts from, where the runner says so. */
  folder?: string | undefined
  origin?: Origin | undefined
  subtestOf?: string
  /** What the runner printed about its failure. */
  printed?: readonly string[] | undefined
}

export type Status = TestResult['status']

export const isFailed = ({ status }: TestResult): boolean => status === 'failed'

export const failingIds = (results: readonly TestResult[]): string[] => results.filter(isFailed).map(({ id }) => id)

/** A JSON report, unless it was cut or has another shape. */
export function jsonIn<Report>(text: string | undefined, schema: z.ZodType<Report>): Report | undefined {
  try {
    return schema.parse(JSON.parse(text ?? ''))
  } catch {
    return undefined
  }
}

/** For a runner whose ids are unique: makes one result of all that it says about a test. A failure prevails. */
export function merged(results: readonly PrintedResult[]): PrintedResult[] {
  const byId = new Map<string, PrintedResult>()
  for (const result of results) {
    const earlier = byId.get(result.id)
    if (!earlier || !isFailed(earlier)) byId.set(result.id, result)
    else if (isFailed(result)) {
      const [cause, printed] = [earlier.cause ?? result.cause, earlier.printed ?? result.printed]
      byId.set(result.id, { ...result, ...earlier, cause, printed })
    }
  }
  return [...byId.values()]
}

/**
 * For a runner whose titles may repeat, and which may list its failures twice: the `detailed` failures, and those
 * `listed` results that they do not repeat.
 */
export function withDetails(listed: readonly PrintedResult[], detailed: readonly PrintedResult[]): PrintedResult[] {
  const unmatched = Map.groupBy(detailed, ({ id }) => id)
  return [...detailed, ...listed.filter((result) => !isFailed(result) || !unmatched.get(result.id)?.pop())]
}

/** Numbers the tests that share a title. Failing ones come first, since some reporters list no others. */
export function numbered<Result extends TestResult>(results: readonly Result[]): Result[] {
  const taken = new Set(results.map(({ id }) => id))
  const renamed = new Map<Result, string>()
  for (const [id, twins] of Map.groupBy(results, (result) => result.id)) {
    let number = 2
    for (const twin of twins.toSorted((a, b) => Number(isFailed(b)) - Number(isFailed(a))).slice(1)) {
      while (taken.has(`${id} #${number}`)) number++
      renamed.set(twin, `${id} #${number++}`)
    }
  }
  return results.map((result) => ({ ...result, id: renamed.get(result) ?? result.id }))
}
