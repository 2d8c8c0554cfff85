// The tests of a detected check, and which of them bear on the change. It is looked up only when a verdict needs it.
import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { resolveCheck } from '../../checks/resolve.ts'
import { toTheEnd } from '../../checks/runs/keep-going.ts'
import { commandForFiles, commandForPackages } from '../../checks/select.ts'
import { withoutProse, type Change } from '../../domain/change.ts'
import type { Contract } from '../../domain/contract.ts'
import type { Criterion } from '../../domain/criterion.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import type { RelatedTests } from '../../domain/related-tests.ts'
import { covers } from '../../domain/rules/coverage.ts'
import type { CheckedSuite } from '../../domain/rules/judge-extent.ts'
import { filesToFix } from '../../domain/rules/request.ts'
import { languageOf } from '../../integrity/role-of.ts'
import type { Programs } from '../../workspace/programs.ts'
import { findRelatedTests } from '../../workspace/related/index.ts'
import { inventoryOf, snapshotFiles } from '../../workspace/snapshot-files.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import type { Ledger } from '../ledger.ts'
import { provenCommand } from '../proven-commands.ts'
import { requestsOf } from '../requests.ts'
import { earlierEvidence } from './history.ts'

export interface SuiteRequest {
  ledger: Ledger
  programs: Programs
  contract: Contract
  evidence: readonly Evidence[]
  now: Snapshot
  change: Change
}

/** The last answer. A page asks for the same verdict again and again. */
let latest: { key: string; related: RelatedTests } | undefined

async function relatedTests({ programs, contract, now, change }: SuiteRequest): Promise<RelatedTests> {
  const key = `${contract.id} ${now.fingerprint}`
  if (latest?.key === key) return latest.related
  const root = contract.scope.workspaceRoot
  const related = await findRelatedTests({
    root,
    programs,
    files: inventoryOf(now).paths,
    changed: withoutProse(change),
  })
  latest = { key, related }
  return related
}

/** Whether the check's latest whole run in this workspace fitted the time limit. Undefined where there was none. */
export async function fitsTimeLimit(
  { ledger, contract, evidence }: Pick<SuiteRequest, 'ledger' | 'contract' | 'evidence'>,
  criterion: Criterion,
): Promise<boolean | undefined> {
  const limit = contract.verificationPolicy.commandTimeoutMs
  const answers = [...(await earlierEvidence(ledger, contract)), ...evidence].flatMap(({ criterionId, checkRun }) => {
    if (criterionId !== criterion.id || !checkRun || checkRun.narrowed || checkRun.durationMs === undefined) return []
    // The agent's own time limit may be far shorter than ours.
    if (checkRun.durationMs >= limit) return false
    return checkRun.outcome === 'pass' || checkRun.passed ? true : []
  })
  return answers.at(-1)
}

function isBulky(root: string, files: readonly string[]): boolean {
  if (files.length > RUN_LIMITS.smallSuiteFiles) return false
  const sizes = files.map((file) => statSync(join(root, file), { throwIfNoEntry: false })?.size ?? 0)
  return sizes.reduce((sum, size) => sum + size, 0) > RUN_LIMITS.smallSuiteBytes
}

export async function suiteOf(request: SuiteRequest, criterion: Criterion, command: string): Promise<CheckedSuite> {
  const root = request.contract.scope.workspaceRoot
  const project = { root, files: snapshotFiles(() => request.now), home: homedir() }
  const check = resolveCheck(command, root, project.files)
  const related = await relatedTests(request)
  const selected = check.testFiles()
  const isSelected = new Set(selected)
  const isOwn = (path: string): boolean => (selected ? isSelected.has(path) : covers(criterion, path, languageOf(path)))
  const files = related.tests.filter(isOwn)
  const messages = (await requestsOf(request.ledger, request.contract)) ?? []
  const proven = provenCommand(criterion, request.evidence, root) ?? command
  const keepingOn = toTheEnd(proven)
  return {
    files,
    requested: messages.flatMap((message) => filesToFix(message, files)),
    related,
    isBulky: isBulky(root, files),
    isSlow: (await fitsTimeLimit(request, criterion)) === false,
    onlyTests: check.onlyTests,
    onlyBuildsAndTests: check.onlyBuildsAndTests,
    builds: check.builds,
    otherTools: check.otherTools,
    commandToTheEnd: keepingOn === proven ? undefined : keepingOn,
    commandFor(files, packages) {
      const line =
        (packages && commandForPackages(proven, [...packages], project)) ?? commandForFiles(proven, [...files], project)
      return line && request.evidence.some(({ testRun }) => testRun?.outcome === 'fail') ? toTheEnd(line) : line
    },
  }
}
