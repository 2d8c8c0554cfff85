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

/** English begins with a capital, unless it begins with a name such as a file's. */
export function sayIn(language: Language, reason: Reason, audience: Audience = 'page'): string {
  if (language === 'zh') return say(reason, CHINESE, audience)
  const words = say(reason, ENGLISH, audience)
  return textsOf(reason).some((name) => words.startsWith(name)) ? words : words.charAt(0).toUpperCase() + words.slice(1)
}

/** What is the matter, less what to do about it. */
export function withoutAdvice(reason: Reason): Reason {
  const what = reason.params?.what as Reason
  if (reason.code === 'advised') return sentenceOf(what)
  return reason.code === 'warning' ? { ...reason, params: { what: withoutAdvice(what) } } : reason
}
