// Changes that leave the claim and its evidence alone.
import * as z from 'zod'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { retrievalPolicySchema, type Finding } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import { optionalReasonSchema, reasonSchema, scopeRequestSchema, tagsSchema } from '../../domain/findings/requests.ts'
import { digestOf, shortId } from '../../domain/ids.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { listed } from '../../domain/wording.ts'
import { duplicatesOf, indexFinding } from '../../persistence/findings/catalogue.ts'
import { eraseFinding, truncateLog } from '../../persistence/findings/erase.ts'
import { docLinksOf } from '../../persistence/findings/tables.ts'
import { Busy } from '../../persistence/sql.ts'
import { enter, personOnly, type Caller } from './caller.ts'
import { Environment } from './environment.ts'
import { change, type Book, type Patch } from '../finding-journal/journal.ts'
import { lookUp, lookUpCurrent, lookUpToChange, successorOf } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

function refuseTwin({ sql, projectId }: Book, finding: Finding): void {
  const twin = duplicatesOf(sql, projectId, finding).find(
    ({ id, lifecycleState }) => id !== finding.id && lifecycleState === 'current',
  )
  if (twin) throw refusal(reason('finding-would-repeat', { id: shortId(finding.id), other: shortId(twin.id) }))
}

async function setLifecycle(
  caller: Caller,
  id: string,
  state: 'withdrawn' | 'archived' | 'current',
  why: string | undefined,
): Promise<FindingDetail> {
  const visit = await enter(caller)
  await visit.write((book) => {
    const finding = lookUpToChange(book, id)
    if (finding.lifecycleState === state) return
    if (state !== 'current' || successorOf(book, finding)) lookUpCurrent(book, id)
    if (state === 'current') refuseTwin(book, finding)
    change(
      book,
      finding,
      { lifecycleState: state },
      state === 'current' ? 'restored' : state,
      why ?? reason('finding-no-reason'),
    )
  })
  return detailOf(visit, id)
}

export const withdrawFinding = async (
  caller: Caller,
  id: string,
  request: { reason: string },
): Promise<FindingDetail> => setLifecycle(caller, id, 'withdrawn', parseInput(reasonSchema, request.reason, 'reason'))

export const archiveFinding = async (
  caller: Caller,
  id: string,
  request: { reason?: string } = {},
): Promise<FindingDetail> =>
  setLifecycle(caller, id, 'archived', parseInput(optionalReasonSchema, request.reason, 'reason'))

export async function restoreFinding(
  caller: Caller,
  id: string,
  request: { reason?: string } = {},
): Promise<FindingDetail> {
  personOnly(caller, 'restore a finding')
  return setLifecycle(caller, id, 'current', parseInput(optionalReasonSchema, request.reason, 'reason'))
}

const editSchema = z.strictObject({
  /** Each part that is given replaces that part. */
  scope: scopeRequestSchema.optional(),
  tags: tagsSchema.optional(),
  retrievalPolicy: retrievalPolicySchema.optional(),
  global: z.boolean().optional(),
  reason: optionalReasonSchema,
})
export type EditRequest = z.input<typeof editSchema>

export async function editFinding(caller: Caller, id: string, request: EditRequest): Promise<FindingDetail> {
  const { scope, tags, retrievalPolicy, global, reason: why } = parseInput(editSchema, request, 'the change')
  if (global !== undefined) personOnly(caller, 'make a finding global or local')
  if (retrievalPolicy !== undefined) personOnly(caller, 'change when a finding is recalled')
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const stamps = await environment.stamps(scope?.revalidate_on ?? [])
  await visit.write((book) => {
    let finding = lookUpCurrent(book, id)
    const apply = (patch: Patch, eventType: string): void => {
      if (digestOf({ ...finding, ...patch }) !== digestOf(finding))
        finding = change(book, finding, patch, eventType, why ?? reason('finding-no-reason'))
    }
    if (scope) {
      const {
        match = finding.scope.match,
        context = finding.scope.context,
        revalidate_on = finding.scope.revalidate_on,
      } = scope
      // A trigger that was there keeps its stamp: editing is not revalidating.
      apply(
        {
          scope: {
            ...finding.scope,
            match,
            context,
            revalidate_on,
            stamps: stamps ? { ...stamps, ...finding.scope.stamps } : finding.scope.stamps,
          },
        },
        'scope_changed',
      )
      refuseTwin(book, finding)
    }
    if (tags) apply({ tags }, 'tags_changed')
    if (retrievalPolicy) apply({ retrievalPolicy }, 'policy_changed')
    if (global !== undefined)
      apply({ projectId: global ? null : book.projectId }, global ? 'made_global' : 'made_local')
    indexFinding(book.sql, finding)
  })
  return detailOf(visit, id, environment)
}

export interface Purged {
  id: string
  /** Documents that still hold the finding as a rule. */
  stillIn: string[]
}

/** Deletes findings for good, also from the index, the WAL and free pages. The caller has asked for confirmation. */
export async function purgeFindings(caller: Caller, ids: readonly string[]): Promise<Purged[]> {
  personOnly(caller, 'purge a finding')
  const visit = await enter(caller)
  const purged = await visit.write((book) =>
    ids
      .map((typed) => lookUp(book, typed))
      .map(({ id, statement }) => {
        const rules = docLinksOf(book.sql, id).filter(({ promotionState }) => promotionState === 'applied')
        eraseFinding(book.sql, id, statement)
        return { id, stillIn: rules.map(({ docPath }) => docPath) }
      }),
  )
  const { store } = caller.ledger
  try {
    await store.maintain((sql) => sql.exec('VACUUM'))
    await store.maintain((sql) => {
      if (!truncateLog(sql)) throw new Busy(sql.file)
    })
  } catch (cause) {
    const names = listed(purged.map(({ id }) => shortId(id)))
    throw new LedgerError(
      'storage-error',
      `${names} is deleted, but its text may stay in ${store.files.database}-wal until every process has closed the ledger.`,
      { cause },
    )
  }
  return purged
}

export const purgeFinding = async (caller: Caller, id: string): Promise<Purged> =>
  (await purgeFindings(caller, [id]))[0] as Purged

/** A standing rule becomes an ordinary finding, which is recalled where it bears on the prompt. */
export const demoteFinding = (caller: Caller, id: string, request: { reason?: string } = {}): Promise<FindingDetail> =>
  editFinding(caller, id, { retrievalPolicy: 'relevant', reason: request.reason })
