import * as z from 'zod/mini'
import { inEnglish, type Reason } from './reasons/reason.ts'
import { reasonSchema } from './reasons/stored.ts'
import { text } from './primitives.ts'

export type NoteCode =
  | 'no-file-changed'
  | 'no-test-changed'
  | 'tests-in-source'
  | 'old-failures'
  | 'fails-without-change'
  | 'passes-without-change'
  | 'expectations-changed'
  | 'suppressions-added'
  | 'untested-change'
  | 'rerun-unavailable'

/** Something that a reviewer should know. It never decides the verdict. */
export interface Note {
  code: NoteCode
  reason: Reason
}

/** Any code is accepted, since a later release may have written it. */
export const storedNoteSchema = z.looseObject({ code: text, text, textData: z.optional(reasonSchema) })
export type StoredNote = z.infer<typeof storedNoteSchema>

export const storedNote = ({ code, reason }: Note): StoredNote => ({ code, text: inEnglish(reason), textData: reason })
