// Says that a finding still holds as things are now. Evidence that has gone stale is kept as background.
import { join } from 'node:path'
import { LedgerError, parseInput } from '../../domain/errors.ts'
import { followLines } from '../../domain/findings/changed-lines.ts'
import { describeLines, placeOf } from '../../domain/findings/cited-lines.ts'
import type { Cited, Source } from '../../domain/findings/records.ts'
import { refusal } from '../../domain/findings/refusal.ts'
import { optionalReasonSchema, pointersSchema, type Pointer } from '../../domain/findings/requests.ts'
import { groundsOf, isLocatedSupport, stateAfter } from '../../domain/findings/states.ts'
import { reason } from '../../domain/reasons/reason.ts'
import { listed } from '../../domain/wording.ts'
import { demoteCitation, evidenceOf } from '../../persistence/findings/tables.ts'
import { dossierOf, isStale, sourceNow, type Dossier } from './applicability.ts'
import type { Grounds } from './assess.ts'
import { enter, type Caller, type Visit } from './caller.ts'
import { Environment } from './environment.ts'
import { change, link, summaryOf } from '../finding-journal/journal.ts'
import { locate } from './locate.ts'
import { lookUpCurrent } from './look-up.ts'
import { detailOf, type FindingDetail } from './views.ts'

type Stale = Cited & { why: string }

async function staleGrounds(environment: Environment, dossier: Dossier): Promise<Stale[]> {
  const stale: Stale[] = []
  for (const cited of groundsOf(dossier.finding, dossier.evidence)) {
    const now = await sourceNow(environment, cited, dossier)
    if (isStale(now)) stale.push({ ...cited, why: now.why.text })
  }
  return stale
}

/** The run that flipped does not renew the one that it opposes, and neither does the stale source itself. */
function renews({ id, metadata: { run } }: Source, stale: readonly Stale[]): boolean {
  const opposes = ({ metadata }: Source): boolean =>
    run !== undefined && run.check === metadata.run?.check && run.outcome !== metadata.run.outcome
  return !stale.some(({ source }) => source.id === id || opposes(source))
}

/** Evidence that a finding holds supports it, also after a refutation. Only what cites a stale ground again takes that ground's side. */
async function freshEvidence(
  visit: Visit,
  environment: Environment,
  pointers: readonly Pointer[],
  stale: readonly Stale[],
): Promise<Cited[]> {
  const fresh: Cited[] = []
  for (const pointer of pointers) {
    for (const cited of await locate(visit, environment, [pointer])) {
      const renewed = stale.find(({ source }) => source.sourceRef === cited.source.sourceRef)
      const side = renews(cited.source, stale) ? renewed?.relation : undefined
      fresh.push({ ...cited, relation: pointer.relation ?? side ?? 'supports' })
    }
  }
  return fresh
}

/** Cites what the stale lines have become, for a person who vouches for them. `lost` are those that cannot be told. */
async function followStale(
  visit: Visit,
  environment: Environment,
  stale: readonly Stale[],
): Promise<{ followed: Cited[]; lost: string[] }> {
  const followed: Cited[] = []
  const lost: string[] = []
  for (const { source, relation } of stale) {
    const { file } = source.metadata
    const lines = file && (await environment.lines(source.sourceRef))
    if (!file || !lines) continue
    let ref = join(visit.project.root, source.sourceRef)
    if (file !== 'whole') {
      const first = followLines(lines, file, source.excerpt)
      if (first === undefined) {
        lost.push(placeOf(source))
        continue
      }
      ref += `:${describeLines(first, file.count)}`
    }
    followed.push(...(await locate(visit, environment, [{ kind: source.sourceKind, ref } as Pointer], relation)))
  }
  return { followed, lost }
}

/** What is cited anew, and which grounds that makes background. */
async function renewalOf(
  visit: Visit,
  environment: Environment,
  dossier: Dossier,
  pointers: readonly Pointer[],
): Promise<{ fresh: Cited[]; outdated: Cited[] }> {
  const stale = await staleGrounds(environment, dossier)
  const fresh = await freshEvidence(visit, environment, pointers, stale)
  const isRenewed = groundsOf(dossier.finding, fresh).some(({ source }) => renews(source, stale))
  const isRevived = dossier.finding.epistemicState === 'refuted' && fresh.some(isLocatedSupport)
  if (stale.length === 0 || isRenewed || isRevived) return { fresh, outdated: stale }
  if (visit.actor.type !== 'user') {
    const causes = listed(stale.map(({ why }) => why))
    throw new LedgerError(
      'invalid-input',
      `${causes}. Cite evidence that shows it still holds, or supersede or refute it.`,
    )
  }
  const here = stale.filter(({ source }) => !dossier.elsewhere.has(source.id))
  const { followed, lost } = await followStale(visit, environment, here)
  if (lost.length > 0 && fresh.length === 0) throw refusal(reason('finding-lines-lost', { places: lost }))
  return { fresh: [...fresh, ...followed], outdated: stale }
}

export async function revalidateFinding(caller: Caller, id: string, request: Grounds = {}): Promise<FindingDetail> {
  const why = parseInput(optionalReasonSchema, request.reason, 'reason') ?? reason('finding-no-reason')
  const pointers = parseInput(pointersSchema, request.evidence, 'evidence')
  const visit = await enter(caller)
  const environment = new Environment(visit)
  const dossier = await visit.read((book) => dossierOf(book, lookUpCurrent(book, id)))
  const { fresh, outdated } = await renewalOf(visit, environment, dossier, pointers)
  const stamps = await environment.stamps(dossier.finding.scope.revalidate_on)

  await visit.write((book) => {
    const finding = lookUpCurrent(book, id)
    for (const cited of outdated) demoteCitation(book.sql, finding.id, cited)
    const added = link(book, finding.id, fresh)
    const state = stateAfter(finding.epistemicState, added)
    const lostSupport = state === 'supported' && !evidenceOf(book.sql, finding.id).some(isLocatedSupport)
    const patch = {
      epistemicState: lostSupport ? 'provisional' : state,
      lastValidatedAt: book.now,
      ...(stamps && { scope: { ...finding.scope, stamps } }),
    } as const
    const also = { ...summaryOf(added), outdated: outdated.map(({ source }) => source.id) }
    change(book, finding, patch, 'revalidated', why, also)
  })
  return detailOf(visit, id, environment)
}
