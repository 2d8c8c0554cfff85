export const WORKSPACE_LIMITS = {
  gitTimeoutMs: 20_000,
  /** After git has timed out in a folder, it is not started there for this long. */
  gitRetryMs: 60_000,
  gitOutputBytes: 128 * 1024 * 1024,
  /** How long a program has to end after it was asked to, and how long its pipes may stay open after it ended. */
  programGraceMs: 500,
  symlinkHops: 40,
  snapshotTimeoutMs: 30_000,
  /** Files that one snapshot reads itself: all of them without git, else the untracked and the changed ones. */
  snapshotFiles: 100_000,
  snapshotBytes: 1024 * 1024 * 1024,
  /** A repository up to this size is read whole, which is cheaper than asking git what changed. */
  smallRepositoryFiles: 500,
  smallRepositoryBytes: 8 * 1024 * 1024,
  /** The longest stretch of file reading between two turns of the event loop. */
  busyMs: 8,
  blobAttempts: 5,
  manifestBytes: 1024 * 1024,
  /** First-level folders that are searched for a project where the root has none. */
  detectedFolders: 20,
} as const
