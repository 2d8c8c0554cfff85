// The lines of a findings file: whole findings as `export` writes them, or bare claims.
import * as z from 'zod'
import { describeIssues, LedgerError } from '../errors.ts'
import { FINDING_LIMITS } from '../limits.ts'
import { redactSecretsIn } from '../redaction.ts'
import { figure, didYouMean, oneLine } from '../wording.ts'
import {
  citationSchema,
  claimKindSchema,
  docLinkSchema,
  eventSchema,
  findingSchema,
  relationSchema,
  retrievalPolicySchema,
  sourceSchema,
} from './records.ts'
import { newFindingSchema, scopeRequestSchema, storedText, tagsSchema } from './requests.ts'
import { isLocatedSupport } from './states.ts'

export const FORMAT = 'outcome-ledger.finding.v1'

/** In an export, a source's project is one of these: ids mean nothing in another home. */
export const SOURCE_PROJECT = { own: 'own', other: 'other' } as const

const claimSchema = z.strictObject({
  statement: newFindingSchema.shape.statement,
  claim_kind: z.preprocess((kind) => (typeof kind === 'string' ? kind.trim().toLowerCase() : kind), claimKindSchema),
  details: newFindingSchema.shape.details,
  tags: newFindingSchema.shape.tags,
  scope: scopeRequestSchema.omit({ revalidate_on: true }).nullish(),
  retrieval_policy: retrievalPolicySchema.nullish(),
})
export type ClaimRow = z.output<typeof claimSchema>

const wholeSchema = z
  .strictObject({
    format: z.literal(FORMAT),
    ...findingSchema.omit({ projectId: true }).shape,
    id: z.string().regex(/^olf-[0-9a-f]{1,64}$/, 'expected the id of a finding'),
    statement: storedText(FINDING_LIMITS.statementCharacters),
    details: storedText(FINDING_LIMITS.detailsCharacters).nullable(),
    tags: tagsSchema,
    global: z.boolean(),
    evidence: z.array(
      citationSchema
        .omit({ findingId: true, evidenceId: true })
        .extend({ source: sourceSchema })
        .refine(
          ({ source, method }) => source.sourceKind !== 'user_statement' || method === 'user_assertion',
          "a user's statement has the method user_assertion",
        ),
    ),
    /** Those that start at this finding. */
    relations: z.array(relationSchema.omit({ fromFindingId: true })),
    links: z.array(docLinkSchema.omit({ findingId: true })),
    history: z.array(eventSchema.omit({ findingId: true })).min(1),
  })
  .refine(
    ({ epistemicState, evidence }) => epistemicState !== 'supported' || evidence.some(isLocatedSupport),
    'it is supported, but has no located supporting evidence',
  )
  .refine(
    ({ epistemicState, history }) =>
      epistemicState !== 'refuted' || history.some(({ after }) => after?.epistemicState === 'refuted'),
    'it is refuted, but its history has no refutation',
  )
  .refine(
    ({ id, relations }) => relations.every(({ toFindingId }) => toFindingId !== id),
    'it has a relation to itself',
  )
export type WholeRow = z.output<typeof wholeSchema>

export type Row = ClaimRow | WholeRow
export const isWhole = (row: Row): row is WholeRow => 'format' in row

export const badLine = (line: number, cause: string): LedgerError =>
  new LedgerError('invalid-input', `line ${line}: ${cause}. Nothing was imported.`)

function jsonOf(text: string, line: number): object {
  if (text.length > FINDING_LIMITS.importLineCharacters)
    throw badLine(line, `it has more than ${figure(FINDING_LIMITS.importLineCharacters)} characters`)
  const advice = 'the file must be JSON Lines, with one whole {…} object on each line'
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    throw badLine(line, `it is not valid JSON; ${advice}`)
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw badLine(line, `it is not an object; ${advice}`)
  return value
}

export function parseRow(text: string, line: number): Row {
  const value = jsonOf(text, line)
  const whole = 'format' in value
  if (whole && value.format !== FORMAT)
    throw badLine(line, `this release reads the format "${FORMAT}", not ${oneLine(JSON.stringify(value.format), 60)}`)
  const fields = Object.keys(claimSchema.shape)
  const stray = whole ? undefined : Object.keys(value).find((key) => !fields.includes(key))
  if (stray !== undefined)
    throw badLine(
      line,
      `there is no field "${oneLine(stray, 60)}".${didYouMean(stray, fields)} The fields are ${fields.join(', ')}`,
    )
  let parsed
  try {
    parsed = whole ? wholeSchema.safeParse(redactSecretsIn(value)) : claimSchema.safeParse(value)
  } catch {
    throw badLine(line, 'it is nested too deeply')
  }
  if (!parsed.success) throw badLine(line, describeIssues(parsed.error))
  return parsed.data
}

/** A finding that lies on a cycle of `supersedes`, or leads out of one. */
export function findCycle(rows: readonly WholeRow[]): WholeRow | undefined {
  const targets = new Map(
    rows.map(({ id, relations }) => [
      id,
      relations.filter(({ relation }) => relation === 'supersedes').map(({ toFindingId }) => toFindingId),
    ]),
  )
  const incoming = new Map<string, number>()
  for (const id of [...targets.values()].flat()) incoming.set(id, (incoming.get(id) ?? 0) + 1)
  const free = [...targets.keys()].filter((id) => !incoming.has(id))
  for (const id of free) {
    for (const target of targets.get(id) ?? []) {
      incoming.set(target, (incoming.get(target) ?? 0) - 1)
      if (incoming.get(target) === 0) free.push(target)
    }
  }
  return rows.find(({ id }) => (incoming.get(id) ?? 0) > 0)
}
