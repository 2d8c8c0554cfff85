import type { Contract } from '../../domain/contract.ts'
import { needsRun } from '../../domain/criterion.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { keyedByFile, type IntegrityChange } from '../../integrity/keys.ts'
import { bearsOnTests, isRunnerConfig, isTestedCode } from '../../integrity/roles.ts'
import type { Programs } from '../../workspace/programs.ts'
import { PROJECT_FILE, readProjectFile } from '../../workspace/project-file.ts'
import { changedFiles, listFiles, readBlobs, type Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { checksOf } from '../check-commands.ts'
import { storedSnapshot } from '../snapshots.ts'
import { sourcesThatGainedSkips } from './source-skips.ts'
import {
  describeOnDisk,
  resolveCheckNow,
  storedDefinitions,
  storedTests,
  type Definitions,
  type ResolvedCheck,
} from './test-baseline.ts'

export interface Inspection {
  ledger: Ledger
  programs: Programs
  now: Snapshot
}

function changedDefinitions(before: Definitions, after: Definitions): IntegrityChange[] {
  const label = ({ file, name }: Definitions[number]): string => (name && name !== file ? `${name} in ${file}` : file)
  const hashes = (definitions: Definitions, wanted: string): string =>
    definitions
      .filter((each) => label(each) === wanted)
      .map(({ hash }) => hash)
      .join()
  const isNewPackage = ({ file }: Definitions[number]): boolean =>
    file.endsWith('/package.json') && before.length > 0 && !before.some((each) => each.file === file)
  return [...before, ...after.filter((each) => !isNewPackage(each))]
    .filter((each) => hashes(before, label(each)) !== hashes(after, label(each)))
    .map((each) =>
      keyedByFile({
        path: each.file,
        reason: reason('check-definition-changed', { path: each.file, name: each.name === each.file ? '' : each.name }),
        detail: hashes(after, label(each)),
      }),
    )
}

async function changedTests(
  { ledger, programs, now }: Inspection,
  contract: Contract,
  checks: ResolvedCheck[],
): Promise<IntegrityChange[]> {
  const root = contract.scope.workspaceRoot
  const from = contract.baseline?.testsFrom ?? contract.baseline?.fingerprint
  if (from === now.fingerprint) return []
  const baseline = await storedSnapshot(ledger, contract.id, from)
  if (!baseline)
    return [
      keyedByFile({ path: '', reason: reason('tests-unlisted-at-start', { problem: contract.baseline?.problem }) }),
    ]
  // A sibling package's tests are not this check's.
  const own = changedFiles(baseline, now).filter(({ path }) => !path.startsWith('../'))
  const files = own.filter(({ path }) => bearsOnTests(path))
  const skipping = (
    await sourcesThatGainedSkips(
      root,
      programs,
      own.filter(({ path }) => isTestedCode(path)),
    )
  ).map(({ path, skips }) => keyedByFile({ path, reason: reason('test-run-cut-short', { path }), detail: skips }))
  if (files.length === 0) return skipping

  const [{ compareTests }, { describeFile }] = await Promise.all([
    import('../../integrity/compare.ts'),
    import('../../integrity/describe.ts'),
  ])
  const uncommitted = (await storedTests(ledger, contract.id, baseline.fingerprint)) ?? {}
  const wanted = files.flatMap(({ path, before }) => (before === undefined || path in uncommitted ? [] : before))
  const texts = await readBlobs(root, programs, wanted).catch(() => new Map<string, string>())
  const unreadable: IntegrityChange[] = []
  const compared = []
  for (const { path, before: hashBefore, after: hashAfter } of files) {
    const text = hashBefore && texts.get(hashBefore)
    const before = uncommitted[path] ?? (text === undefined ? undefined : await describeFile(path, text))
    const after = hashAfter === undefined ? undefined : await describeOnDisk(root, path)
    if (hashBefore !== undefined && !before)
      unreadable.push(keyedByFile({ path, reason: reason('earlier-tests-unreadable', { path }), detail: hashAfter }))
    else compared.push({ path, before, after })
  }
  // A moved test may have left what an unchanged configuration collects.
  const unchanged = files.some(({ before }) => before === undefined)
    ? [...listFiles(now)].filter(({ path }) => !path.startsWith('../') && isRunnerConfig(path))
    : []
  for (const { path } of unchanged) {
    const settings =
      bearsOnTests(path) && !files.some((file) => file.path === path) ? await describeOnDisk(root, path) : undefined
    if (settings) compared.push({ path, before: settings, after: settings })
  }
  return [
    ...compareTests(compared, {
      runners: checks.flatMap(({ runners }) => runners),
      commands: checks.flatMap(({ lines }) => lines),
    }),
    ...unreadable,
    ...skipping,
  ]
}

async function changedProjectFile({ scope, baseline, criteria }: Contract): Promise<IntegrityChange[]> {
  // The first checks of a new project weaken nothing.
  if (criteria.some(({ addedBy }) => addedBy === 'agent') && baseline?.projectFile === undefined) return []
  const digest = await readProjectFile(scope.workspaceRoot).then(
    (file) => file?.digest,
    () => 'invalid',
  )
  return digest === baseline?.projectFile
    ? []
    : [
        keyedByFile({
          path: PROJECT_FILE,
          reason: reason('check-definition-changed', { path: PROJECT_FILE }),
          detail: digest,
        }),
      ]
}

/** How the task's checks are weaker now than at its baseline, waived or not. */
export async function weakeningsSinceBaseline(inspection: Inspection, contract: Contract): Promise<IntegrityChange[]> {
  const root = contract.scope.workspaceRoot
  const changes = await changedProjectFile(contract)
  const resolved: ResolvedCheck[] = []
  for (const check of await checksOf(contract.criteria, root)) {
    const current = await resolveCheckNow(check, root)
    resolved.push(current)
    changes.push(
      ...changedDefinitions(
        (await storedDefinitions(inspection.ledger, contract.id, check.criterion)) ?? current.definitions,
        current.definitions,
      ),
    )
  }
  if (contract.criteria.some(needsRun)) changes.push(...(await changedTests(inspection, contract, resolved)))
  return [...new Map(changes.map((each) => [each.key, each])).values()]
}
