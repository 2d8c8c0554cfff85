export const WEB_LIMITS = {
  tasksPerPage: 10,
  tasksCharted: 200,
  timelineEntries: 100,
  /** The latest runs, for which the timeline names the edits that followed. */
  runsCompared: 20,
  filesNamed: 20,
  goalCharacters: 300,
  exportRecordsShown: 100,
} as const
