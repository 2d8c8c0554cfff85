const NAME = String.raw`(?:test[_-])?(?:repro(?:duce|duction)?|debug|scratch|issue|bug|verify[_-]fix|try[_-])(?:[_\d-][^/]*)?`
const SCRIPT = String.raw`(?:examples/|tmp/)?${NAME}\.(?:py|[cm]?[jt]s|sh|rb)`
/** Rust and Go start a program only from a place of its own. */
const PROGRAM = String.raw`(?:examples|src/bin)/${NAME}\.rs|(?:cmd/|tmp/)?${NAME}/main\.go`
const PROBE_SCRIPT = new RegExp(`^(?:${SCRIPT}|${PROGRAM})$`, 'i')

/** Named and placed as agents do the scripts with which they try things out. No test uses one. */
export const isProbeScript = (path: string): boolean => PROBE_SCRIPT.test(path)

const TEMPORARY_TEST =
  /(?:^|\/)(?:test[_-](?:te?mp|scratch|repro|debug)(?:[_-]\w+)?\.py|(?:te?mp|scratch|repro|debug)(?:[_-][\w-]+)?[._](?:test|spec)\.\w+)$/

/** Named as agents do a test that they mean to delete again. */
export const isTemporaryTest = (path: string): boolean => TEMPORARY_TEST.test(path)

export const isThrowaway = (path: string): boolean => isProbeScript(path) || isTemporaryTest(path)
