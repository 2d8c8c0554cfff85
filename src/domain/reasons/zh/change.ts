import type { Translation } from '../catalogue.ts'
import type { change as english } from '../en/change.ts'

export const change: Translation<typeof english> = {}
