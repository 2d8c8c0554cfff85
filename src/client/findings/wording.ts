import { ENGLISH } from '../../domain/reasons/en/index.ts'
import { say, type Reason } from '../../domain/reasons/reason.ts'
import { CHINESE } from '../../domain/reasons/zh/index.ts'
import { language } from '../words/index.ts'

/** The ledger's own words come with data, and are said in the page's language. Anyone else's are shown as they are. */
export const worded = (text: string | null, data: Reason | undefined): string =>
  data ? say(data, language.get() === 'zh' ? CHINESE : ENGLISH, 'page') : (text ?? '')
