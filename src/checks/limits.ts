export const CHECK_LIMITS = {
  /** A longer command line is not analysed. */
  commandChars: 200_000,
  /** Scripts, targets, functions and `bash -c` within one another. */
  nesting: 12,
  /** Simple commands in a line. Scripts are followed only within the first half. */
  commands: 600,
  /** Ways in which a line may have run. Past this, its exit status says nothing. */
  endings: 400,
  /** Variables in one shell, and the length of a value that is followed. */
  variables: 200,
  valueChars: 2000,
  /** Of a longer line of output, readers see both ends. */
  outputLineChars: 2000,
  namedTests: 3,
  testNameChars: 80,
} as const
