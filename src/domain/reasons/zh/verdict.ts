import type { Translation } from '../catalogue.ts'
import type { verdict as english } from '../en/verdict.ts'

export const verdict: Translation<typeof english> = {}
