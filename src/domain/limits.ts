// Every limit of size, nesting, count and time. docs/limits.md states them for users.

export const INPUT_LIMITS = {
  projectFileBytes: 256 * 1024,
  criteriaPerTask: 100,
  commandCharacters: 4_000,
  textCharacters: 2_000,
  jsonDepth: 64,
  /** A file that a criterion parses: a JSON document or a test report. */
  criterionFileBytes: 64 * 1024 * 1024,
  /** A manifest, script or test file that is analysed. */
  sourceFileBytes: 4 * 1024 * 1024,
} as const

export const STORAGE_LIMITS = {
  /** How long a write waits for other processes. */
  lockWaitMs: 10_000,
  /** Past this size every write of the json route is noticeably slow. */
  slowJsonBytes: 5 * 1024 * 1024,
  /** The json route holds its whole file in memory, as one string. */
  jsonBytes: 256 * 1024 * 1024,
  /** A database up to this size is checked page by page before a process first writes to it. */
  checkedDatabaseBytes: 8 * 1024 * 1024,
  /** With less room than this, `doctor` calls the disk full. */
  lowDiskBytes: 4 * 1024 * 1024,
} as const

export const RUN_LIMITS = {
  commandTimeoutMs: 120_000,
  commandOutputBytes: 16 * 1024 * 1024,
  sendBacksPerTurn: 3,
  labelCharacters: 200,
  /** Earlier contents of the workspace that one verdict compares file by file. Evidence on older ones is stale. */
  statesCompared: 16,
  pathsInFact: 200,
} as const

export const EXPORT_LIMITS = {
  /** One line of a file that `validate` reads, and a whole contract file. */
  documentBytes: 4 * 1024 * 1024,
  faultsListed: 1_000,
  /** What a preview lists unless asked for more. */
  recordsShown: 10,
  redactionsShown: 100,
  idsInManifest: 1_000,
} as const
