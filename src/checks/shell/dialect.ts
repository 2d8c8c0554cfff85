import type { Project } from './context.ts'
import { analysePowershell } from './powershell/lower.ts'
import { newScope } from './scope.ts'
import { type Analysis, analyseLine } from './walk.ts'

/** A Windows path as the program, a cmdlet, or one of PowerShell's own variables. */
const ONLY_POWERSHELL = /^[^\s'"]*[\w.]\\[\w.]|^& |\b(?:Set|Push)-Location\b|\$env:|\$LASTEXITCODE/i

/** Follows a check from the workspace root. It may be written for either shell, whichever one the agent has. */
export function analyseCheck(command: string, project: Project, inPowershell = false): Analysis | undefined {
  const isPowershell = ONLY_POWERSHELL.test(command) || (inPowershell && /[\w.]\\[\w.]/.test(command))
  return (isPowershell ? analysePowershell : analyseLine)(command, project, newScope(project.root))
}
