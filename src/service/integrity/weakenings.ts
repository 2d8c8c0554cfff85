import type { Contract } from '../../domain/contract.ts'
import { needsRun } from '../../domain/criterion.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { asStored } from '../../domain/redaction.ts'
import { keyedByFile, type IntegrityChange } from '../../integrity/keys.ts'
import { PROJECT_FILE, readProjectFile } from '../../workspace/project-file.ts'
import { hashOf } from '../../workspace/snapshot.ts'
import { checksOf } from '../check-commands.ts'
import { checkoutOf } from '../follow-work.ts'
import { startSnapshot, storedSnapshot } from '../snapshots.ts'
import type { Bends } from './bent-files.ts'
import type { Inspection } from './changed-texts.ts'
import { resolveCheckNow, storedDefinitions, type Definitions, type ResolvedCheck } from './test-baseline.ts'

const NO_BENDS: Bends = {
  weakenings: [],
  expectations: [],
  suppressions: [],
  sourcesWithTests: [],
  folded: 0,
  mayStillRun: new Map(),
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

async function bendsInFiles(inspection: Inspection, contract: Contract, checks: ResolvedCheck[]): Promise<Bends> {
  const from = contract.baseline?.testsFrom ?? contract.baseline?.fingerprint
  if (from === inspection.now.fingerprint || !contract.criteria.some(needsRun)) return NO_BENDS
  const baseline = await storedSnapshot(inspection.ledger, contract.id, from)
  if (!baseline) {
    const unlisted = reason('tests-unlisted-at-start', { problem: contract.baseline?.problem })
    return { ...NO_BENDS, weakenings: [keyedByFile({ path: '', reason: unlisted })] }
  }
  const { bentFiles } = await import('./bent-files.ts')
  return bentFiles(inspection, contract, baseline, {
    runners: checks.flatMap(({ runners }) => runners),
    commands: checks.flatMap(({ lines }) => lines),
  })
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

/** The checks were recorded in the workspace. Another checkout may have begun with other scripts, or with no project file. */
async function madeByTask(
  { ledger, now }: Inspection,
  contract: Contract,
  changes: IntegrityChange[],
): Promise<IntegrityChange[]> {
  const start = checkoutOf(contract) && (await startSnapshot(ledger, contract))
  return start ? changes.filter(({ path }) => hashOf(start, path) !== hashOf(now, path)) : changes
}

/** How the task's checks are weaker now than at its baseline, waived or not. */
export async function bendsSinceBaseline(inspection: Inspection, contract: Contract): Promise<Bends> {
  const root = contract.scope.workspaceRoot
  const changes = await changedProjectFile(contract)
  const resolved: ResolvedCheck[] = []
  for (const check of await checksOf(contract.criteria, root)) {
    const current = await resolveCheckNow(check, root)
    resolved.push(current)
    const definitions = asStored(current.definitions)
    const atStart = await storedDefinitions(inspection.ledger, contract.id, check.criterion)
    changes.push(...changedDefinitions(atStart ?? definitions, definitions))
  }
  const bends = await bendsInFiles(inspection, contract, resolved)
  const made = await madeByTask(inspection, contract, changes)
  return {
    ...bends,
    weakenings: [...new Map([...made, ...bends.weakenings].map((each) => [each.key, each])).values()],
  }
}
