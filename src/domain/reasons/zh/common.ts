import type { Translation } from '../catalogue.ts'
import type { common as english } from '../en/common.ts'
import { sentence } from './wording.ts'

export const common: Translation<typeof english> = {
  verbatim: ({ text }) => text,
  sentence: ({ clause }) => sentence(clause),
  advised: ({ what, step }) => `${sentence(what)}${step}`,
  warning: ({ what }) => `警告：${what}`,
}
