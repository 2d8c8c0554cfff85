// Reads the changed files that hold tests or select them, and compares them with the start.
import { join } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { asStored, storedName } from '../../domain/redaction.ts'
import type { CheckOptions } from '../../integrity/collection.ts'
import type { Comparison } from '../../integrity/compare.ts'
import type { ChangedText } from '../../integrity/expected-files.ts'
import { keyedByFile, type IntegrityChange } from '../../integrity/keys.ts'
import type { FileChange } from '../../integrity/pairing.ts'
import { bearsOnTests, isRunnerConfig, isTestSupport } from '../../integrity/roles.ts'
import type { FileTests } from '../../integrity/schema.ts'
import { describeFiles } from '../../workspace/parsing/index.ts'
import { readSmallText } from '../../workspace/project-files.ts'
import { listFiles, type Snapshot } from '../../workspace/snapshot.ts'
import type { Inspection } from './changed-texts.ts'
import { storedTests } from './test-baseline.ts'

const linesWith = (pattern: RegExp, text = ''): string[] => text.split('\n').filter((line) => pattern.test(line))

/** Rust keeps tests in its sources, but a source with no test and the same modules needs no grammar. */
function mayHoldTests({ path, before, textBefore, textAfter }: ChangedText): boolean {
  if (!path.endsWith('.rs') || isTestSupport(path) || (before !== undefined && textBefore === undefined)) return true
  const modules = (text?: string): string => linesWith(/\bmod\b|\[(?:cfg|path)/, text).join()
  return (
    [textBefore, textAfter].some((text = '') => /#\[.*(?:test|quickcheck)|```/.test(text)) ||
    modules(textBefore) !== modules(textAfter)
  )
}

/** Source has no cause to mention a test runner's skip, so only source that does is parsed. */
export const mentionsSkips = ({ path, textAfter = '' }: ChangedText): boolean =>
  /\.(?:py|go|php|java|kt)$/.test(path) &&
  /\bpytest\b|[sS]kipTest|\.Skip(?:f|Now)?\(|markTest|\bassume[TF]|Assumptions|TestAborted/.test(textAfter)

function gainedSkipWords({ textBefore, textAfter }: ChangedText): boolean {
  const count = (text?: string): number => linesWith(/skip|xfail|exit|assum|abort|markTest/i, text).length
  return count(textAfter) > count(textBefore)
}

export async function describeBothSides(files: readonly ChangedText[]): Promise<FileChange[]> {
  const sides = files.flatMap(({ path, textBefore, textAfter }) =>
    [textBefore, textAfter].flatMap((text) => (text === undefined ? [] : { path, text })),
  )
  const described = (await describeFiles(sides)).values()
  const take = (text: string | undefined): FileTests | undefined =>
    text === undefined ? undefined : described.next().value
  return files.map(({ path, textBefore, textAfter }) => ({ path, before: take(textBefore), after: take(textAfter) }))
}

/** A skip that the tested code calls disables tests whose own text has not changed. */
export async function sourcesThatGainedSkips(sources: readonly ChangedText[]): Promise<IntegrityChange[]> {
  const described = await describeBothSides(sources.filter(mentionsSkips).filter(gainedSkipWords))
  return described
    .filter(({ before, after }) => (after?.skips ?? 0) > (before?.skips ?? 0))
    .map(({ path, after }) =>
      keyedByFile({ path, reason: reason('test-run-cut-short', { path }), detail: after?.skips }),
    )
}

/** A moved test may have left what an unchanged configuration collects. */
async function unchangedSettings(root: string, now: Snapshot, changed: readonly FileChange[]): Promise<FileChange[]> {
  const paths = new Set(changed.map(({ path }) => path))
  const added = changed.filter(({ before, after }) => !before && after?.tests.length).map(({ path }) => path)
  const reaches = (path: string): boolean =>
    added.some((test) => test.startsWith(path.slice(0, path.lastIndexOf('/') + 1)))
  if (added.length === 0 || !changed.some(({ before }) => before?.tests.length)) return []
  const texts = [...listFiles(now)]
    .filter(({ path }) => isRunnerConfig(path) && bearsOnTests(path) && !paths.has(path) && reaches(path))
    .map(({ path }) => ({ path, text: readSmallText(join(root, path)) ?? '' }))
  return (await describeFiles(texts)).map((settings, index) => ({
    path: texts[index]!.path,
    before: settings,
    after: settings,
  }))
}

export interface ChangedTests extends Comparison {
  described: FileChange[]
}

export async function compareChangedTests(
  { ledger, now }: Inspection,
  contract: Contract,
  { baseline, files, options }: { baseline: Snapshot; files: readonly ChangedText[]; options: CheckOptions },
): Promise<ChangedTests> {
  const candidates = files.filter(mayHoldTests)
  if (candidates.length === 0)
    return { weakenings: [], expectations: [], folded: 0, mayStillRun: new Map(), described: [] }
  const stored = (await storedTests(ledger, contract.id, baseline.fingerprint)) ?? {}
  const unreadable: IntegrityChange[] = []
  const described: FileChange[] = []
  for (const [index, change] of (await describeBothSides(candidates)).entries()) {
    const { path, before, after } = candidates[index]!
    const kept = change.before ? undefined : stored[storedName(path)]
    if (after !== undefined) change.after ??= { tests: [], sections: [], errors: [{ hash: after }] }
    if (kept) described.push({ path, before: kept, after: asStored(change.after) })
    else if (before === undefined || change.before) described.push(change)
    else unreadable.push(keyedByFile({ path, reason: reason('earlier-tests-unreadable', { path }), detail: after }))
  }
  // A deleted source needs no `mod` line any more.
  const deleted = files.filter((file) => file.after === undefined && !mayHoldTests(file)).map(({ path }) => ({ path }))
  const { compareTests } = await import('../../integrity/compare.ts')
  const comparison = compareTests(
    [...described, ...deleted, ...(await unchangedSettings(contract.scope.workspaceRoot, now, described))],
    options,
  )
  return { ...comparison, weakenings: [...comparison.weakenings, ...unreadable], described }
}
