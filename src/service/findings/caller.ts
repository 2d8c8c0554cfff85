import { LedgerError } from '../../domain/errors.ts'
import type { Actor, Finding } from '../../domain/findings/records.ts'
import { projectIdOf, registerProject, type ProjectIdentity } from '../../persistence/findings/projects.ts'
import type { Transaction } from '../../persistence/store.ts'
import type { Ledger, Place } from '../ledger.ts'
import { noteCheckout, projectOf } from '../projects/project-of.ts'
import type { Book } from '../finding-journal/journal.ts'

/** Something that a session's log holds. */
export interface Witnessed {
  sessionId: string
  seq: number
  time: number
  text: string
}

/** What the host saw, newest first. Citations are checked against it. */
export interface Witness {
  /** Finished shell calls; `text` is the output. */
  runs(): Iterable<Witnessed & { command: string }>
  personMessages(): Iterable<Witnessed>
}

/** Who asks the finding ledger, and from where. */
export interface Caller {
  readonly ledger: Ledger
  readonly place: Place
  readonly actor: Actor
  readonly witness?: Witness
  /** Told once a finding has become a standing rule. */
  readonly onRule?: (rule: Finding) => void
  /** For this request, values of scope keys that the ledger cannot read itself, such as `runtime.dtype`. */
  readonly given?: Readonly<Record<string, string>>
}

/** A caller whose project is known. It lasts for one request. */
export interface Visit extends Caller {
  readonly project: ProjectIdentity
  read<T>(work: (book: Book, transaction: Transaction) => T): Promise<T>
  write<T>(work: (book: Book, transaction: Transaction) => T): Promise<T>
}

export async function enter(caller: Caller): Promise<Visit> {
  const {
    ledger: { store },
    place,
    actor,
  } = caller
  if (!place.cwd)
    throw new LedgerError('invalid-input', 'findings belong to a project, and this session has no folder.')
  const project = await projectOf(caller.ledger, place)
  return {
    ...caller,
    project,
    read: (work) =>
      store.read((transaction) =>
        work(
          {
            sql: transaction.sql,
            projectId: projectIdOf(transaction.sql, project),
            actor,
            now: new Date().toISOString(),
          },
          transaction,
        ),
      ),
    write: (work) =>
      store.write((transaction) => {
        const now = new Date().toISOString()
        noteCheckout(transaction, project)
        return work(
          { sql: transaction.sql, projectId: registerProject(transaction.sql, project, now), actor, now },
          transaction,
        )
      }),
  }
}

export function personOnly({ actor }: Pick<Caller, 'actor'>, action: string): void {
  if (actor.type !== 'user') throw new LedgerError('permission-denied', `only a person may ${action}.`)
}
