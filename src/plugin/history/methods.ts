// The methods of `ctx.outcomeLoop` for exports, decisions and deletion.
import * as z from 'zod'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { effortFields, decisionFields } from '../../domain/fact.ts'
import { INPUT_LIMITS } from '../../domain/limits.ts'
import { deleteTasks } from '../../service/history/delete.ts'
import * as exporting from '../../service/history/export.ts'
import { recordStatement } from '../../service/verify/record-statement.ts'
import type { Method } from '../outcome-loop/index.ts'
import { namedTask } from '../outcome-loop/named-task.ts'

const aboutTask = z.object({ contractId: z.string() })

export const previewExport: Method = async (runtime, input) => {
  const { contract, place } = await namedTask(runtime, parseInput(aboutTask, input, 'the request').contractId)
  const { digest, recordCount, fields, sensitivity, warnings, lines } = await exporting.previewExport(
    runtime.ledger,
    place,
    { ids: [contract.id] },
  )
  return {
    previewDigest: digest,
    recordCount,
    fieldManifest: fields,
    sensitivityHits: sensitivity,
    warnings,
    contentExcerpt: `${lines.join('\n')}\n`,
  }
}

export const exportJsonl: Method = async (runtime, input) => {
  const { contractId, previewDigest } = parseInput(
    aboutTask.extend({ previewDigest: z.string() }),
    input,
    'the request',
  )
  const { contract } = await namedTask(runtime, contractId)
  return exporting.approveExportContent(runtime.ledger, { ids: [contract.id] }, previewDigest)
}

export const listExports: Method = async (runtime, id) =>
  exporting.listExports(runtime.ledger, (await namedTask(runtime, id)).contract.id)

const decisionSchema = aboutTask
  .extend({ ...decisionFields, predictedEffort: z.object(effortFields).optional() })
  .refine(
    (decision) => JSON.stringify(decision).length <= INPUT_LIMITS.commandCharacters,
    `it is longer than ${INPUT_LIMITS.commandCharacters} characters`,
  )

/** It names no criterion, so it decides none. */
export const recordDecisionEvidence: Method = async (runtime, input) => {
  const { contractId, ...decision } = parseInput(decisionSchema, input, 'the decision')
  const { contract } = await namedTask(runtime, contractId)
  return recordStatement(
    runtime.ledger,
    contract,
    { fact: { kind: 'decision', ...decision }, source: 'import', strength: 'medium', sensitivity: 'internal' },
    undefined,
  )
}

export const deleteOutcome: Method = async (runtime, input) => {
  const { contractId, confirmed } = parseInput(
    aboutTask.extend({ confirmed: z.boolean().optional() }),
    input,
    'the request',
  )
  if (!confirmed) throw new LedgerError('invalid-input', 'deleting a task needs confirmed: true')
  const { contract } = await namedTask(runtime, contractId)
  return { deleted: await deleteTasks(runtime.ledger, [contract.id]), sessionLogUntouched: true }
}
