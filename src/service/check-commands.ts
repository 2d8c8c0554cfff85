import { needsRun, type CommandCriterion, type Criterion } from '../domain/criterion.ts'
import { sha256 } from '../domain/ids.ts'
import { readProjectFile } from '../workspace/project-file.ts'

export interface Check {
  criterion: CommandCriterion
  /** Undefined for a test report that any runner may satisfy. */
  command: string | undefined
}

/**
 * The criteria that need a run, with their real commands. A command that held a secret is stored redacted:
 * it is found again by its digest, in the project file or among `seen`, and otherwise left out.
 */
export async function checksOf(
  criteria: readonly Criterion[],
  root: string,
  seen: () => string[] = () => [],
): Promise<Check[]> {
  const runnable = criteria.filter(needsRun)
  const candidates = runnable.some(({ specification }) => specification.commandDigest)
    ? [
        ...((await readProjectFile(root).catch(() => undefined))?.checks?.flatMap(
          ({ specification }) => ('command' in specification && specification.command) || [],
        ) ?? []),
        ...seen(),
      ]
    : []
  return runnable.flatMap((criterion) => {
    const { command, commandDigest } = criterion.specification
    if (commandDigest === undefined) return [{ criterion, command }]
    const real = candidates.find((candidate) => sha256(candidate) === commandDigest)
    return real === undefined ? [] : [{ criterion, command: real }]
  })
}
