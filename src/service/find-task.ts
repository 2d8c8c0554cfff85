import { dirname } from 'node:path'
import { isOpen, type Contract } from '../domain/contract.ts'
import { LedgerError } from '../domain/errors.ts'
import { listed, oneLine } from '../domain/wording.ts'
import type { Sidecar } from '../persistence/sidecar.ts'
import { findRepository } from '../workspace/repository.ts'
import type { Place } from './ledger.ts'

/** Only other plugins leave an older task open, and rarely more than a few. */
const RECENT_TASKS = 20

export const newestOfSession = (sidecar: Sidecar, sessionId: string): Contract | undefined =>
  sidecar.contracts({ where: ['session_id', sessionId], limit: 1 })[0]

export function openTaskOf(sidecar: Sidecar, sessionId: string): Contract | undefined {
  const newest = newestOfSession(sidecar, sessionId)
  return !newest || isOpen(newest)
    ? newest
    : sidecar.contracts({ where: ['session_id', sessionId], limit: RECENT_TASKS }).find(isOpen)
}

export const newestOfWorkspace = (sidecar: Sidecar, root: string): Contract | undefined =>
  sidecar.contracts({ where: ['workspace_root', root], limit: 1 })[0]

/** The newest task of `cwd` or, for someone in a subfolder, of the nearest folder above it in the same repository. */
export function newestAround(sidecar: Sidecar, cwd: string): Contract | undefined {
  const top = findRepository(cwd)?.top
  for (let folder = cwd; ; folder = dirname(folder)) {
    const task = newestOfWorkspace(sidecar, folder)
    if (task || folder === top || folder === dirname(folder)) return task
  }
}

/** The task that a request without an id means. */
export function currentTask(sidecar: Sidecar, { cwd, sessionId }: Place): Contract | undefined {
  return sessionId === undefined
    ? newestAround(sidecar, cwd)
    : (openTaskOf(sidecar, sessionId) ?? newestOfSession(sidecar, sessionId))
}

/** Takes any unambiguous beginning of the id, with or without `olc-`. */
export function taskById(sidecar: Sidecar, typed: string): Contract {
  const exact = sidecar.tables.get('contracts', typed)
  if (exact) return exact
  const [only, ...others] =
    typed === '' ? [] : sidecar.tables.keysFrom('contracts', typed.startsWith('olc-') ? typed : `olc-${typed}`, 3)
  if (only === undefined)
    throw new LedgerError(
      'contract-not-found',
      `no task has the id "${oneLine(typed, 60)}". \`list --all\` shows every task.`,
    )
  if (others.length > 0)
    throw new LedgerError('invalid-input', `"${typed}" could mean ${listed([only, ...others])}. Give more of the id.`)
  return sidecar.contract(only)
}

export function findTask(sidecar: Sidecar, place: Place, id: string | undefined): Contract {
  const task = id === undefined ? currentTask(sidecar, place) : taskById(sidecar, id)
  if (task) return task
  const where = place.sessionId === undefined ? 'this folder' : 'this session'
  throw new LedgerError(
    'contract-not-found',
    `${where} has no task yet. One opens with your first message to the agent, or with \`new GOAL\`.`,
  )
}
