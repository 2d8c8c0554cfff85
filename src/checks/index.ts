export { assessJunit } from './junit.ts'
export type { Assessment } from './types.ts'
