import type { Translation } from '../catalogue.ts'
import type { runs as english } from '../en/runs.ts'

export const runs: Translation<typeof english> = {}
