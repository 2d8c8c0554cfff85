import * as z from 'zod'

const testSchema = z.object({
  /** With its suites. Empty for a script that is one test as a whole. */
  name: z.string(),
  /** Without its suites. */
  title: z.string(),
  /** Includes what its suites and its file impose. */
  state: z.enum(['active', 'disabled', 'focused']),
  /** A hash that ignores layout and comments. Empty when the body does nothing. */
  body: z.string(),
  /** Hashes of the conditions under which it does not run. */
  conditions: z.array(z.string()).optional(),
  /** The rows of its literal table. */
  cases: z.int().optional(),
})

/** A part of a file that selects or runs tests. With `tool`, it matters only to a check that runs that tool. */
const sectionSchema = z.object({ name: z.string(), hash: z.string(), tool: z.string().optional() })

export const fileTestsSchema = z.object({
  tests: z.array(testSchema),
  sections: z.array(sectionSchema),
  /** Hashes of what ends or skips a run from a file that has no tests of its own. */
  stops: z.array(z.string()).optional(),
  /** Rust's `mod name;` lines, which bring another file's tests into the build. */
  modules: z.array(z.object({ name: z.string(), conditions: z.array(z.string()) })).optional(),
})

export type FileTests = z.infer<typeof fileTestsSchema>
export type Test = z.infer<typeof testSchema>
export type Section = z.infer<typeof sectionSchema>
