// Every limit of size, nesting, count and time.
// Those that users meet are tagged `@manual`, and make docs/limits.md: `npm test -- -u test/docs` renews it.

const KIB = 1024
const MIB = 1024 * KIB

/** What you type. Past a limit it is refused with `invalid-input`. */
export const INPUT_LIMITS = {
  /** The project file, the settings file, or a JSON Schema given to `check` @manual */
  projectFileBytes: 256 * KIB,
  /** Criteria of a task @manual */
  criteriaPerTask: 100,
  /** Characters of a check's command @manual */
  commandCharacters: 4_000,
  /** Characters of a goal, description, reason or path @manual */
  textCharacters: 2_000,
  /** Nesting of JSON and YAML */
  jsonDepth: 64,
  /** A JSON document or test report that a criterion reads; a larger one gives `unknown` @manual */
  criterionFileBytes: 64 * MIB,
  /** A manifest, script or test file that is analysed @manual */
  sourceFileBytes: 4 * MIB,
} as const

/** The workspace. Past a limit the verdict is `inconclusive`, and says why. */
export const WORKSPACE_LIMITS = {
  /** Files that one fingerprint reads itself: all of them without git, else the untracked and the changed ones @manual */
  snapshotFiles: 100_000,
  /** Their size together @manual */
  snapshotBytes: 1024 * MIB,
  /** Untracked files under `ignore` that it covers as well. With more, it leaves them all out, and a `git-scope` criterion is `unknown` @manual */
  ignoredFiles: 5_000,
  /** Likewise, their size together. Of a file over 8 MiB, only the size and times are taken @manual */
  ignoredBytes: 64 * MIB,
  /** Time for one fingerprint @manual */
  snapshotTimeoutMs: 30_000,
  /** Time for one git command @manual */
  gitTimeoutMs: 20_000,
  /** After a time-out, git is not started in that folder for this long */
  gitRetryMs: 60_000,
  /** Output of one git command */
  gitOutputBytes: 128 * MIB,
  /** Symbolic links in one path */
  symlinkHops: 40,
  /** A manifest that detection reads */
  manifestBytes: MIB,
  /** First-level folders that are searched for a project where the root has none */
  detectedFolders: 20,
  /** A repository of up to this many files is read whole, which is cheaper than asking git what changed */
  smallRepositoryFiles: 500,
  /** Likewise, their size together */
  smallRepositoryBytes: 8 * MIB,
  /** Git's list of its files is used again if its folders hold no more names than this, ignored ones included */
  watchedNames: 2_000,
  /** That is done for this long at most, since the person's global rules for ignoring are not watched */
  knownIndexMs: 30_000,
  /** Reading files between two turns of the host's event loop */
  busyMs: 8,
  /** How long a program has to end after it was asked to, and its pipes to close after it ended */
  programGraceMs: 500,
  /** Other worktrees and clones that are searched for a task's work */
  checkoutsExamined: 8,
  /** Attempts at reading a baseline's files from git */
  blobAttempts: 5,
} as const

/** Running and judging checks. */
export const RUN_LIMITS = {
  /** Default time for a check that the ledger runs */
  commandTimeoutMs: 120_000,
  /** Default output of such a check, and what is kept of a background job's */
  commandOutputBytes: 16 * MIB,
  /** Times that `enforce` sends the agent back in a turn */
  sendBacksPerTurn: 3,
  /** Characters kept of a command */
  labelCharacters: 200,
  /** Earlier contents of the workspace that one verdict compares file by file; evidence on older ones is stale */
  statesCompared: 16,
  /** Test files of a suite that must run whole; in a larger one the related tests can pass a detected check */
  smallSuiteFiles: 50,
  /** The same in bytes: xarray keeps its thousands of tests in 48 files */
  smallSuiteBytes: MIB,
  /** Test files of a suite that the gate tries whole before it knows how long that takes */
  triedWholeFiles: 200,
  /** Characters kept of a test runner's command */
  testCommandCharacters: 2_000,
  /** Results kept of one run; of a larger one, only the failures */
  resultsKept: 20_000,
  /** Failing tests that a row or a reason names */
  failuresInRow: 20,
  /** Failing tests that a verdict lists for one check */
  failuresKept: 500,
  /** Changed files that a verdict lists */
  changedFilesKept: 1_000,
  /** Earlier tasks of a workspace that are searched for runs of the starting code, and for a check's duration */
  earlierTasks: 20,
  /** Paths kept in one `git-scope` fact */
  pathsInFact: 200,
  /** Test files of one run that are examined for having exited early */
  filesExamined: 200,
  /** Earlier states of a task that a build's sources are compared with, for a date that was set back */
  earlierBuilds: 4,
} as const

/** Reruns. Past a limit there is the note `rerun-unavailable`, and the verdict stays as it was. */
export const RERUN_LIMITS = {
  /** A file in the start store @manual */
  startFileBytes: 4 * MIB,
  /** Files that it keeps for one task, the smallest first @manual */
  startFiles: 10_000,
  /** Their size together @manual */
  startBytes: 64 * MIB,
  /** Tasks for which it keeps files @manual */
  startTasks: 30,
  /** Days for which it keeps them @manual */
  startDays: 14,
  /** Files that are copied into a scratch copy; installed packages are linked, and do not count @manual */
  copyFiles: 200_000,
  /** Their size together @manual */
  copyBytes: 2048 * MIB,
  /** Time for all reruns of one verdict, as a multiple of `verification.commandTimeoutMs` @manual */
  timeLimits: 2,
  /** Likewise for `--deep` @manual */
  deepTimeLimits: 5,
  /** Source files that are garbled, one at a time, to show that the copy is what the tests load */
  canaries: 4,
} as const

/** Command lines and their output. What is past a limit is `unknown`. */
export const CHECK_LIMITS = {
  /** Characters of a command line @manual */
  commandChars: 200_000,
  /** Scripts, targets, functions and `bash -c` within one another @manual */
  nesting: 12,
  /** Simple commands in a line; scripts are followed only within the first half @manual */
  commands: 600,
  /** Ways in which a line may have run; past this, its exit status says nothing */
  endings: 400,
  /** Runs of one tool in a line whose output is told apart; more are judged as one */
  runsApart: 20,
  /** Variables in one shell */
  variables: 200,
  /** Characters of a variable's value that is followed */
  valueChars: 2_000,
  /** Characters of a line of output; of a longer one, readers see both ends */
  outputLineChars: 2_000,
  /** Failing tests that a reason names */
  namedTests: 3,
  /** Characters of each name */
  testNameChars: 80,
  /** Characters of the cause that is kept for a failing test */
  causeChars: 200,
  /** Test files searched for a test whose runner prints only its title */
  filesSearchedForTitles: 500,
} as const

/** Reading tests for `test-integrity`. */
export const INTEGRITY_LIMITS = {
  /** Characters of a test's name; a longer one keeps its end and a hash of the rest */
  nameCharacters: 300,
  /** Skip conditions of one test; further ones are folded into one hash */
  conditionsPerTest: 16,
  /** Calls of one test that are remembered */
  callsPerTest: 32,
  /** Words of a CMake list that are followed to the tests that they name */
  listItems: 1_000,
  /** Tokens of a declaration or condition that are read */
  nearbyTokens: 64,
  /** Characters of a path pattern; a longer one matches nothing */
  patternCharacters: 1_000,
  /** Time to parse one file; a file that takes longer is reported as not parsed */
  parseMs: 20_000,
  /** Lines that are shown of each side of a change */
  shownLines: 40,
} as const

/** The project file's `ignore`. A file past these is refused. */
export const IGNORE_LIMITS = {
  /** Patterns @manual */
  patterns: 1_000,
  /** Uses of `**` in one pattern @manual */
  globstars: 4,
} as const

/** Findings. */
export const FINDING_LIMITS = {
  /** Characters of a statement @manual */
  statementCharacters: 1_000,
  /** Of its details @manual */
  detailsCharacters: 10_000,
  /** Of a reason */
  reasonCharacters: 2_000,
  /** Of a reference to a source */
  referenceCharacters: 4_000,
  /** Of a stored excerpt */
  excerptCharacters: 400,
  /** Of a tag, and of a key or a value in a scope */
  labelCharacters: 200,
  /** Tags of a finding @manual */
  tags: 20,
  /** Conditions in its scope */
  scopeKeys: 20,
  /** Citations in one call @manual */
  citationsPerCall: 20,
  /** A cited file @manual */
  citedFileBytes: 8 * MIB,
  /** Characters of a query or prompt; of a longer one, the beginning and the end are read */
  queryCharacters: 4_000,
  /** Terms of a query */
  queryTerms: 200,
  /** Findings in one page */
  pageSize: 1_000,
  /** Relevant findings in one recall */
  recalledFindings: 8,
  /** Tokens of what is told before work on code, whatever the prompt is about */
  workBriefingTokens: 150,
  /** Old failures, and flaky tests, that the ledger's own findings keep */
  testsInLesson: 100,
  /** An import @manual */
  importBytes: 256 * MIB,
  /** Findings in an import @manual */
  importRows: 200_000,
  /** Characters of one of its lines */
  importLineCharacters: 4 * MIB,
  /** Rows in one transaction of an import or export; between two, other work has its turn */
  batchRows: 500,
} as const

/** Exports and contract files. */
export const EXPORT_LIMITS = {
  /** One line of a file that `validate` reads, and a whole contract file @manual */
  documentBytes: 4 * MIB,
  /** Faults that `validate` lists */
  faultsListed: 1_000,
  /** Records that a preview lists unless asked for more */
  recordsShown: 10,
  /** Redactions that it lists */
  redactionsShown: 100,
  /** Task ids in the manifest of one export */
  idsInManifest: 1_000,
} as const

/** Storage. */
export const STORAGE_LIMITS = {
  /** How long a write waits for other processes */
  lockWaitMs: 10_000,
  /** The json route's file, which is held in memory as one string @manual */
  jsonBytes: 256 * MIB,
  /** Past this size every write of the json route is slow, and `migrate` is suggested */
  slowJsonBytes: 5 * MIB,
  /** A database up to this size is checked page by page before a process first writes to it */
  checkedDatabaseBytes: 8 * MIB,
  /** With less room than this, `doctor` calls the disk full */
  lowDiskBytes: 4 * MIB,
} as const

/** The web UI. */
export const WEB_LIMITS = {
  /** Tasks in one page */
  tasksPerPage: 10,
  /** Tasks in the chart */
  tasksCharted: 200,
  /** Entries of a timeline */
  timelineEntries: 100,
  /** The latest runs, for which the timeline names the edits that followed */
  runsCompared: 20,
  /** Files named for each */
  filesNamed: 20,
  /** Failing tests that get a command to reproduce them */
  failuresReproduced: 30,
  /** Lines shown of one file's diff */
  diffLines: 1_000,
  /** Characters shown of a goal */
  goalCharacters: 300,
  /** Records that the export dialog shows; the digest covers all */
  exportRecordsShown: 100,
} as const
