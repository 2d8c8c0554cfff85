// One schema for each table of the finding ledger. A field is its column in camel case, less `_json`.
import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { outcomeSchema } from '../fact.ts'
import { digestOf } from '../ids.ts'
import { nat, positive } from '../primitives.ts'

export const claimKindSchema = z.enum(['observation', 'diagnosis', 'constraint', 'decision', 'procedure'])
export const epistemicStateSchema = z.enum([
  'unassessed',
  'provisional',
  'supported',
  'contested',
  'refuted',
  'inconclusive',
  'not_applicable',
])
export const lifecycleStateSchema = z.enum(['current', 'superseded', 'withdrawn', 'archived'])
export const retrievalPolicySchema = z.enum(['always', 'relevant', 'on_demand', 'never'])
export const bearingSchema = z.enum(['supports', 'contradicts', 'context'])
export const relationKindSchema = z.enum(['supersedes', 'derived_from', 'contradicts', 'duplicate_of', 'related_to'])
export const linkTypeSchema = z.enum(['attribution', 'rule_source', 'supporting_doc'])
export const methodSchema = z.enum([
  'experiment',
  'code_inspection',
  'runtime_observation',
  'user_assertion',
  'external_reference',
  'manual_review',
  'other',
])
const actorTypeSchema = z.enum(['user', 'agent', 'system'])
const sourceKindSchema = z.enum([
  'session_message',
  'file',
  'log',
  'experiment_run',
  'git_commit',
  'url',
  'user_statement',
  'test_result',
  'document',
  'screenshot',
  'remote_path',
  'other',
])

export type ClaimKind = z.infer<typeof claimKindSchema>
export type EpistemicState = z.infer<typeof epistemicStateSchema>
export type LifecycleState = z.infer<typeof lifecycleStateSchema>

const PREFIXES = { project: 'olp', finding: 'olf', source: 'olfe', event: 'olfv', link: 'olfd' } as const
type IdKind = keyof typeof PREFIXES

export const randomId = (kind: IdKind): string => `${PREFIXES[kind]}-${randomBytes(8).toString('hex')}`
export const derivedId = (kind: IdKind, ...parts: unknown[]): string =>
  `${PREFIXES[kind]}-${digestOf(parts).slice(0, 16)}`

const id = z.string().regex(/^[\w-]{1,100}$/, 'expected an id')
const time = z.iso.datetime()
const text = z.string().nullable()
const pairs = z.record(z.string(), z.string())

export const scopeSchema = z.looseObject({
  match: pairs.default({}),
  context: pairs.default({}),
  revalidate_on: z.array(z.string()).default([]),
  /** For each entry of `revalidate_on`, a digest of what it watches, taken when the finding was last validated. */
  stamps: pairs.optional(),
})
export type Scope = z.infer<typeof scopeSchema>

export const projectSchema = z.object({
  id,
  identityKey: z.string(),
  displayName: z.string(),
  gitRemote: text,
  rootPathHint: text,
  createdAt: time,
  updatedAt: time,
})

export const findingSchema = z.object({
  id,
  /** Null for a global finding. */
  projectId: id.nullable(),
  claimKind: claimKindSchema,
  statement: z.string().min(1),
  details: text,
  epistemicState: epistemicStateSchema,
  lifecycleState: lifecycleStateSchema,
  scope: scopeSchema,
  tags: z.array(z.string()),
  retrievalPolicy: retrievalPolicySchema,
  createdSessionId: text,
  createdSeq: z.nullable(nat),
  createdAt: time,
  updatedAt: time,
  lastValidatedAt: time.nullable(),
})
export type Finding = z.infer<typeof findingSchema>

const linesSchema = z.object({
  first: positive,
  count: positive,
  characters: nat,
  occurrences: positive,
  /** Short hashes of other lines that resembled these when they were cited. */
  lookalikes: z.array(z.string()).optional(),
})
export type CitedLines = z.infer<typeof linesSchema>

/** `check` names the check across tasks, and `line` is a digest of the command line that ran it. */
const runSchema = z.object({
  check: z.string(),
  line: z.string(),
  outcome: outcomeSchema,
  narrowed: z.boolean(),
  fingerprint: z.string().optional(),
})
export type CitedRun = z.infer<typeof runSchema>

const testsSchema = z.array(
  z.object({
    id: z.string(),
    file: z.string().optional(),
    cause: z.string().optional(),
    subtestOf: z.string().optional(),
  }),
)

/** What the ledger has itself observed of a project's tests. `kind` is their language, or else their runner. */
export const lessonSchema = z.discriminatedUnion('topic', [
  /** `notThis` is the obvious command, where that failed. */
  z.object({ topic: z.literal('test-command'), kind: z.string(), command: z.string(), notThis: z.string().optional() }),
  z.object({ topic: z.literal('old-failures'), tests: testsSchema }),
  z.object({ topic: z.literal('flaky-tests'), tests: testsSchema }),
  z.object({ topic: z.literal('slow-suite'), kind: z.string(), command: z.string(), seconds: positive }),
])
export type Lesson = z.infer<typeof lessonSchema>

/** A row of `evidence`. It is a source here, because the outcome ledger has evidence of its own. */
export const sourceSchema = z.object({
  id,
  sourceKind: sourceKindSchema,
  sourceRef: z.string(),
  locator: text,
  revision: text,
  excerpt: text,
  contentHash: text,
  capturedAt: time.nullable(),
  metadata: z.looseObject({
    /** The ledger saw the source itself. Otherwise it is the word of whoever cited it, and `problem` says why. */
    located: z.boolean().optional(),
    problem: z.string().optional(),
    /** Where the file or the run belongs. It matters once a finding is global. */
    projectId: z.string().optional(),
    /** `sourceRef` is a file of the project, and `contentHash` covers these lines or all of it. */
    file: z.union([linesSchema, z.literal('whole')]).optional(),
    run: runSchema.optional(),
    /** For a run that the ledger added by itself, the cited run that it repeats. */
    repeats: z.string().optional(),
    /** The ledger's own words as data, by the field that holds them in English. Read them with `dataBehind`. */
    wordings: z.record(z.string(), z.unknown()).optional(),
    /** What the ledger learned from this run. Read it with `lessonOf`. */
    lesson: z.unknown().optional(),
  }),
  createdAt: time,
})
export type Source = z.infer<typeof sourceSchema>

export const citationSchema = z.object({
  findingId: id,
  evidenceId: id,
  relation: bearingSchema,
  method: methodSchema.nullable(),
  rationale: text,
  createdAt: time,
})
type Citation = z.infer<typeof citationSchema>

/** A source with its bearing on one finding. */
export type Cited = Pick<Citation, 'relation' | 'method' | 'rationale' | 'createdAt'> & { source: Source }

export const relationSchema = z.object({
  fromFindingId: id,
  relation: relationKindSchema,
  toFindingId: id,
  reason: text,
  createdAt: time,
})
export type Relation = z.infer<typeof relationSchema>

const summary = z.record(z.string(), z.unknown()).nullable()

export const eventSchema = z.object({
  id,
  findingId: id,
  eventType: z.string(),
  actorType: actorTypeSchema,
  before: summary,
  after: summary,
  reason: text,
  sessionId: text,
  seq: z.nullable(nat),
  createdAt: time,
})
export type FindingEvent = z.infer<typeof eventSchema>

export const docLinkSchema = z.object({
  id,
  findingId: id,
  docPath: z.string(),
  anchor: text,
  linkType: linkTypeSchema,
  promotionState: z.enum(['not_applicable', 'proposed', 'approved', 'rejected', 'applied']),
  createdAt: time,
  updatedAt: time,
})
export type DocLink = z.infer<typeof docLinkSchema>

export interface Actor {
  type: z.infer<typeof actorTypeSchema>
  sessionId?: string
  seq?: number
}
