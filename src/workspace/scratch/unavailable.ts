import { inEnglish, type Reason } from '../../domain/reasons/reason.ts'

/** A rerun cannot be made or believed. It says nothing about the task. */
export class RerunUnavailable extends Error {
  readonly why: Reason

  constructor(why: Reason) {
    super(inEnglish(why))
    this.why = why
  }
}
