import type { Criterion } from '../domain/criterion.ts'
import type { Sensitivity, Strength } from '../domain/evidence.ts'
import type { Fact } from '../domain/fact.ts'

export interface VerifierRequest {
  criterion: Criterion
  workspaceRoot: string
  config: { commandTimeoutMs: number; maxCommandOutputBytes: number }
  params: unknown
}

export interface VerifierAnswer {
  fact: Fact
  strength: Strength
  sensitivity: Sensitivity
}

/** Another plugin's judge of the `custom` criteria that name its id. */
export interface Verifier {
  id: string
  kinds?: readonly string[]
  /** One that only observes runs at every verification. Any other needs the same consent as a command. */
  observesOnly?: boolean
  executesCommands?: boolean
  networkAccess?: boolean
  producesStrength?: Strength
  run(request: VerifierRequest, signal: AbortSignal): VerifierAnswer | Promise<VerifierAnswer>
}
