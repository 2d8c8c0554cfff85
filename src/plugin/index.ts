import { messageOf } from '../domain/errors.ts'
import { watchCalls } from './calls/watch-calls.ts'
import { installCommands } from './commands.ts'
import { createRuntime } from './create-runtime.ts'
import { tell } from './faults.ts'
import { installFindings } from './findings/index.ts'
import { installGate } from './gate.ts'
import { installHeadless } from './headless.ts'
import { installHistory } from './history/index.ts'
import { PLUGIN_NAME } from './host/messages.ts'
import { watchFeatures } from './host/probe.ts'
import type { Context } from './host/shapes.ts'
import { provideOutcomeLoop } from './outcome-loop/index.ts'
import { installWeb } from './web/index.ts'

// No `inject` and no `Config`: a missing service or a bad setting would stop the host's boot.
export const name: string = PLUGIN_NAME

interface Loader {
  entries(): Iterable<{ disabled?: boolean; options: { id?: string; name?: string } }>
}

const hasReferencePlugin = (ctx: Context): boolean =>
  [...(ctx.get<Loader>('loader')?.entries() ?? [])].some(
    ({ disabled, options }) => (options.id === 'outcome-loop' || options.name === 'dsh-outcome-loop') && !disabled,
  )

export async function apply(ctx: Context, settings?: unknown): Promise<void> {
  try {
    if (hasReferencePlugin(ctx)) {
      tell(
        'off, because dsh-outcome-loop is enabled in this profile. To switch, and keep its data: dsh plugin --profile NAME remove dsh-outcome-loop',
      )
      return
    }
    const { runtime, trees, activity } = await createRuntime(ctx, settings)
    for (const problem of runtime.ledger.configProblems) tell(`invalid-input: ${problem}`)
    ctx.effect(() => async () => {
      await trees.drain()
      await runtime.features.save()
      runtime.ledger.store.close()
    })
    const parts = [
      () => watchFeatures(ctx, runtime.features, runtime.onEvent),
      () => trees.listen(),
      () => watchCalls(runtime, trees, activity),
      () => installHeadless(runtime, trees),
      installCommands,
      installGate,
      provideOutcomeLoop,
      installFindings,
      installHistory,
      installWeb,
    ]
    for (const install of parts) await runtime.guard(async () => install(runtime))
  } catch (error) {
    tell(`unknown: the ledger could not start: ${messageOf(error)}`)
  }
}
