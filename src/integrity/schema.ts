import * as z from 'zod'

const linesSchema = z.tuple([z.int(), z.int()])

const testSchema = z.object({
  /** With its suites. Empty for a script that is one test as a whole. */
  name: z.string(),
  /** Without its suites. */
  title: z.string(),
  /** Includes what its suites and its file impose. */
  state: z.enum(['active', 'disabled', 'focused']),
  /** A hash that ignores layout and comments. Empty when the body does nothing. */
  body: z.string(),
  /** Hashes of the conditions under which it does not run. One that starts with `tool:` holds only for that runner. */
  conditions: z.array(z.string()).optional(),
  /** Whether it holds an assertion that can fail. */
  asserts: z.boolean().optional(),
  /** Short hashes of the functions that it calls. A new one may assert in its place. */
  calls: z.array(z.string()).optional(),
  /** Those of them that are no assertion or matcher: what it tests. */
  subjects: z.array(z.string()).optional(),
  /** For an example in a comment, hashes of what it expects. */
  expects: z.array(z.string()).optional(),
  /** The rows of its literal table. */
  cases: z.int().optional(),
  lines: linesSchema.optional(),
})

/** One statement or row of a table, as short hashes. */
const statementSchema = z.object({
  /** `expected` is a value with a name such as `want`, and `other` is the rest of a test, which expects nothing. */
  kind: z.enum(['assertion', 'row', 'expected', 'other']),
  /** The index of its test, if it is in one. */
  test: z.int().optional(),
  hash: z.string(),
  /** The same whichever values it holds. */
  shape: z.string(),
  /** Its literals and constants, in order. `true`, `false`, `null` and `undefined` are spelled out. */
  values: z.array(z.string()),
  /** Its other names, in order. */
  words: z.array(z.string()),
  /** Whether an assertion demands one value, or any of a range. */
  demands: z.enum(['exact', 'loose']).optional(),
  negated: z.boolean().optional(),
  lines: linesSchema,
})

/** A part of a file that selects or runs tests. */
const sectionSchema = z.object({
  /** Part of a waiver's key, so it never changes. */
  name: z.string(),
  /** As much of the name as the file itself spells, which needs no translation. */
  subject: z.string().optional(),
  hash: z.string(),
  /** It matters only to a check that runs this tool. */
  tool: z.string().optional(),
  /** What weakens nothing. An edit always counts. */
  allows: z.enum(['addition', 'removal', 'both']).optional(),
})

export const fileTestsSchema = z.object({
  /** Absent in a settings file, and where the first release described the file. */
  statements: z.array(statementSchema).optional(),
  /** Where the grammar could not read it, with a hash of the text there. Without `line`, nothing could be read. */
  errors: z.array(z.object({ hash: z.string(), line: z.int().optional() })).optional(),
  /** Its comments and strings that a search of the text could take for a suppression or an import, by character. */
  asides: z.array(z.object({ start: z.int(), end: z.int(), isComment: z.boolean() })).optional(),
  /** A hash of its code outside the tests, in a language that keeps both in one file. */
  source: z.string().optional(),
  /** How many skips it calls. */
  skips: z.int().optional(),
  tests: z.array(testSchema),
  sections: z.array(sectionSchema),
  /** Hashes of what ends or skips a run beyond the file's own tests. */
  stops: z.array(z.string()).optional(),
  /** Its functions that are not tests, each with the number of skips that it calls. */
  helpers: z.array(z.tuple([z.string(), z.int()])).optional(),
  /** Where a configuration tells its runner to look, relative to its own folder. */
  searchPaths: z.object({ include: z.array(z.string()), exclude: z.array(z.string()) }).optional(),
  /** Lines that bring another file's tests into the build, such as Rust's `mod name;`. */
  modules: z.array(z.object({ name: z.string(), conditions: z.array(z.string()) })).optional(),
})

export type FileTests = z.infer<typeof fileTestsSchema>
export type Aside = NonNullable<FileTests['asides']>[number]
export type Test = z.infer<typeof testSchema>
export type Statement = z.infer<typeof statementSchema>
export type Section = z.infer<typeof sectionSchema>
