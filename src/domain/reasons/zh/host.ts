import type { Translation } from '../catalogue.ts'
import type { host as english } from '../en/host.ts'

export const host: Translation<typeof english> = {}
