import { join } from 'node:path'
import type { ProjectFiles } from './types.ts'

export interface ResolvedCheck { runners: string[], kind: 'tests' | 'diagnostics' | 'other', definitions: { file: string, name: string, text: string }[] }

export function resolveCheck(command: string, root: string, files: ProjectFiles): ResolvedCheck {
  const text = command === 'npm test' ? /"test":\s*"(.*)"/.exec(files.read(join(root, 'package.json')) ?? '')?.[1] : undefined
  return { runners: [], kind: text ? 'tests' : 'other', definitions: text ? [{ file: 'package.json', name: 'script "test"', text }] : [] }
}
