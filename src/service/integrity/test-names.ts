import type { TestResult } from '../../domain/test-run.ts'

/** Runners join a test's file, suites and title in many ways. */
const wordsOf = (name: string): string =>
  ` ${name
    .split(/[^\p{L}\d]+/u)
    .join(' ')
    .trim()}`

/** Whether a runner's result is that of the test which a file declares under this name. */
export const isNamed = ({ id, file }: TestResult, name: string, path: string): boolean =>
  (file ?? path) === path && wordsOf(id).endsWith(wordsOf(name))
