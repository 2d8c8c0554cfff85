import * as z from 'zod/mini'
import { isAllowed, type Contract } from '../../domain/contract.ts'
import { isTestIntegrity } from '../../domain/criterion.ts'
import { messageOf, parseInput } from '../../domain/errors.ts'
import { sensitivitySchema, strengthSchema } from '../../domain/evidence.ts'
import { factSchema } from '../../domain/fact.ts'
import { RUN_LIMITS } from '../../domain/limits.ts'
import { inEnglish, reason } from '../../domain/reasons/reason.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import { oneLine } from '../../domain/wording.ts'
import { followWork } from '../follow-work.ts'
import type { Ledger, Place } from '../ledger.ts'
import { recordStatement } from './record-statement.ts'
import { captureTask } from '../snapshots.ts'
import type { Verifier, VerifierAnswer, VerifierRequest } from '../verifiers.ts'

const answerSchema = z.lazy(() =>
  z.object({ fact: factSchema, strength: strengthSchema, sensitivity: sensitivitySchema }),
)

/** A verifier that throws, hangs or talks nonsense gives `unknown`, never a failed task. */
async function ask(
  verifier: Verifier,
  request: VerifierRequest,
  cancel: AbortSignal | undefined,
): Promise<VerifierAnswer> {
  const controller = new AbortController()
  const signal = AbortSignal.any(cancel ? [cancel, controller.signal] : [controller.signal])
  const timer = setTimeout(() => controller.abort(new Error('verification-timeout')), request.config.commandTimeoutMs)
  const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  try {
    signal.throwIfAborted()
    return parseInput(
      answerSchema,
      await Promise.race([stopped, (async () => verifier.run(structuredClone(request), signal))()]),
      'its answer',
    )
  } catch (error) {
    const why = reason('verifier-silent', {
      cause: oneLine(redactSecrets(messageOf(error)), RUN_LIMITS.labelCharacters),
    })
    return {
      fact: { kind: 'verifier', providerId: verifier.id, verdict: 'unknown', detail: inEnglish(why), detailData: why },
      strength: 'weak',
      sensitivity: 'internal',
    }
  } finally {
    clearTimeout(timer)
  }
}

/** Records what other plugins' verifiers say. One that does more than observe is asked only with `mayRun`. */
export async function askVerifiers(
  ledger: Ledger,
  place: Place,
  contract: Contract,
  mayRun: boolean,
  signal?: AbortSignal,
): Promise<void> {
  const { commandTimeoutMs, maxCommandOutputBytes } = contract.verificationPolicy
  for (const criterion of contract.criteria) {
    const { specification } = criterion
    if (specification.kind !== 'custom' || isTestIntegrity(criterion) || !isAllowed(contract, criterion)) continue
    const verifier = ledger.verifiers.get(specification.providerId)
    if (!verifier || !(mayRun || (verifier.observesOnly && !verifier.executesCommands && !verifier.networkAccess)))
      continue
    const followed = await followWork(ledger, contract, place.programs)
    // Stamped with the content from before it ran, so that a change meanwhile makes the answer stale.
    const capture = await captureTask(ledger, followed, place.programs)
    const request = {
      criterion,
      workspaceRoot: followed.scope.workspaceRoot,
      config: { commandTimeoutMs, maxCommandOutputBytes },
      params: specification.params,
    }
    const answer = await ask(verifier, request, signal)
    if (signal?.aborted) return
    await recordStatement(ledger, contract, { ...answer, criterionId: criterion.id, source: 'verifier' }, capture)
  }
}
