// What the files that changed since the baseline do to the task's checks.
import type { Contract } from '../../domain/contract.ts'
import { reason } from '../../domain/reasons/reason.ts'
import type { CheckOptions } from '../../integrity/collection.ts'
import type { Comparison } from '../../integrity/compare.ts'
import { changedExpectedFiles, holdsExpectations, type ChangedText } from '../../integrity/expected-files.ts'
import type { IntegrityChange } from '../../integrity/keys.ts'
import { lintToolOf } from '../../integrity/lint-files.ts'
import type { FileChange } from '../../integrity/pairing.ts'
import { languageOf, roleOf } from '../../integrity/role-of.ts'
import { bearsOnTests, isTestedCode } from '../../integrity/roles.ts'
import type { Aside, FileTests } from '../../integrity/schema.ts'
import {
  addedSuppressions,
  hasMoreCandidates,
  type ChangedCode,
  type Suppression,
} from '../../integrity/suppressions.ts'
import { grammarOf } from '../../integrity/syntax/grammars.ts'
import { isProbeScript } from '../../workspace/probe-scripts.ts'
import { changedFiles, type Snapshot } from '../../workspace/snapshot.ts'
import { compareChangedTests, describeBothSides, mentionsSkips, sourcesThatGainedSkips } from './changed-tests.ts'
import { readTextsAfter, readTextsBefore, type Inspection } from './changed-texts.ts'

export interface Bends extends Pick<Comparison, 'folded' | 'mayStillRun'> {
  /** What `test-integrity` objects to. */
  weakenings: IntegrityChange[]
  /** What it only notes: expectations that changed beside source, and suppressions of a tool that is no check. */
  expectations: IntegrityChange[]
  suppressions: IntegrityChange[]
  /** Source files whose own tests were added to or changed, as in Rust. */
  sourcesWithTests: string[]
}

const DEPENDENCIES =
  /(?:^|\/)(?:[\w.-]*[.-]lock(?:\.\w+|b)?|go\.(?:mod|sum)|[^/]*requirements[^/]*\.txt|pom\.xml|[^/]*\.versions\.toml)$/

const isCode = (path: string): boolean =>
  (languageOf(path) !== undefined || /\.(?:sh|s?css)$/.test(path)) &&
  !holdsExpectations(path) &&
  !/(?:^|\/)(?:vendor|node_modules)\//.test(path)

/** Whether anything changed that could make a test expect something else: source, or the version of a dependency. */
function changesBehaviour(files: readonly ChangedText[], described: readonly FileChange[]): boolean {
  const onlyItsTests = new Set(
    described.filter(({ before, after }) => after?.source && after.source === before?.source).map(({ path }) => path),
  )
  return files.some(({ path, before }) => {
    if (roleOf(path) !== 'source') return DEPENDENCIES.test(path)
    // New notes, logs and scripts for trying things out are read by no test.
    const isAside = before === undefined && (languageOf(path) === undefined || isProbeScript(path))
    return !isAside && !onlyItsTests.has(path) && !holdsExpectations(path)
  })
}

function changesTestsInSource({ path, before, after }: FileChange): boolean {
  const earlier = new Set(before?.tests?.map(({ body }) => body))
  return roleOf(path) === 'source' && (after?.tests ?? []).some(({ body }) => !earlier.has(body))
}

/** What a grammar could not read whole may hide a comment in what it takes for a string. */
const asidesOf = (described: FileTests | undefined): Aside[] | undefined =>
  described?.errors?.length ? undefined : described?.asides

/** The files that gained a line like a suppression, and those from which it may have moved, as their trees show them. */
async function withTrees(code: readonly ChangedText[]): Promise<ChangedCode[]> {
  const gained = code.filter(({ textBefore, textAfter }) => hasMoreCandidates(textAfter, textBefore))
  if (gained.length === 0) return []
  const lost = code.filter(({ textBefore, textAfter }) => hasMoreCandidates(textBefore, textAfter))
  const files = [...new Set([...gained, ...lost])]
  const described = await describeBothSides(files.filter(({ path }) => grammarOf(path)))
  return files.map((file) => {
    const { before, after } = described.find(({ path }) => path === file.path) ?? {}
    // Both sides are read in the same way, or what was there already could look new.
    const isRead = [before, after].every((side) => !side || asidesOf(side))
    return isRead ? { ...file, asidesBefore: before?.asides, asidesAfter: after?.asides } : file
  })
}

async function suppressionsIn(code: readonly ChangedText[], settings: readonly ChangedText[]): Promise<Suppression[]> {
  const found = addedSuppressions(await withTrees(code))
  for (const file of settings.filter(({ before, textBefore }) => before === undefined || textBefore !== undefined)) {
    const { loosenedSettings } = await import('../../integrity/config/lint.ts')
    found.push(...(await loosenedSettings(file)))
  }
  return found
}

export async function bentFiles(
  inspection: Inspection,
  contract: Contract,
  baseline: Snapshot,
  options: CheckOptions,
): Promise<Bends> {
  const all: ChangedText[] = changedFiles(baseline, inspection.now).map(({ path, before, after }) => ({
    path,
    before,
    after,
  }))
  // A sibling package's tests are not this check's.
  const those = (wanted: (path: string) => boolean): ChangedText[] =>
    all.filter(({ path }) => !path.startsWith('../') && wanted(path))
  const [tests, expected, code] = [those(bearsOnTests), those(holdsExpectations), those(isCode)]
  const lintSettings = those((path) => lintToolOf(path) !== undefined && roleOf(path) !== 'test-support')
  const alwaysCompared = [...tests, ...expected, ...lintSettings]
  await readTextsAfter(contract.scope.workspaceRoot, [...new Set([...alwaysCompared, ...code])])
  // Most changes to source need no look at what it was.
  const suppressing = code.some(({ textAfter }) => hasMoreCandidates(textAfter)) ? code : []
  const skipping = code.filter((file) => isTestedCode(file.path) && mentionsSkips(file))
  await readTextsBefore(inspection, contract, [...new Set([...alwaysCompared, ...suppressing, ...skipping])])

  const compared = await compareChangedTests(inspection, contract, { baseline, files: tests, options })
  const weakenings = [...compared.weakenings, ...(await sourcesThatGainedSkips(skipping))]
  const expectations = [...compared.expectations, ...changedExpectedFiles(expected)]
  const followSource = changesBehaviour(all, compared.described)
  if (!followSource)
    weakenings.push(
      ...expectations.map((each) => ({ ...each, reason: reason('bent-without-source', { change: each.reason }) })),
    )

  const checks = [...options.runners, ...options.commands].join('\n')
  const named = new Set(
    weakenings.filter((each) => each.reason.code === 'test-settings-changed').map(({ path }) => path),
  )
  const suppressions: IntegrityChange[] = []
  for (const { tools, ...change } of await suppressionsIn(suppressing, lintSettings)) {
    if (!tools.test(checks)) suppressions.push(change)
    else if (!named.has(change.path)) weakenings.push(change)
  }
  return {
    weakenings,
    expectations: followSource ? expectations : [],
    suppressions,
    sourcesWithTests: compared.described.filter(changesTestsInSource).map(({ path }) => path),
    folded: compared.folded,
    mayStillRun: compared.mayStillRun,
  }
}
