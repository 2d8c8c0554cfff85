// Stands for binary.ts in the package, where that is a bundle of its own.
import { loadBundle } from '../persistence/code-cache.ts'
import type * as Binary from './binary.ts'

const binary = loadBundle<typeof Binary>(new URL('binary.js', import.meta.url))

export const runBinary: typeof Binary.runBinary = binary.runBinary
