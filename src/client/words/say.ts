import type { Audience } from '../../domain/reasons/catalogue.ts'
import { ENGLISH } from '../../domain/reasons/en/index.ts'
import { say, sentenceOf, type Param, type Reason } from '../../domain/reasons/reason.ts'
import { CHINESE } from '../../domain/reasons/zh/index.ts'

export type Language = 'en' | 'zh'

function textsOf(param: Param): string[] {
  if (Array.isArray(param)) return param.flatMap(textsOf)
  if (typeof param === 'object') return Object.values((param as Reason).params ?? {}).flatMap(textsOf)
  return typeof param === 'string' && param !== '' ? [param] : []
}

/** As part of a sentence. */
export const clauseIn = (language: Language, reason: Reason, audience: Audience = 'page'): string =>
  say(reason, language === 'zh' ? CHINESE : ENGLISH, audience)

/** English begins with a capital, unless it begins with a name such as a file's. */
export function sayIn(language: Language, reason: Reason, audience: Audience = 'page'): string {
  const words = clauseIn(language, reason, audience)
  return textsOf(reason).some((name) => words.startsWith(name)) ? words : words.charAt(0).toUpperCase() + words.slice(1)
}

/** What is the matter, less what to do about it. */
export function withoutAdvice(reason: Reason): Reason {
  const what = reason.params?.what as Reason
  if (reason.code === 'advised') return sentenceOf(what)
  return reason.code === 'warning' ? { ...reason, params: { what: withoutAdvice(what) } } : reason
}
