// Moves findings between projects, for the cases in which they did not follow their repository by themselves.
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { invalidInput, parseInput } from '../../domain/errors.ts'
import type { Finding } from '../../domain/findings/records.ts'
import { optionalReasonSchema } from '../../domain/findings/requests.ts'
import { listed, oneLine } from '../../domain/wording.ts'
import { duplicatesOf } from '../../persistence/findings/catalogue.ts'
import { registerProject } from '../../persistence/findings/projects.ts'
import { findingById, findings, predecessorsOf, projects } from '../../persistence/findings/tables.ts'
import { realPathOf } from '../../workspace/paths.ts'
import { normaliseRemote } from '../../workspace/remote.ts'
import { projectOf, type LocalProject } from '../projects/project-of.ts'
import { enter, personOnly, type Caller, type Visit } from './caller.ts'
import { change, type Book } from '../finding-journal/journal.ts'
import { lookUp } from './look-up.ts'

export interface MoveRequest {
  direction: 'to' | 'from'
  /** The other project: its folder, its remote or its name. */
  project: string
  /** Without ids, all of them. */
  ids?: readonly string[]
  reason?: string
}

export interface Moved {
  moved: number
  /** The project that they were to move to has them already. */
  skipped: number
  from: string
  to: string
}

async function projectInFolder({ ledger, place }: Visit, typed: string): Promise<LocalProject | undefined> {
  const cwd = await realPathOf(resolve(place.cwd, typed))
  return statSync(cwd, { throwIfNoEntry: false })?.isDirectory() ? projectOf(ledger, { ...place, cwd }) : undefined
}

/** For a project whose folder is gone, or elsewhere. */
function projectNamed({ sql, projectId }: Book, typed: string, cwd: string): string {
  const others = projects.select(sql, 'WHERE id <> ?', projectId)
  const names = [typed, normaliseRemote(typed), resolve(cwd, typed)]
  const fitting = others.filter((each) =>
    [each.identityKey, each.rootPathHint, each.displayName].some((name) => name && names.includes(name)),
  )
  const [only, ...more] = fitting
  if (only && more.length === 0) return only.id
  const keys = listed(
    (only ? fitting : others).map(({ identityKey }) => identityKey),
    10,
  )
  if (only) throw invalidInput(`"${oneLine(typed, 200)}" could mean ${keys}.`)
  throw invalidInput(
    `"${oneLine(typed, 200)}" is no folder, and no project with findings.${keys && ` Those are ${keys}.`}`,
  )
}

/** A finding takes along those that it supersedes, so that its history stays whole. */
function chosenIn(book: Book, ids: MoveRequest['ids']): Finding[] {
  if (!ids) return findings.select(book.sql, 'WHERE project_id = ? ORDER BY rowid', book.projectId)
  const named = ids.map((id) => lookUp(book, id))
  if (named.some(({ projectId }) => projectId === null))
    throw invalidInput('a global finding is in every project already.')
  const all = new Set(named.flatMap(({ id }) => [id, ...predecessorsOf(book.sql, id)]))
  return [...all]
    .flatMap((id) => findingById(book.sql, id) ?? [])
    .filter(({ projectId }) => projectId === book.projectId)
}

export async function moveFindings(caller: Caller, request: MoveRequest): Promise<Moved> {
  const { direction, project, ids } = request
  const reason = parseInput(optionalReasonSchema, request.reason, 'reason')
  personOnly(caller, 'move findings between projects')
  const visit = await enter(caller)
  const inFolder = await projectInFolder(visit, project)
  return visit.write((book) => {
    const { sql, now } = book
    const other = inFolder ? registerProject(sql, inFolder, now) : projectNamed(book, project, visit.place.cwd)
    if (other === book.projectId) throw invalidInput(`${oneLine(project, 200)} is this project.`)
    const [from, to] = direction === 'to' ? [book.projectId, other] : [other, book.projectId]
    const isThere = (finding: Finding): boolean =>
      finding.lifecycleState === 'current' &&
      duplicatesOf(sql, to, finding).some((twin) => twin.lifecycleState === 'current')
    const chosen = chosenIn({ ...book, projectId: from }, ids)
    const moving = chosen.filter((finding) => !isThere(finding))
    for (const finding of moving) change(book, finding, { projectId: to }, 'moved', reason)
    const keyOf = (id: string): string => projects.select(sql, 'WHERE id = ?', id)[0]?.identityKey ?? ''
    return { moved: moving.length, skipped: chosen.length - moving.length, from: keyOf(from), to: keyOf(to) }
  })
}
