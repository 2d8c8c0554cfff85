import * as z from 'zod/mini'
import { optionalText, text } from './primitives.ts'

export const changedFileSchema = z.looseObject({
  path: text,
  status: z.enum(['added', 'modified', 'deleted']),
  /** `prose` is text that no code, test or setting uses. */
  role: z.enum(['source', 'test', 'test-support', 'settings', 'prose']),
  language: optionalText,
  /** The beginning of its content hash, which tells in which turns it changed. Empty for a deleted file. */
  hash: text,
})
export type ChangedFile = z.infer<typeof changedFileSchema>

/** The difference between the task's start and now. */
export type Change = readonly ChangedFile[]

export const withoutProse = (change: Change): Change => change.filter(({ role }) => role !== 'prose')

export const changedTests = (change: Change): Change =>
  change.filter(({ role, status }) => (role === 'test' || role === 'test-support') && status !== 'deleted')

export const isWithin = (folder: string, path: string): boolean =>
  folder === '' || folder === '.' || path === folder || path.startsWith(`${folder}/`)
