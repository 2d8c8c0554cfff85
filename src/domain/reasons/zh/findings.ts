import type { Translation } from '../catalogue.ts'
import type { findings as english } from '../en/findings.ts'

export const findings: Translation<typeof english> = {}
