// A reason is data. Code compares its `code`; words are made from it only at the edge, and never read back.
import type { Audience, Clause, Translation } from './catalogue.ts'
import { ENGLISH } from './en/index.ts'

export type Catalogue = Translation<typeof ENGLISH>
export type ReasonCode = keyof Catalogue

type Value = string | number | boolean | Reason
export type Param = Value | readonly Value[] | undefined

export interface Reason {
  code: ReasonCode
  params?: Record<string, Param>
}

/** Where an entry takes a clause, its caller gives a reason. */
type Given<Taken> = Taken extends Clause ? Reason : Taken extends readonly Clause[] ? readonly Reason[] : Taken
type ArgumentsOf<Taken> = Taken extends Record<string, unknown> ? [{ [Name in keyof Taken]: Given<Taken[Name]> }] : []

export function reason<Code extends ReasonCode>(
  code: Code,
  ...[params]: ArgumentsOf<Parameters<(typeof ENGLISH)[Code]>[0]>
): Reason {
  return params === undefined ? { code } : { code, params: params as Reason['params'] }
}

export const verbatim = (text: string): Reason => reason('verbatim', { text })

export const sentenceOf = (clause: Reason): Reason => reason('sentence', { clause })
export const advised = (what: Reason, step: Reason): Reason => reason('advised', { what, step })

export function say({ code, params = {} }: Reason, catalogue: Catalogue, audience: Audience = 'terminal'): string {
  const inWords = (param: Param): unknown => {
    if (Array.isArray(param)) return param.map(inWords)
    return typeof param === 'object' ? say(param as Reason, catalogue, audience) : param
  }
  const entry = catalogue[code] as (params: object, audience: Audience) => string
  return entry(Object.fromEntries(Object.entries(params).map(([name, param]) => [name, inWords(param)])), audience)
}

/** The same reason with each of its texts changed, as for cutting them to a length. */
export function withTexts({ code, params }: Reason, change: (text: string) => string): Reason {
  const changed = (param: Param): Param => {
    if (Array.isArray(param)) return param.map(changed) as Param
    if (typeof param === 'object') return withTexts(param as Reason, change)
    return typeof param === 'string' ? change(param) : param
  }
  if (!params) return { code }
  return { code, params: Object.fromEntries(Object.entries(params).map(([name, param]) => [name, changed(param)])) }
}

export const inEnglish = (said: Reason, audience?: Audience): string => say(said, ENGLISH, audience)
