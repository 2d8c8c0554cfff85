import type { Translation } from '../catalogue.ts'
import type { readers as english } from '../en/readers.ts'

export const readers: Translation<typeof english> = {}
