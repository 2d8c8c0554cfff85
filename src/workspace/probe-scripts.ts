const PROBE_SCRIPT =
  /^(?:test[_-])?(?:repro(?:duce|duction)?|debug|scratch|issue|bug|verify[_-]fix|try[_-])(?:[_\d-][^/]*)?\.(?:py|[cm]?[jt]s|sh|rb)$/i

/** Named as agents name the scripts with which they try things out, at the top of the workspace. No test uses one. */
export const isProbeScript = (path: string): boolean => PROBE_SCRIPT.test(path)
