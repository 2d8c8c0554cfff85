import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import { buildCriterion } from '../../domain/build-criterion.ts'
import { LedgerError } from '../../domain/errors.ts'
import { EXPORT_LIMITS } from '../../domain/limits.ts'
import { listed, plural } from '../../domain/wording.ts'
import { contractFileText, parseContractFile } from '../../export/contract-file.ts'
import { atPath, type UserPath } from '../../persistence/out-file.ts'
import type { Ledger, Place } from '../ledger.ts'
import { newTask } from '../tasks/new-task.ts'
import { requireCheckable } from '../tasks/revise-task.ts'
import { requireExportable } from './batch.ts'

export function exportContract(contract: Contract): ReturnType<typeof contractFileText> {
  requireExportable(contract)
  return contractFileText(contract)
}

const readText = (source: UserPath): Promise<string> =>
  atPath(source, async () => {
    const invalid = (why: string): LedgerError => new LedgerError('invalid-input', `${source.label} ${why}.`)
    const stats = await stat(source.path)
    if (!stats.isFile()) throw invalid('is not a file')
    if (stats.size > EXPORT_LIMITS.documentBytes)
      throw invalid(`is larger than ${EXPORT_LIMITS.documentBytes / 2 ** 20} MiB`)
    const bytes = await readFile(source.path)
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
    } catch {
      throw invalid('is not UTF-8 text. Save it as UTF-8')
    }
  })

/** Opens a task here from a contract file, whichever session and workspace wrote it. The task may run no command. */
export async function importContract(
  ledger: Ledger,
  place: Place,
  source: UserPath,
): Promise<{ contract: Contract; warnings: string[] }> {
  const {
    file: { goal, constraints, criteria: stated = [] },
    ignored,
  } = parseContractFile(await readText(source), source.label)
  const criteria = stated.map((each) => buildCriterion(each, 'person'))
  await requireCheckable(criteria, place.cwd)
  const contract = await newTask(
    ledger,
    place,
    goal?.kind === 'explicit' ? goal.text : `Imported from ${basename(source.path)}`,
    {
      ...(goal?.kind === 'reference' && {
        goal: { kind: 'reference', ref: { sessionId: goal.session_id, seq: goal.seq } },
      }),
      criteria: criteria.length > 0 ? criteria : undefined,
      constraints,
      imported: true,
    },
  )
  const lasting = criteria.filter(
    ({ kind, freshness }) => kind !== 'manual' && !freshness.invalidateOnWorkspaceChange,
  ).length
  return {
    contract,
    warnings: [
      ...(ignored.length > 0 ? [`Unknown keys were ignored: ${listed(ignored, 10)}.`] : []),
      ...(criteria.length === 0 ? ["The file states no criteria, so the project's checks apply."] : []),
      ...(lasting > 0
        ? [
            `The file lets ${plural(lasting, 'check')} stay passed after later edits (invalidateOnWorkspaceChange: false).`,
          ]
        : []),
    ],
  }
}
