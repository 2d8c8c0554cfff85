import * as z from 'zod'
import { INPUT_LIMITS } from './limits.ts'

/** A text that a person or a plugin gives. */
export const givenText = z.string().trim().min(1, 'it is empty').max(INPUT_LIMITS.textCharacters)
