// What an entry of the English or the Chinese catalogue looks like. An entry turns a reason's params into words.

/**
 * Who reads the words. `terminal` is the plain form that rows and JSON hold; `binary` and `chat` spell out how a verb is
 * typed there. A page has buttons in place of verbs, and an agent is not offered what only a person may do.
 */
export type Audience = 'terminal' | 'binary' | 'chat' | 'page' | 'agent'

const PREFIXES: Partial<Record<Audience, string>> = { binary: 'outcome ', chat: '/outcome ', page: '/outcome ' }

/** One of our verbs with its arguments, as this audience types it. */
export const typed = (audience: Audience, verb: string): string => `\`${PREFIXES[audience] ?? ''}${verb}\``

/** Marks a param that is itself a reason. By the time an entry gets it, it has been put into words. */
export type Clause = string & { readonly clause: unique symbol }

type Entry = (params: never, audience: Audience) => string

/** The English entries of one area. Their types decide which params each code takes. */
export type Entries = Record<string, Entry>

/** The same codes and params in another language, so that the type checker finds a missing or outdated entry. */
export type Translation<English extends Entries> = {
  [Code in keyof English]: (params: Parameters<English[Code]>[0], audience: Audience) => string
}
