import { cargoCheck } from './cargo-check.ts'
import type { Reader } from './reader.ts'

export const clippy: Reader = { ...cargoCheck, name: 'clippy', command: /^cargo clippy(?= |$)/, clue: undefined }
