import type { Runtime } from '../runtime.ts'

export function installFindings(_runtime: Runtime): void {}
