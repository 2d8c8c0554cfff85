import type { Reason } from '../../domain/reasons/reason.ts'

/** How a run differs from the check. With no field set, it is the check. */
export interface Fit {
  /** Its pass is not the check's. */
  narrowed?: Reason | undefined
  /** Of its failures, only failed tests are the check's. */
  stricter?: Reason | undefined
  /** Its failure is not the check's. */
  unrelated?: Reason | undefined
  /** It proves nothing. */
  doubt?: Reason | undefined
  /** It ran none of the check's tests, but these of its linters and type checkers. */
  onlyTools?: string[] | undefined
}

export const worstOf = (fits: readonly Fit[]): Fit => ({
  narrowed: fits.find((fit) => fit.narrowed)?.narrowed,
  stricter: fits.find((fit) => fit.stricter)?.stricter,
  unrelated: fits.find((fit) => fit.unrelated)?.unrelated,
  doubt: fits.find((fit) => fit.doubt)?.doubt,
})

export const differs = (reason: Reason): Fit => ({ narrowed: reason, unrelated: reason })
