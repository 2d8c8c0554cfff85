import { reason } from '../../domain/reasons/reason.ts'
import type { PartialReading, Reader } from './reader.ts'
import { missingModuleIn } from './results/cause.ts'
import { exceptionIn } from './results/python.ts'
import { unittest } from './unittest.ts'

/** A frame that is on the stack only while Django prepares the run. */
const STARTING =
  /^ {2}File ".*(?:runtests|manage)\.py", line \d+, in (?:<module>|main|setup\w*)$|^ {2}File ".*django[\\/].*", line \d+, in (?:build_suite|load_tests_for_label|setup_databases|run_checks|get_runner|populate|_setup)$/
/** The command names no settings, or the wrong ones for its labels. */
const MISCONFIGURED =
  /ImproperlyConfigured: (?:Requested setting|The SECRET_KEY|settings\.DATABASES)|doesn't declare an explicit app_label|^RuntimeError: Conflicting '\w+' models/

function failedStart(lines: readonly string[]): Partial<PartialReading> {
  if (lines.some((line) => /^\S+(?: test)?: error: (?:unrecognized arguments|argument )/.test(line)))
    return { idle: reason('arguments-refused', { tool: 'Django' }) }
  if (lines.some((line) => /^(?:[\w.]+\.)?SystemCheckError: /.test(line))) return { broke: reason('runner-broke') }
  const exception = exceptionIn(lines)
  if (exception === undefined || !lines.some((line) => STARTING.test(line))) return {}
  if (MISCONFIGURED.test(exception)) return { idle: reason('tool-not-started', { tool: 'Django' }) }
  return { broke: reason('runner-broke'), missingModule: missingModuleIn(exception) }
}

/** Django's own `runtests.py`, and a project's `test` command. Both report as unittest does. */
export const django: Reader = {
  ...unittest,
  name: 'django',
  command:
    /^(?:(?:python (?:-[uBb]+ |-[WX] ?\S+ )*)?(?:(?:\S*\/)?(?:runtests\.py|manage\.py test)|-m django test)|django(?:-admin(?:\.py)?)? test)(?= |$)/,
  driver: { script: /(?:^|\/)(?:runtests|manage)\.py$/, source: /get_runner|DiscoverRunner|execute_from_command_line/ },
  options: {
    valued:
      /^(?:-[vkpt]|--(?:verbosity|settings|parallel|pattern|(?:exclude-)?tag|start-(?:at|after)|testrunner|pythonpath|top-level-directory|durations|shuffle|bisect|pair|selenium))$/,
    // test_sqlite is what runtests.py takes by default.
    neutral:
      /^(?:-v=?\d|-[bd]|--(?:(?:verbosity|parallel|durations)(?:=.*)?|settings=(?:tests\.)?test_sqlite|no-?input|keepdb|failfast|buffer|timing|debug-sql|traceback|no-faulthandler|(?:no|force)-color))$/,
    stricter: /^(?:-r|--(?:reverse|shuffle(?:=.*)?))$/,
  },
  operands: 'label',
  read(lines) {
    const reading = unittest.read(lines)
    const hasStarted = reading.summaries.length > 0 || Boolean(reading.results?.length)
    return hasStarted ? reading : { ...reading, ...failedStart(lines) }
  },
}
