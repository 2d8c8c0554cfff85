// How much of a detected check has run, and whether that is enough for the change.
import { withoutProse, type Change, type ChangedFile } from '../change.ts'
import { RUN_LIMITS } from '../limits.ts'
import type { RelatedTests } from '../related-tests.ts'
import type { TestRun } from '../test-run.ts'
import { filesAskedFor, filesRunInFull } from './standing-failures.ts'

export interface Suite {
  /** Its test files. */
  files: readonly string[]
  /** Its files are few, but too long for a small suite. */
  isBulky: boolean
  /** It has been seen to outlast the time limit. */
  isSlow: boolean
  related: RelatedTests
}

/** Test files that must run: every one of `all`, and one of each list in `oneOf`. */
export interface Demand {
  all: string[]
  oneOf: string[][]
  /** Where the demand is that of whole packages. */
  packages?: string[]
}

function packageDemand({ files, related: { packages } }: Suite): Demand | undefined {
  const suite = new Set(files)
  const all = packages?.tests.filter((file) => suite.has(file)) ?? []
  return all.length > 0 ? { all, oneOf: [], packages: packages?.affected } : undefined
}

/** A new file that no test is near can break a test only through a changed file that uses it, or is a script left behind. */
const needsNoTest = ({ status, role }: ChangedFile): boolean => status === 'added' && role === 'source'

export const isLarge = ({ files, isBulky, isSlow }: Suite): boolean =>
  files.length > RUN_LIMITS.smallSuiteFiles || isBulky || isSlow

function nearestDemand({ files, related }: Suite, change: Change): Demand | undefined {
  const suite = new Set(files)
  const demand: Demand = { all: [], oneOf: [] }
  for (const file of withoutProse(change)) {
    if (file.role === 'test' && !related.nearest.has(file.path)) {
      if (suite.has(file.path)) demand.all.push(file.path)
      continue
    }
    const nearest = related.nearest.get(file.path)
    const named = nearest?.named.filter((path) => suite.has(path)) ?? []
    const near = nearest?.near.filter((path) => suite.has(path)) ?? []
    if (named.length > 0) demand.all.push(...named)
    else if (near.length > 0) demand.oneOf.push(near)
    else if (!needsNoTest(file)) return undefined
  }
  return demand.all.length + demand.oneOf.length > 0 ? demand : undefined
}

/** Each is a way to pass short of the whole suite. The first is the most thorough. */
export const relatedDemands = (suite: Suite, change: Change): Demand[] =>
  [packageDemand(suite), isLarge(suite) ? nearestDemand(suite, change) : undefined].filter(
    (demand) => demand !== undefined,
  )

/** The fewest files that would have to run besides these. */
export function missingFiles({ all, oneOf }: Demand, ran: ReadonlySet<string>): string[] {
  const missing = new Set(all.filter((file) => !ran.has(file)))
  for (const choices of oneOf) {
    const [nearest] = choices
    if (nearest !== undefined && !choices.some((file) => ran.has(file) || missing.has(file))) missing.add(nearest)
  }
  return [...missing]
}

export const filesRunBy = (runs: readonly TestRun[]): Set<string> => new Set(runs.flatMap(filesRunInFull))

/** Runs that overlap a larger one are left out, so that no test counts twice. Undefined where a runner gives no counts. */
export function testsPassedIn(runs: readonly TestRun[]): number | undefined {
  const counted = new Set<string>()
  let passed = 0
  for (const run of runs.toSorted((a, b) => filesAskedFor(b).length - filesAskedFor(a).length)) {
    const files = filesAskedFor(run)
    if (filesRunInFull(run).length === 0 || files.some((file) => counted.has(file))) continue
    if (run.passed === undefined) return undefined
    passed += run.passed
    for (const file of files) counted.add(file)
  }
  return passed
}
