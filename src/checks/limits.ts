export const CHECK_LIMITS = {
  /** A longer command line is not analysed. */
  commandChars: 200_000,
  /** Scripts, targets, functions and `bash -c` within one another. */
  nesting: 12,
  /** Simple commands in a line, with the scripts that it resolves to. */
  commands: 2000,
  /** Of a longer line of output, readers see both ends. */
  outputLineChars: 1000,
  namedTests: 3,
  testNameChars: 80,
} as const
