// One shell call as plain data. Whether it was watched live, read from a log or launched by us, it goes one way from here.
import type { LinePlan } from '../../checks/line.ts'
import type { Effects } from '../../checks/match/effects.ts'
import type { RunAssessment, RunOutput } from '../../checks/types.ts'
import type { Binding } from '../../domain/binding.ts'
import type { Contract } from '../../domain/contract.ts'
import type { CheckRun } from '../../domain/evidence.ts'
import type { Reason } from '../../domain/reasons/reason.ts'
import type { Snapshot } from '../../workspace/snapshot.ts'
import type { ReportReading } from './reports.ts'

/** A command line, and what it means for a task. */
export interface PlannedCall {
  contract: Contract
  command: string
  plan: LinePlan
  /** The content in which the plan looks for test files. It is set to the newest that is known before a run is assessed. */
  content: { snapshot: Snapshot | undefined }
}

/** How a call ended. */
export interface Ending {
  output: RunOutput
  observedAt: number
  durationMs?: number
  /** How many calls that may write came before it. */
  epoch: number
  startedBy: CheckRun['startedBy']
  job?: string
  /** A read-only sandbox refused a write, which fails a check that is sound. */
  denied?: boolean
  /** Why there is no result, whatever the output says. */
  fault?: Pick<RunAssessment, 'reason' | 'errorCode'>
}

export interface TestedCode {
  binding: Binding
  /** The content that the binding names. */
  snapshot?: Snapshot
}

/** What is known of the workspace around a call. */
export interface Surroundings {
  /** The code that a run of the line ran on, given what else the line does. */
  codeOf(run: Effects): TestedCode
  /** The workspace as the call found it. */
  before?: Snapshot
  /** And as it left it. */
  after?: Snapshot
  /** By the index of their step: why tests that come before the line's build ran on an old one. */
  unbuilt?: ReadonlyMap<number, Reason>
  /** By criterion: the report file that it names, if this very call wrote it. */
  reports?: ReadonlyMap<string, ReportReading>
}

export type Call = PlannedCall & Ending & Surroundings
