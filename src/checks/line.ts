import { forEachChild, parse, type SyntaxNode } from 'unbash'
import type { ProjectFiles } from './types.ts'

export interface ShellState { unsure: boolean }
export const UNSURE_SHELL: ShellState = { unsure: true }
export interface LineRequest {
  command: string
  dialect: 'bash' | 'powershell'
  root: string
  workdir: string
  checks: readonly { id: string, command: string | undefined }[]
  files: ProjectFiles
  shell?: ShellState | undefined
}
export interface PlannedRun { checkId: string, narrowed?: string, writesBefore: boolean, writesAfter: boolean, onlyCheckNeighbours: boolean, outputFiles: string[] }
export interface LinePlan { readOnly: boolean, runs: PlannedRun[], shell: ShellState }

export function planLine({ command, root, workdir, checks, shell }: LineRequest): LinePlan {
  const runs = checks.filter(check => workdir === root && check.command === command.trim())
    .map(({ id }) => ({ checkId: id, writesBefore: false, writesAfter: false, onlyCheckNeighbours: true, outputFiles: [] }))
  return { readOnly: runs.length > 0, runs, shell: shell ?? { unsure: false } }
}

export function simpleCommandTexts(line: string): string[] {
  const texts: string[] = []
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command') texts.push(line.slice(node.pos, node.end))
    forEachChild(node, visit)
  }
  visit(parse(line))
  return texts
}
