import type { Reason } from '../../domain/reasons/reason.ts'
import { Cell } from '../data/cell.ts'
import { CARDS } from './cards.ts'
import { COMMON } from './common.ts'
import { FINDINGS } from './findings.ts'
import { OUTCOME } from './outcome.ts'
import { REVIEW } from './review.ts'
import { sayIn, withoutAdvice, type Language } from './say.ts'

/** Each entry is the English, then the Chinese. English may be `singular|plural`, chosen by `n`. */
const WORDS = { ...COMMON, ...OUTCOME, ...REVIEW, ...FINDINGS, ...CARDS } satisfies Record<
  string,
  readonly [string, string]
>
type Word = keyof typeof WORDS

export const language = new Cell<Language>('en')

export const isWord = (key: string): key is Word => Object.hasOwn(WORDS, key)

export const numberText = (value: number): string => value.toLocaleString('en-US')

export function t(key: Word, values: Record<string, string | number> = {}): string {
  const forms = WORDS[key][language.get() === 'zh' ? 1 : 0].split('|')
  return (forms.at(values.n === 1 ? 0 : -1) ?? '').replaceAll(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? ''
    return typeof value === 'number' ? numberText(value) : value
  })
}

export const explain = (reason: Reason | undefined): string => (reason ? sayIn(language.get(), reason) : '')

/** Without its advice, for where there is little room. */
export const explainBriefly = (reason: Reason | undefined): string => explain(reason && withoutAdvice(reason))

/** The ledger's own words come with data, and are said in the page's language. Anyone else's are shown as they are. */
export const worded = (text: string | null, data: Reason | undefined): string => (data ? explain(data) : (text ?? ''))

export const dateText = (time: number | string, options: Intl.DateTimeFormatOptions): string =>
  new Date(time).toLocaleString(language.get(), options)

/** With as much of the date as it takes. */
export function timeText(time: number | string): string {
  const [then, now] = [new Date(time), new Date()]
  if (then.getFullYear() !== now.getFullYear()) return dateText(time, { dateStyle: 'medium' })
  const day = then.toDateString() === now.toDateString() ? {} : ({ month: 'short', day: 'numeric' } as const)
  return dateText(time, { ...day, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
}

/** As the commands print it. The domain's own comes with Node's crypto. */
export const shortId = (id: string): string => id.replace(/(?<=^[a-z]+-[0-9a-f]{8})[0-9a-f]+$/, '')
