/** How a run differs from the check. Each field is a clause that can stand as a reason; with none, it is the check. */
export interface Fit {
  /** Its pass is not the check's. */
  narrowed?: string | undefined
  /** Of its failures, only failed tests are the check's. */
  stricter?: string | undefined
  /** Its failure is not the check's. */
  unrelated?: string | undefined
  /** It proves nothing. */
  doubt?: string | undefined
}

export const worstOf = (fits: readonly Fit[]): Fit => ({
  narrowed: fits.find((fit) => fit.narrowed)?.narrowed,
  stricter: fits.find((fit) => fit.stricter)?.stricter,
  unrelated: fits.find((fit) => fit.unrelated)?.unrelated,
  doubt: fits.find((fit) => fit.doubt)?.doubt,
})

export const differs = (reason: string): Fit => ({ narrowed: reason, unrelated: reason })
