// Records, as findings of the ledger's own, what a task's test runs have shown.
import { statSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import type { Contract } from '../../domain/contract.ts'
import type { Evidence } from '../../domain/evidence.ts'
import { claimOfLesson, detailsOfLesson } from '../../domain/findings/lesson-claims.ts'
import { revisionsOf, type Observed, type Revision } from '../../domain/findings/lessons.ts'
import { derivedId, type Cited, type Finding, type Lesson } from '../../domain/findings/records.ts'
import { scriptsIn } from '../../domain/findings/test-commands.ts'
import { inEnglish, reason } from '../../domain/reasons/reason.ts'
import { duplicatesOf } from '../../persistence/findings/catalogue.ts'
import { heldLessons, type HeldLessons } from '../../persistence/findings/lessons.ts'
import { eventsOf } from '../../persistence/findings/tables.ts'
import { isWithin } from '../../workspace/paths.ts'
import type { Ledger, Place } from '../ledger.ts'
import { enter } from './caller.ts'
import { excerptOfRun } from '../finding-journal/cited-runs.ts'
import { change, link, summaryOf, type Book } from '../finding-journal/journal.ts'
import { createFinding } from './record.ts'
import { addRelation } from './relate.ts'
import { noteOnTask } from './tasks.ts'

/** With the project's root, and the folder in which the task's commands started. */
type BookOfTask = Book & { root: string; folder: string }

function citationOf(
  { now }: Book,
  row: Evidence,
  relation: Cited['relation'],
  taught?: { lesson: Lesson; claim: unknown },
): Cited {
  const run = row.testRun as NonNullable<Evidence['testRun']>
  const excerpt = excerptOfRun(run)
  const source = {
    id: derivedId('source', row.id, taught ?? ''),
    sourceKind: 'test_result',
    sourceRef: run.command,
    locator: row.contractId,
    revision: row.workspaceState.fingerprint ?? null,
    excerpt: inEnglish(excerpt),
    contentHash: null,
    capturedAt: new Date(row.observedAt).toISOString(),
    metadata: { located: true, lesson: taught?.lesson, wordings: { excerpt, statement: taught?.claim } },
    createdAt: now,
  } as const
  return { source, relation, method: 'experiment', rationale: null, createdAt: now }
}

/** What a person or the agent has retired, or has recorded too, is not said again. */
const isSettled = ({ sql }: Book, { id, lifecycleState }: Finding): boolean =>
  lifecycleState === 'current' ||
  eventsOf(sql, id).findLast(({ after }) => after?.lifecycleState)?.actorType !== 'system'

/** A script that is gone leaves no test run to contradict the lesson, so the lesson holds only while the script is there. */
function conditionsOf({ root, folder }: BookOfTask, lesson: Lesson): Record<string, string> {
  const scripts = lesson.topic === 'test-command' ? scriptsIn(lesson.command).map((path) => resolve(folder, path)) : []
  const script = scripts.findLast((path) => isWithin(root, path) && statSync(path, { throwIfNoEntry: false })?.isFile())
  return script ? { file: relative(root, script).replaceAll(sep, '/') } : {}
}

function teach(
  book: BookOfTask,
  lesson: Lesson,
  others: readonly Lesson[],
  shownBy: Evidence,
  old: Finding | undefined,
): Finding | undefined {
  const claim = claimOfLesson(lesson, others)
  const scope = { match: conditionsOf(book, lesson), context: {}, revalidate_on: [] }
  const fields = {
    statement: inEnglish(claim),
    claimKind: lesson.topic === 'test-command' ? 'procedure' : 'observation',
    details: detailsOfLesson(lesson),
    tags: old?.tags ?? [lesson.topic],
    retrievalPolicy: old?.retrievalPolicy,
  } as const
  const twins = duplicatesOf(book.sql, book.projectId, { ...fields, scope })
  if (twins.some((twin) => twin.id !== old?.id && isSettled(book, twin))) return undefined
  const evidence = [citationOf(book, shownBy, 'supports', { lesson, claim })]
  return createFinding(book, fields, scope, evidence, book.projectId, reason('lesson-observed'))
}

function revise(book: BookOfTask, held: HeldLessons, { before, after, shownBy }: Revision): Finding | undefined {
  const old = before && held.get(before)
  if (before) held.delete(before)
  const finding = after && teach(book, after, [...held.keys()], shownBy, old)
  if (finding) held.set(after, finding)
  if (old && finding) addRelation(book, finding, 'supersedes', old, reason('lesson-changed'))
  else if (old) {
    const against = link(book, old.id, [citationOf(book, shownBy, 'contradicts')])
    change(book, old, { lifecycleState: 'withdrawn' }, 'withdrawn', reason('lesson-contradicted'), summaryOf(against))
  }
  return finding
}

export async function recordLessons(
  ledger: Ledger,
  place: Place,
  contract: Contract,
  observed: Observed,
): Promise<void> {
  const actor = { type: 'system', sessionId: contract.sessionId } as const
  const visit = await enter({ ledger, place: { ...place, cwd: contract.scope.workspaceRoot }, actor })
  await visit.write((opened, { sidecar }) => {
    const book = { ...opened, root: visit.project.root, folder: visit.place.cwd }
    const held = heldLessons(book.sql, book.projectId)
    for (const revision of revisionsOf([...held.keys()], observed)) {
      const finding = revise(book, held, revision)
      const { testRun, observedAt } = revision.shownBy
      const at = testRun?.startedBy === 'person' ? undefined : observedAt
      if (finding) noteOnTask(sidecar, contract.sessionId, 'recorded', [finding.id], at)
    }
  })
}
