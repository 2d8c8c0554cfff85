import type { Translation } from '../catalogue.ts'
import type { integrity as english } from '../en/integrity.ts'

export const integrity: Translation<typeof english> = {}
