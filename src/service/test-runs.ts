// Test runs in the store: a row of evidence, and an attachment with the selection and the result of each test.
import * as z from 'zod/mini'
import type { Evidence } from '../domain/evidence.ts'
import { digestOf } from '../domain/ids.ts'
import { RUN_LIMITS } from '../domain/limits.ts'
import { storedReason } from '../domain/reasons/stored.ts'
import { withNamesPooled } from '../domain/rules/pooled-names.ts'
import { failingTests } from '../domain/rules/standing-failures.ts'
import type { RecordedRun, TestRun } from '../domain/test-run.ts'
import type { Attachment } from '../persistence/attachments.ts'
import { jsonAttachment, readJsonAttachment } from './attachments.ts'
import type { Ledger } from './ledger.ts'
import { flag, optionalFlag, optionalText, text, texts } from '../domain/primitives.ts'

const detailsSchema = z.object({
  selection: z.object({
    whole: flag,
    files: texts,
    partOf: texts,
    deselected: z.optional(z.object({ prefixes: texts, count: z.number(), files: texts })),
  }),
  results: z.array(
    z.object({
      id: text,
      status: z.enum(['passed', 'failed', 'skipped']),
      file: optionalText,
      cause: optionalText,
      lines: z.optional(z.array(z.number())),
      digest: optionalText,
      subtestOf: optionalText,
      didNotLoad: optionalFlag,
    }),
  ),
})
type Details = z.infer<typeof detailsSchema>

/** For a sidecar that was copied without its database. Such a run can fail a task, and never pass it. */
const NO_DETAILS: Details = { selection: { whole: false, files: [], partOf: [] }, results: [] }

export function detailsAttachment(run: TestRun): Attachment {
  const results = run.results.length > RUN_LIMITS.resultsKept ? failingTests(run) : run.results
  const details: Details = {
    selection: run.selection,
    results: results.map((result) => ({ ...result, message: undefined })),
  }
  return jsonAttachment(`results:${digestOf(details)}`, details)
}

const REMEMBERED = 64
/** By name, which is made from the content. A web page asks for the same verdict again and again. */
const recent = new Map<string, Details>()

async function detailsOf(ledger: Ledger, { contractId }: Evidence, name: string): Promise<Details | undefined> {
  const details = recent.get(name) ?? (await readJsonAttachment(ledger, contractId, name, detailsSchema))
  if (recent.size >= REMEMBERED && !recent.has(name)) recent.delete(recent.keys().next().value as string)
  if (details) recent.set(name, details)
  return details
}

/** A background job has one set of rows for its end, and another for when its output was read. */
function isReplaced({ testRun, fact }: Evidence, evidence: readonly Evidence[]): boolean {
  const latest = testRun?.job === undefined ? undefined : evidence.findLast((row) => row.testRun?.job === testRun.job)
  return latest !== undefined && latest.fact.origin?.key !== fact.origin?.key
}

/** The test runs among these rows, oldest first. */
export async function recordedRuns(ledger: Ledger, evidence: readonly Evidence[]): Promise<RecordedRun[]> {
  const runs: RecordedRun[] = []
  for (const row of evidence) {
    const stored = row.testRun
    if (!stored || isReplaced(row, evidence)) continue
    const details = await detailsOf(ledger, row, stored.details)
    runs.push({
      ...stored,
      ...(details ?? { ...NO_DETAILS, trustworthy: false }),
      reason: storedReason(stored.reasonData, stored.reason),
      doubt: stored.doubtData && storedReason(stored.doubtData, stored.reason),
      strength: row.strength === 'strong' ? 'strong' : 'medium',
      drivers: [],
      row,
    })
  }
  return withNamesPooled(runs)
}
