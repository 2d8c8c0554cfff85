/** `own`: a target's failure, with its own code. `relayed`: its failure under another code. `other`: something else's. */
export type Status = 'zero' | 'own' | 'relayed' | 'other'

/** The statuses that a shell can be asked for. */
export interface Statuses {
  status: Status
  /** `${PIPESTATUS[0]}` */
  first: Status
  /** The last that bash saved in a variable, or PowerShell's `$LASTEXITCODE`. */
  saved?: { by: string; status: Status } | undefined
  /** What PowerShell's variables hold of earlier statuses. */
  kept?: Readonly<Record<string, Status | undefined>> | undefined
}

/** PowerShell's `$?`. */
export const SUCCEEDED = 'isLast'

/** It is True or False, and no exit code. True stands for a status of zero. */
export const isTruthValue = (source: string): boolean => source.startsWith('is')

/** The status that a mark stands for, if it is known. */
export function statusNamed(source: string | undefined, { status, first, saved, kept }: Statuses): Status | undefined {
  if (source === undefined) return undefined
  if (source === 'last' || source === SUCCEEDED) return status
  if (source === 'first') return first
  return saved?.by === source ? saved.status : kept?.[source]
}
