// Registers what the host must know at boot. The finding ledger itself is loaded at its first use.
import { isInfrastructureFault, toLedgerError } from '../../domain/errors.ts'
import { redactSecrets } from '../../domain/redaction.ts'
import type { ToolExecution } from '../host/shapes.ts'
import type { Runtime } from '../runtime.ts'
import { installRecall } from './recall.ts'
import { provideFindingLedger } from './service.ts'
import { TOOLS, type ToolName } from './tool-definitions.ts'

const OUTPUT = { schema: { type: 'string' }, render: (_args: unknown, text: string) => [{ type: 'text', text }] }

function installTools(runtime: Runtime): void {
  /** The host hands a tool's rejection to the model as an error result, and the turn goes on. */
  async function execute(name: ToolName, args: unknown, execution: ToolExecution): Promise<string> {
    try {
      const fault = runtime.fault()
      if (fault) throw fault
      return await (await import('./tools.ts')).runTool(runtime, name, args, execution)
    } catch (caught) {
      const error = toLedgerError(caught)
      if (!isInfrastructureFault(error)) throw new Error(redactSecrets(error.message))
      runtime.report(error)
      throw new Error('the finding ledger is unavailable, and the user has been told. Go on without it.')
    }
  }

  runtime.ctx.inject(['tools'], (ctx) => {
    for (const tool of TOOLS) {
      try {
        ctx.get<{ register(tool: object): unknown }>('tools')?.register({
          ...tool,
          output: OUTPUT,
          execute: (args: unknown, execution: ToolExecution) => execute(tool.name, args, execution),
        })
      } catch (error) {
        runtime.report(error)
      }
    }
  })
}

export function installFindings(runtime: Runtime): void {
  if (runtime.ledger.config.findings.enabled) {
    installTools(runtime)
    installRecall(runtime)
  }
  provideFindingLedger(runtime)
}
