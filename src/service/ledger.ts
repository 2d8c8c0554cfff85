import { DEFAULT_CONFIG, gateSchema, type Config, type Gate } from '../domain/config.ts'
import { messageOf } from '../domain/errors.ts'
import type { PersonMessage } from '../domain/observation.ts'
import type { ConfigSource } from '../domain/resolve-config.ts'
import { filesOf } from '../persistence/files.ts'
import { Store } from '../persistence/store.ts'
import type { Programs } from '../workspace/programs.ts'
import { readYamlFile } from '../workspace/yaml-file.ts'
import type { Verifier } from './verifiers.ts'

/** What every use case works with. There is one for a host or a run of the binary. */
export interface Ledger {
  readonly home: string
  readonly config: Config
  /** OUTCOME_GATE, which overrides the gate of a project too. */
  readonly forcedGate?: Gate
  readonly store: Store
  readonly verifiers: Map<string, Verifier>
  /** Absent in the binary. */
  readonly hostVersion?: string
  /** Settings that were left out, each with its cause. */
  readonly configProblems: readonly string[]
  /** Set by a host: the person's messages in a session that it has live. */
  liveMessages?: (sessionId: string) => PersonMessage[] | undefined
}

/** Where a request comes from. */
export interface Place {
  /** A real, absolute path. */
  readonly cwd: string
  readonly programs: Programs
  /** The root session, also when a subagent asks. Absent in the binary. */
  readonly sessionId?: string
}

export interface LedgerOptions {
  home: string
  /** The `config` of the plugin's row in a profile. */
  settings?: unknown
  /** The value of OUTCOME_GATE. */
  gate?: string
  hostVersion?: string
}

/** Never fails and opens no database: faults of storage show at first use. */
export async function openLedger({ home, settings, gate, hostVersion }: LedgerOptions): Promise<Ledger> {
  const file = filesOf(home).config
  const configProblems: string[] = []
  const yaml = await readYamlFile(file, file).catch((error: unknown) => {
    configProblems.push(`${messageOf(error)}; the file is ignored.`)
  })
  const sources: ConfigSource[] = [
    { name: file, settings: yaml?.value },
    { name: 'the outcome-ledger row of the profile', settings },
    { name: 'OUTCOME_GATE', settings: gate ? { gate } : undefined },
  ]
  const { config, problems } = sources.some((source) => source.settings !== undefined)
    ? (await import('../domain/resolve-config.ts')).resolveConfig(sources)
    : { config: DEFAULT_CONFIG, problems: [] }
  return {
    home,
    config,
    forcedGate: gateSchema.safeParse(gate).data,
    store: new Store(home, config.storage.backend),
    verifiers: new Map(),
    hostVersion,
    configProblems: [...configProblems, ...problems],
  }
}
