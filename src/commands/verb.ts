import type { LedgerError } from '../domain/errors.ts'
import type { Reason } from '../domain/reasons/reason.ts'
import type { Ledger, Place } from '../service/ledger.ts'
import type { Card } from '../service/web/cards.ts'

/** What a verb may ask of the entrance that it came through. */
export interface Call {
  readonly ledger: Ledger
  readonly place: Place
  readonly surface: 'binary' | 'web' | 'headless'
  readonly signal: AbortSignal
  /** Throws `permission-denied` where the agent's shell may be the caller. */
  requirePerson(action: string): void
  /** Asks a person. False unless they said yes, so also where nobody can be asked. `detail` is plain text. */
  confirm(question: string, detail: string, yesLabel: string): Promise<boolean>
  /** Replaces the previous progress line, where there is a place to show one. */
  progress(text: string, data?: Reason): void
  /** An absolute path for one that was typed. Slash commands stay inside the workspace. */
  resolvePath(path: string): Promise<string>
  /** Why this host has turned the ledger off, if it has. */
  fault?(): LedgerError | undefined
}

export interface Reply {
  /** Leads with the answer: the web UI collapses it to its first line. */
  text: string
  json: unknown
  /** What the web UI shows in place of the text, in the reader's language. */
  card?: Card
  exitCode?: number
}

export type OptionKind = 'flag' | 'value' | 'values'

export interface Arguments {
  readonly words: readonly string[]
  flag(name: string): boolean
  value(name: string): string | undefined
  values(name: string): string[]
  /** A whole number from 0, or `invalid-input`. */
  count(name: string): number | undefined
  /** The words from `start` on as a shell would need them, for a verb that takes a command line. */
  commandLine(start: number): string
}

export interface Verb {
  readonly name: string
  /** What follows the name, such as `[ID] [--run]`. */
  readonly usage: string
  readonly summary: string
  /** Further lines for `help VERB`. */
  readonly details?: string
  readonly options?: Readonly<Record<string, OptionKind>>
  /** The least and the most words; by default none. */
  readonly words?: readonly [number, number]
  /** Whether, after these words, the rest is a command line. Then only the options in `trailingOptions` are still ours. */
  readonly takesCommand?: (words: readonly string[]) => boolean
  readonly trailingOptions?: readonly string[]
  readonly personOnly?: boolean
  run(args: Arguments, call: Call): Promise<Reply>
}

/** The verbs behind one name: `outcome`, or `findings`. */
export interface VerbGroup {
  readonly name: 'outcome' | 'findings'
  readonly summary: string
  readonly verbs: readonly Verb[]
  /** What the bare slash command does. */
  readonly defaultVerb: string
}

/** How the group's commands are typed at this entrance, for hints such as "run `/outcome verify`". */
export function commandName(group: VerbGroup['name'], surface: Call['surface']): string {
  if (surface !== 'binary') return `/${group}`
  return group === 'outcome' ? 'outcome' : 'outcome findings'
}
