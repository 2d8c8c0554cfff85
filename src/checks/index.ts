export { assessJunit } from './junit.ts'
export { assessRun } from './run.ts'
export type { Assessment } from './types.ts'
