import type { Translation } from '../catalogue.ts'
import type { reruns as english } from '../en/reruns.ts'

export const reruns: Translation<typeof english> = {}
