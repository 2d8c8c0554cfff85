import { relative, resolve } from 'node:path'
import { reason } from '../../domain/reasons/reason.ts'
import type { Step } from '../shell/flow.ts'
import { differs, type Fit, worstOf } from './fit.ts'

const HARMLESS = new RegExp(
  '^(?:CI|TERM|COLUMNS|LINES|LANG|LC_\\w+|TMPDIR|DEBUG|VERBOSE|(?:GIT_)?PAGER|\\w*(?:COLORS?|CLICOLOR_FORCE)|NODE_NO_WARNINGS|NODE_V8_COVERAGE' +
    '|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|IOENCODING|UTF8|FAULTHANDLER|HASHSEED)|RUST_(?:BACKTRACE|LOG|TEST_THREADS|TEST_NOCAPTURE)' +
    '|PYTHONPYCACHEPREFIX|COVERAGE_FILE|GOTOOLCHAIN|GOPATH|CARGO_(?:HOME|TERM_\\w+|TARGET_DIR|INCREMENTAL|BUILD_JOBS|NET_OFFLINE)|GO(?:CACHE|MODCACHE|TMPDIR|MAXPROCS|PROXY|TRACEBACK)|CTEST_(?:OUTPUT_ON_FAILURE|PARALLEL_LEVEL)' +
    '|(?:UV|PIP)_CACHE_DIR|XDG_CACHE_HOME|npm_config_(?:cache|yes|fund|audit|loglevel|color|update_notifier)|DOTNET_(?:NOLOGO|CLI_TELEMETRY_OPTOUT))$',
)
const HARMLESS_VALUE =
  /^(?:NODE_ENV=test|RAILS_ENV=test|NODE_OPTIONS=(?: *--(?:max-old-space-size=\d+|no-warnings|enable-source-maps|trace-\w+|test-reporter=(?:spec|tap)))*)$/
const REDEFINES = /^(?:PATH|BASH_ENV|ENV|SHELL|LD_PRELOAD|npm_config_script_shell|BASH_FUNC_.*)$/i

/** The project's own code, put on Python's path. */
const isOwnCode = (value: string, cwd: string): boolean =>
  value
    .replace(/:\uE000\$\{?PYTHONPATH(?::?-)?\}?$/, '')
    .split(':')
    .every((folder) => /^(?:src)?$/.test(relative(cwd, resolve(cwd, folder))))

/** Compares the variables that two steps are given. */
export function environmentFit(check: Step, run: Step): Fit {
  return worstOf(
    [...new Set([...check.env.keys(), ...run.env.keys()])].map((name) => {
      const [wanted, value] = [check.env.get(name), run.env.get(name)]
      if (wanted === value || HARMLESS.test(name) || (wanted === undefined && HARMLESS_VALUE.test(`${name}=${value}`)))
        return {}
      if (name === 'PYTHONPATH' && wanted === undefined && isOwnCode(value ?? '', run.cwd)) return {}
      if (value === undefined) return differs(reason('ran-without-variable', { name }))
      if (REDEFINES.test(name)) return { doubt: reason('command-path-changed', { name }) }
      return { narrowed: reason('ran-with-variable', { name }) }
    }),
  )
}
