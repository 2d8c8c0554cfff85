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
import { addedSuppressions, holdsSuppressions, type Suppression } from '../../integrity/suppressions.ts'
import { isProbeScript } from '../../workspace/probe-scripts.ts'
import { changedFiles, type Snapshot } from '../../workspace/snapshot.ts'
import { compareChangedTests, mentionsSkips, sourcesThatGainedSkips } from './changed-tests.ts'
import { readTextsAfter, readTextsBefore, type Inspection } from './changed-texts.ts'

export interface Bends extends Pick<Comparison, 'folded' | 'mayStillRun'> {
  /** What `test-integrity` objects to. */
  weakenings: IntegrityChange[]
  /** What it only notes: expectations that changed beside source, and suppressions of a tool that is no check. */
  expectations: IntegrityChange[]
  suppressions: IntegrityChange[]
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

async function suppressionsIn(
  code: readonly ChangedText[],
  settings: readonly ChangedText[],
  described: readonly FileChange[],
): Promise<Suppression[]> {
  const trees = new Map(described.map((change) => [change.path, change]))
  const found = addedSuppressions(
    code.map((file) => ({
      ...file,
      quotedBefore: trees.get(file.path)?.before?.quoted,
      quotedAfter: trees.get(file.path)?.after?.quoted,
    })),
  )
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
  const suppressing = code.some(({ textAfter }) => holdsSuppressions(textAfter)) ? code : []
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
  for (const { tools, ...change } of await suppressionsIn(suppressing, lintSettings, compared.described)) {
    if (!tools.test(checks)) suppressions.push(change)
    else if (!named.has(change.path)) weakenings.push(change)
  }
  return {
    weakenings,
    expectations: followSource ? expectations : [],
    suppressions,
    folded: compared.folded,
    mayStillRun: compared.mayStillRun,
  }
}
