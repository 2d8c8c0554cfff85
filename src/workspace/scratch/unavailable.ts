import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'

/**
 * `command`: another way to start the tests may do better. `lasting`: nothing will, on these files.
 * `passing`: a later attempt may.
 */
export type Obstacle = 'command' | 'lasting' | 'passing'

/** A rerun cannot be made or believed. It says nothing about the task. */
export class RerunUnavailable extends Error {
  readonly why: Reason
  readonly obstacle: Obstacle

  constructor(why: Reason, obstacle: Obstacle = 'lasting') {
    super(inEnglish(why))
    this.why = why
    this.obstacle = obstacle
  }
}
