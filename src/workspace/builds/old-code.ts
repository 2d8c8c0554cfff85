/** What tests load in place of a changed file. Paths are from the workspace. */
export interface OldCode {
  source: string
  loaded: string
  /** It was installed, and not built. */
  isCopy?: boolean
}
